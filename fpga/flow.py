"""From a design to a routed ECP5, and for a board to its bitstream."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from ..host.errors import ToolError
from ..host.flows.folder import open_folder
from ..host.flows.recording import command_line, recording
from ..host.flows.report import Report, worst_cycles
from ..model import Design, DesignError
from ..model.jobs.kind import BoardJobKind
from .ecp5.figures import Figures, read_figures
from .ecp5.folding import fold_file
from .ecp5.toolchain import Ecp5Tools
from .targets import OnBoard, Target

BITSTREAM = "xgcd.bit"
NETLIST = "netlist.json"
DEFAULT_SEED = 1
MAX_SEED = 2**31 - 1

# All that a build writes, so that nothing from an earlier one can pass for its own.
_PRODUCTS = (
    *(BITSTREAM, "draft.bit", "xgcd.v", "top.il", "top.lpf", "top.config", "synthesis.ys", NETLIST),
    *(f"{name}.json" for name in ("packing", "routing", "report")),
    *(f"{name}.log" for name in ("versions", "synthesis", "packing", "routing", "bitstream")),
)

# ABC's script leaves out Yosys's usual &mfs, which takes most of the time and saves few LUTs.
# The multiplexers that join LUTs would cost many cells. An integer engine's only products are a few
# bits wide, and lie on the longest path, where a DSP block would be slower than logic. Flip-flops
# are named for their signals, so that nextpnr's critical path can be read.
_SYNTHESIS = """\
scratchpad -set abc9.script +&dc2;&dch,-f,-r;&if,-W,300
synth_ecp5 {options} -top {top} -run :check
rename -wire -suffix .ff t:TRELLIS_FF
hierarchy -check
check -assert
stat
blackbox =A:whitebox
write_json {netlist}
"""

# These favour the longest paths over the total length of wire more than nextpnr's defaults do.
_PLACER_OPTIONS = ("--placer-heap-timingweight", "30", "--placer-heap-critexp", "5")


def build(
    design: Design,
    target: Target,
    folder: str | os.PathLike[str],
    *,
    seed: int = DEFAULT_SEED,
    notify: Callable[[str], None] = lambda text: None,
) -> Report:
    """Builds ``design`` in ``folder``, telling ``notify`` of each stage as it starts.

    The folder has an up-to-date ``report.json`` after each stage. It has a bitstream only if the
    whole build succeeds.

    Raises:
        DesignError: The seed is out of range, or a board is to hold no GCD engine.
        InputError: The folder cannot be written, is in use, or has a user's file in the way.
        ToolError: A tool is missing or failed, the design does not fit, or it misses its clock.
    """
    if not 1 <= seed <= MAX_SEED:
        raise DesignError(f"the seed must be from 1 to {MAX_SEED}, not {seed}")
    if isinstance(target, OnBoard) and not isinstance(design.job, BoardJobKind):
        raise DesignError(
            "a board's serial port takes only integer GCD and inverse jobs: "
            f"route a {design.engine} core with --bare"
        )
    tools = Ecp5Tools(target.programs, target.packages)
    report = Report(
        flow="ecp5",
        command=command_line("fpga", design, [*target.options, "--seed", seed]),
        design=design,
        target=str(target),
        cycles=worst_cycles(design),
    )
    if target.clock_hz:
        report.clock_ns = round(1e9 / target.clock_hz, 4)
        report.figures["clock_mhz"] = round(target.clock_hz / 1e6, 6)
    if isinstance(target, OnBoard):
        report.figures["baud"] = target.baud

    with open_folder(folder, _PRODUCTS) as output:
        for name in _PRODUCTS:
            output.claim(name)
        with recording(report, output.path):
            _Build(target, tools, output.path, report, seed).run(notify)
    return report


def _synthesis_script(design: Design, files: Iterable[str], top: str) -> str:
    """The Yosys script that maps the Verilog and RTLIL among ``files`` to ``NETLIST``."""
    readers = {".v": "read_verilog", ".il": "read_rtlil"}
    reads = [f"{readers[kind]} {name}" for name in files if (kind := Path(name).suffix) in readers]
    options = "-nowidelut" if design.description.has_multipliers(design) else "-nowidelut -nodsp"
    return "\n".join([*reads, _SYNTHESIS.format(options=options, top=top, netlist=NETLIST)])


@dataclass
class _Build:
    """The stages of one build. Each adds what it finds to the report."""

    target: Target
    tools: Ecp5Tools
    folder: Path
    report: Report
    seed: int

    def run(self, notify: Callable[[str], None]) -> None:
        stages = self.stages()
        for number, (name, stage) in enumerate(stages.items(), 1):
            notify(f"{name}, stage {number} of {len(stages)}")
            stage()
            self.report.stage = name
            self.report.write(self.folder)

    def stages(self) -> dict[str, Callable[[], None]]:
        stages = {
            "generation": self.generate,
            "synthesis": self.synthesise,
            "packing": self.pack,
            "routing": self.route,
        }
        if self.target.clock_hz:
            stages["timing"] = self.check_clock
        if isinstance(self.target, OnBoard):
            stages["bitstream"] = self.write_bitstream
        return stages

    def generate(self) -> None:
        self.report.tools = self.tools.versions(self.folder / "versions.log")
        files = self.target.sources(self.report.design)
        files["synthesis.ys"] = _synthesis_script(self.report.design, files, self.target.top)
        for name, text in files.items():
            (self.folder / name).write_text(text, encoding="utf-8")

    def synthesise(self) -> None:
        log = self.folder / "synthesis.log"
        self.tools.run("yosys", ["synthesis.ys"], purpose="synthesise the design", log=log)
        try:
            fold_file(self.folder / NETLIST, self.target.top)
        except (OSError, ValueError, KeyError):
            raise ToolError(f"cannot read the {NETLIST} that Yosys should write", log) from None

    def pack(self) -> None:
        """Counts the cells first, since the placer takes long to find that they do not fit."""
        figures = self._nextpnr("packing", "pack the design", "--pack-only")
        if figures.shortages:
            raise ToolError(
                f"the design does not fit the {self.target.part}: "
                f"it needs {' and '.join(figures.shortages)}",
                self.folder / "packing.log",
            )

    def route(self) -> None:
        # A missed clock still has figures worth reporting, so the next stage judges it.
        options = ["--seed", str(self.seed), "--timing-allow-fail", *_PLACER_OPTIONS]
        if isinstance(self.target, OnBoard):
            options += ["--textcfg", "top.config"]
        figures = self._nextpnr("routing", "place and route the design", *options)
        if figures.max_mhz is None:
            raise ToolError("nextpnr timed no clock", self.folder / "routing.log")
        self.report.period_ns = round(1000 / figures.max_mhz, 3)
        self.report.figures["max_mhz"] = round(figures.max_mhz, 3)

    def check_clock(self) -> None:
        clock, limit = (self.report.figures[name] for name in ("clock_mhz", "max_mhz"))
        if limit < clock:
            raise ToolError(
                f"the design misses its clock of {clock:g} MHz, and is routed for {limit:g} MHz: "
                "lower --clock, or try another --seed",
                self.folder / "routing.log",
            )

    def write_bitstream(self) -> None:
        draft, log = self.folder / "draft.bit", self.folder / "bitstream.log"
        arguments = ["--compress", "--input", "top.config", "--bit", draft.name]
        try:
            self.tools.run("ecppack", arguments, purpose="write the bitstream", log=log)
            if not draft.exists():
                raise ToolError("ecppack wrote no bitstream", log)
            draft.replace(self.folder / BITSTREAM)
        finally:
            draft.unlink(missing_ok=True)

    def _nextpnr(self, stage: str, purpose: str, *options: str) -> Figures:
        part, log = self.target.part, self.folder / f"{stage}.log"
        arguments = [
            *(f"--{part.device}", "--package", part.package, "--speed", str(part.speed)),
            *("--json", NETLIST, "--report", f"{stage}.json"),
            *self.target.nextpnr_options,
            *options,
        ]
        self.tools.run("nextpnr-ecp5", arguments, purpose=purpose, log=log)
        figures = read_figures(self.folder / f"{stage}.json", log)
        self.report.figures |= figures.counts
        return figures
