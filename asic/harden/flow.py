"""One build: the stages in turn, with a report after each."""

import os
from collections.abc import Callable
from dataclasses import dataclass

from ...host import ToolError
from ...host.flows.folder import Folder, open_folder
from ...host.flows.report import Report, command_line, worst_cycles
from ..pdk import LIBRARY
from . import metrics, products
from .checkpoint import Checkpoint, make_key
from .closure import Timing
from .config import input_files, input_names
from .floorplan import Floorplan, choose_floorplan
from .gates import NETLIST_NAMES, NetlistMeter
from .librelane import LibreLane, find_librelane, run_name
from .macro import Macro, generate
from .plan import STAGES, Plan

_REPORT = "report.json"


def harden(
    plan: Plan,
    output: str | os.PathLike[str],
    *,
    resume: bool = False,
    threads: int | None = None,
    notify: Callable[[str], None] = lambda message: None,
) -> Report:
    """Build the macro in the folder ``output``.

    Args:
        plan: What to build.
        output: The folder. An earlier build's files in it are deleted, and no others.
        resume: Keep each stage of that build whose inputs are the same.
        threads: The most that a tool may use. The default is one for each processor.
        notify: Is told of each step as it starts.

    Raises:
        DesignError, InputError: The top name, the bus or the folder is refused.
        ToolError: A tool is missing or has failed, or the macro fails a check.
    """
    notify("generating")
    macro = generate(plan)
    tools = find_librelane(threads)
    meter = NetlistMeter(plan, macro, tools)
    report = Report(
        flow="sky130",
        command=command_line("asic", plan.design, plan.options),
        design=plan.design,
        target=LIBRARY,
        tools={"librelane": tools.program.version},
        cycles=worst_cycles(plan.design),
        clock_ns=plan.period,
    )
    with open_folder(output, _all_names(macro.top)) as folder:
        folder.clear(keep=_stage_names(STAGES) if resume else ())
        folder.claim(_REPORT)
        with report.recording(folder.path):
            _Build(plan, macro, tools, meter, folder, report, notify).run()
    return report


@dataclass
class _Build:
    """The stages of one build. Each hands the next its checkpoint, periods and floorplan."""

    plan: Plan
    macro: Macro
    tools: LibreLane
    meter: NetlistMeter
    folder: Folder
    report: Report
    notify: Callable[[str], None]

    def run(self) -> None:
        plan, tools = self.plan, self.tools
        self._timing = Timing.before_synthesis(plan)
        self._floorplan: Floorplan | None = None
        toolchain = make_key(tools.program.version, str(tools.pdk.liberty.resolve()))
        self._last = Checkpoint(key=toolchain, state={"metrics": {}}, cpu_s=0)
        for stage in STAGES[: STAGES.index(plan.stop_after) + 1]:
            try:
                complaint = self._advance(stage)
                self._measure(stage)
                if complaint or stage == plan.stop_after:
                    faults = metrics.faults(self.report.figures, self._timing.clock_ns)
                    if reason := "; ".join(faults) or complaint:
                        raise ToolError(reason)
            except ToolError as error:
                raise ToolError(error.message, self.folder.path / _log_name(stage)) from None
        state, clock_ns = self._last.state, self._timing.clock_ns
        self.report.figures |= self.meter.measure(self.folder, state, clock_ns, self.notify)
        products.copy_outputs(self.folder, self.macro.top, plan.stop_after, state)

    def _write_inputs(self) -> dict[str, str]:
        files = input_files(self.macro, self._timing, self._floorplan)
        for name, text in files.items():
            self.folder.claim(name).write_text(text, encoding="utf-8")
        return files

    def _advance(self, stage: str) -> str | None:
        """Run ``stage`` unless a checkpoint serves. Returns any complaint from LibreLane."""
        folder = self.folder
        key = make_key(self._last.key, self._write_inputs())
        if kept := Checkpoint.find(folder.path / run_name(stage), key):
            self._last = kept
            return None

        folder.discard(_stage_names(STAGES[STAGES.index(stage) :]))
        run, log = folder.claim(run_name(stage)), folder.claim(_log_name(stage))
        self.notify(stage)
        start = _tools_cpu_s()
        state, complaint = self.tools.run(stage, folder.path, self._last.state, log, self.notify)
        cpu_s = self._last.cpu_s + _tools_cpu_s() - start
        self._last = Checkpoint(key=key, state=state, cpu_s=cpu_s)
        if not complaint:
            self._last.write(run)
        return complaint

    def _measure(self, stage: str) -> None:
        """Report on ``stage``, and settle what depends on it: the periods and the floorplan."""
        plan, report = self.plan, self.report
        figures = metrics.read_figures(stage, self._last.state["metrics"], self._timing.clock_ns)
        report.period_ns = metrics.shortest_period(figures)
        self._timing = self._timing.after(stage, plan, report.period_ns)
        if report.cycles:
            figures["latency_typical_us"] = round(
                report.cycles * figures["period_typical_ns"] / 1000, 4
            )

        report.stage, report.clock_ns = stage, self._timing.clock_ns
        report.figures = figures | {"pins": self.macro.pins, "cpu_s": round(self._last.cpu_s)}
        report.tools |= products.tool_versions(self.folder.path / run_name(stage))
        report.write(self.folder.path)
        products.copy_paths(self.folder, stage)
        if stage == "synthesis":
            self._floorplan = choose_floorplan(plan, figures["area_um2"], self.macro)
        self._write_inputs()


def _log_name(stage: str) -> str:
    return f"{stage}.log"


def _stage_names(stages: tuple[str, ...]) -> list[str]:
    return [name for stage in stages for name in (run_name(stage), _log_name(stage))]


def _all_names(top: str) -> list[str]:
    """All that a build may put in its folder."""
    results = [_REPORT, products.PATHS, *products.output_views(top, STAGES[-1])]
    return [*input_names(top), *_stage_names(STAGES), *NETLIST_NAMES, *results]


def _tools_cpu_s() -> float:
    times = os.times()
    return times.children_user + times.children_system
