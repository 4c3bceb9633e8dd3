"""From a design to a routed ECP5, and for a board to its bitstream."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ...host.errors import ToolError
from ...host.flows.report import Report
from .figures import Figures, read_figures
from .folding import fold_file
from .targets import OnBoard, Target
from .toolchain import Ecp5Tools

BITSTREAM = "xgcd.bit"
NETLIST = "netlist.json"

#: All that a build writes, so that nothing from an earlier one can pass for its own.
PRODUCTS = (
    *(BITSTREAM, "draft.bit", "xgcd.v", "top.il", "top.lpf", "top.config", "synthesis.ys", NETLIST),
    *(f"{name}.json" for name in ("packing", "routing", "report")),
    *(f"{name}.log" for name in ("versions", "synthesis", "packing", "routing", "bitstream")),
)

_READERS = {".v": "read_verilog", ".il": "read_rtlil"}

# ABC's script leaves out Yosys's usual &mfs, which takes most of the time and saves few LUTs.
# The multiplexers that join LUTs would cost many cells. A design without ``has_multipliers`` has
# products of only a few bits, on its longest path, where a DSP block would be slower than logic.
# Flip-flops are named for their signals, so that nextpnr's critical path can be read.
_SYNTHESIS = """\
scratchpad -set abc9.script +&dc2;&dch,-f,-r;&if,-W,300
synth_ecp5 -nowidelut{options} -top {top} -run :check
rename -wire -suffix .ff t:TRELLIS_FF
hierarchy -check
check -assert
stat
blackbox =A:whitebox
write_json {netlist}
"""

# These favour the longest paths over the total length of wire more than nextpnr's defaults do.
_PLACER_OPTIONS = ("--placer-heap-timingweight", "30", "--placer-heap-critexp", "5")


@dataclass
class Ecp5Build:
    """The stages of one build. Each adds what it finds to the report."""

    target: Target
    tools: Ecp5Tools
    folder: Path
    report: Report
    seed: int

    def stages(self) -> dict[str, Callable[[], None]]:
        """Those that the target needs, by name and in order."""
        stages = {
            "generation": self._generate,
            "synthesis": self._synthesise,
            "packing": self._pack,
            "routing": self._route,
        }
        if self.target.clock_hz:
            stages["timing"] = self._check_clock
        if isinstance(self.target, OnBoard):
            stages["bitstream"] = self._write_bitstream
        return stages

    def _generate(self) -> None:
        self.report.tools = self.tools.versions(self.folder / "versions.log")
        design = self.report.design
        files = self.target.sources(design)
        reads = [f"{_READERS[kind]} {f}" for f in files if (kind := Path(f).suffix) in _READERS]
        options = "" if design.description.has_multipliers(design) else " -nodsp"
        script = _SYNTHESIS.format(options=options, top=self.target.top, netlist=NETLIST)
        files["synthesis.ys"] = "\n".join([*reads, script])
        for name, text in files.items():
            (self.folder / name).write_text(text, encoding="utf-8")

    def _synthesise(self) -> None:
        log = self.folder / "synthesis.log"
        self.tools.run("yosys", ["synthesis.ys"], purpose="synthesise the design", log=log)
        try:
            fold_file(self.folder / NETLIST, self.target.top)
        except (OSError, ValueError, KeyError):
            raise ToolError(f"cannot read the {NETLIST} that Yosys should write", log) from None

    def _pack(self) -> None:
        """Counts the cells first, since the placer takes long to find that they do not fit."""
        figures = self._nextpnr("packing", "pack the design", "--pack-only")
        if figures.shortages:
            raise ToolError(
                f"the design does not fit the {self.target.part}: "
                f"it needs {' and '.join(figures.shortages)}",
                self.folder / "packing.log",
            )

    def _route(self) -> None:
        # A missed clock still has figures worth reporting, so the next stage judges it.
        options = ["--seed", str(self.seed), "--timing-allow-fail", *_PLACER_OPTIONS]
        if isinstance(self.target, OnBoard):
            options += ["--textcfg", "top.config"]
        figures = self._nextpnr("routing", "place and route the design", *options)
        if figures.max_mhz is None:
            raise ToolError("nextpnr timed no clock", self.folder / "routing.log")
        self.report.period_ns = round(1000 / figures.max_mhz, 3)
        self.report.figures["max_mhz"] = round(figures.max_mhz, 3)

    def _check_clock(self) -> None:
        clock, limit = (self.report.figures[name] for name in ("clock_mhz", "max_mhz"))
        if limit < clock:
            raise ToolError(
                f"the design misses its clock of {clock:g} MHz, and is routed for {limit:g} MHz: "
                "lower --clock, or try another --seed",
                self.folder / "routing.log",
            )

    def _write_bitstream(self) -> None:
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
