"""One build: the stages in turn, with a report after each."""

import os
from collections.abc import Callable

from ...host import ToolError
from ...host.flows.folder import Folder, open_folder
from ...host.flows.recording import command_line, recording
from ...host.flows.report import Report, worst_cycles
from ..pdk import LIBRARY
from . import clock, metrics, products
from .checkpoint import Checkpoint, make_key
from .config import input_files, input_names
from .floorplan import choose_die
from .librelane import LibreLane, find_librelane, run_name
from .macro import Macro, generate
from .plan import STAGES, Plan

_REPORT = "report.json"
_SIMULATION = "simulation"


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
    if plan.simulate:
        from .gates import check_simulators  # slow to import

        check_simulators()
    report = Report(
        flow="sky130",
        command=command_line("asic", plan.design, plan.arguments),
        design=plan.design,
        target=LIBRARY,
        tools={"librelane": tools.program.version},
        cycles=worst_cycles(plan.design),
        clock_ns=plan.period,
    )
    with open_folder(output, _all_names(plan.top)) as folder:
        folder.clear(keep=_stage_names(STAGES) if resume else ())
        folder.claim(_REPORT)
        with recording(report, folder.path):
            _Build(plan, macro, tools, folder, report, notify).run()
    return report


class _Build:
    """What one stage hands to the next."""

    def __init__(
        self,
        plan: Plan,
        macro: Macro,
        tools: LibreLane,
        folder: Folder,
        report: Report,
        notify: Callable[[str], None],
    ) -> None:
        self._plan, self._macro, self._tools = plan, macro, tools
        self._folder, self._report, self._notify = folder, report, notify
        self._period = plan.period or clock.FIRST_GUESS_NS
        self._die = plan.die
        self._hold_margin: float | None = None
        toolchain = make_key(tools.program.version, str(tools.pdk.liberty.resolve()))
        self._last = Checkpoint(key=toolchain, state={"metrics": {}}, cpu_s=0)

    def run(self) -> None:
        plan = self._plan
        for stage in plan.stages:
            try:
                complaint = self._advance(stage)
                self._measure(stage)
                if complaint or stage == plan.stop_after:
                    self._judge(complaint)
            except ToolError as error:
                raise ToolError(error.message, self._folder.path / _log_name(stage)) from None
        if plan.simulate:
            self._simulate(plan.simulate)
        products.copy_outputs(self._folder, plan.top, plan.stop_after, self._last.state)

    def _write_inputs(self) -> dict[str, str]:
        files = input_files(self._macro, self._period, self._die, self._hold_margin)
        for name, text in files.items():
            self._folder.claim(name).write_text(text, encoding="utf-8")
        return files

    def _advance(self, stage: str) -> str | None:
        """Run ``stage`` unless a checkpoint serves. Returns any complaint from LibreLane."""
        folder = self._folder
        key = make_key(self._last.key, self._write_inputs())
        if kept := Checkpoint.find(folder.path / run_name(stage), key):
            self._last = kept
            return None

        folder.discard(_stage_names(STAGES[STAGES.index(stage) :]))
        run, log = folder.claim(run_name(stage)), folder.claim(_log_name(stage))
        self._notify(stage)
        start = _tools_cpu_s()
        outcome = self._tools.run(stage, folder.path, self._last.state, log, self._notify)
        cpu_s = self._last.cpu_s + _tools_cpu_s() - start
        self._last = Checkpoint(key=key, state=outcome.state, cpu_s=cpu_s)
        if not outcome.complaint:
            self._last.write(run)
        return outcome.complaint

    def _measure(self, stage: str) -> None:
        """Report on ``stage``, and settle what depends on it: the period and the die."""
        plan, report, timed_ns = self._plan, self._report, self._period
        figures = metrics.read_figures(stage, self._last.state["metrics"], timed_ns)
        report.period_ns = metrics.shortest_period(figures)
        self._period = plan.period or clock.next_period(stage, report.period_ns, timed_ns)
        # Leakage is far too small to upset the proportion.
        figures["power_mw"] = round(figures["power_mw"] * timed_ns / self._period, 2)
        if report.cycles:
            figures["latency_typical_us"] = round(
                report.cycles * figures["period_typical_ns"] / 1000, 4
            )
            energy_pj = figures["power_mw"] * self._period * report.cycles
            figures["energy_nj"] = round(energy_pj / 1000, 2)

        report.stage, report.clock_ns = stage, self._period
        report.figures = figures | {"pins": self._macro.pins, "cpu_s": round(self._last.cpu_s)}
        report.tools |= products.tool_versions(self._folder.path / run_name(stage))
        report.write(self._folder.path)
        products.copy_paths(self._folder, stage)
        if stage == "synthesis":
            self._die = choose_die(plan, figures["area_um2"], self._macro.pins)
        if stage == "placement":  # No sooner, so that a build with another margin resumes here.
            self._hold_margin = plan.hold_margin
        self._write_inputs()

    def _judge(self, complaint: str | None) -> None:
        if found := metrics.faults(self._report.figures, self._period):
            raise ToolError("; ".join(found))
        if complaint:
            raise ToolError(complaint)

    def _simulate(self, jobs: int) -> None:
        from .gates import simulate

        self._notify("simulating the netlist")
        simulate(
            self._plan.design,
            products.find_view(self._folder.path, self._last.state, "nl"),
            top=self._plan.top,
            liberty=self._tools.pdk.liberty,
            jobs=jobs,
            log=self._folder.claim(_log_name(_SIMULATION)),
        )
        self._report.figures["simulated_jobs"] = jobs


def _log_name(stage: str) -> str:
    return f"{stage}.log"


def _stage_names(stages: tuple[str, ...]) -> list[str]:
    return [name for stage in stages for name in (run_name(stage), _log_name(stage))]


def _all_names(top: str) -> list[str]:
    """All that a build may put in its folder."""
    results = [_REPORT, products.PATHS, *products.output_views(top, STAGES[-1])]
    return [*input_names(top), *_stage_names(STAGES), _log_name(_SIMULATION), *results]


def _tools_cpu_s() -> float:
    times = os.times()
    return times.children_user + times.children_system
