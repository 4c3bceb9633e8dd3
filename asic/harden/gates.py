"""The end of a build: its last netlist runs jobs, for a check and for their power and energy."""

from collections.abc import Callable
from pathlib import Path

from ...host.errors import ToolError
from ...host.flows.folder import Folder
from ...host.flows.report import worst_cycles
from ...host.tools.installed import require_tool
from ..gates.netlist import read_netlist
from ..gates.saif import pin_count, saif_text
from ..gates.sdf import SdfDelays
from ..gates.simulator import GateClock, build_simulator, open_gates
from .closure import OUTSIDE_NS
from .librelane import LibreLane, State, find_view, run_name
from .macro import Macro
from .metrics import Figures
from .plan import Plan
from .power import power_figures, read_power_mw

#: The cells times the cycles that are simulated for the power. They take under a minute.
CELL_CYCLES = 500_000_000

_SIMULATION_LOG = "simulation.log"
_ANALYSES = ("delays", "power")
#: All that this puts in a build's folder.
NETLIST_NAMES = (_SIMULATION_LOG, *map(run_name, _ANALYSES), *(f"{name}.log" for name in _ANALYSES))


class NetlistMeter:
    """Is made before a build starts, so that a missing tool raises ``ToolError`` then."""

    def __init__(self, plan: Plan, macro: Macro, tools: LibreLane) -> None:
        self._plan, self._macro, self._tools = plan, macro, tools
        if plan.runs_jobs:
            require_tool("yosys")
            build_simulator()

    def measure(
        self, folder: Folder, state: State, clock_ns: float, notify: Callable[[str], None]
    ) -> Figures:
        """The figures for the last stage's ``state``. There are none unless the plan ``runs_jobs``.

        Raises:
            ToolError: A tool has failed, or the netlist disagrees with the model.
        """
        from ..gates.bench import TILES, GateBench  # Amaranth is slow to import

        plan, macro = self._plan, self._macro
        if not plan.runs_jobs:
            return {}
        notify("finding the cells' delays")
        delays = SdfDelays(self._analyse("delays", folder, state, {}, "delays.sdf"))

        notify("simulating the netlist")
        log, verilog = folder.claim(_SIMULATION_LOG), find_view(folder.path, state, "nl")
        netlist = read_netlist(verilog, top=macro.top, liberty=self._tools.pdk.liberty, log=log)
        clocking = GateClock(
            port=macro.clock, period_ps=round(1000 * clock_ns), input_ps=round(1000 * OUTSIDE_NS)
        )
        bus = TILES if plan.tiles else plan.bus
        checked: Figures = {}
        if plan.simulate:
            with open_gates(netlist, delays, clocking, log) as gates:
                GateBench(gates, plan.design, bus, log).check(plan.simulate)
            checked["simulated_jobs"] = plan.simulate
        with open_gates(netlist, delays, clocking, log) as gates:
            bench = GateBench(gates, plan.design, bus, log)
            jobs = bench.exercise(CELL_CYCLES // len(netlist.cells))
            saif = saif_text(netlist, gates.activity())

        notify("finding the power")
        report = self._analyse("power", folder, state, {"activity.saif": saif}, "power.rpt")
        try:
            power_mw = read_power_mw(report, pin_count(netlist))
        except ToolError as error:
            raise ToolError(error.message, folder.path / run_name("power")) from None
        figures = power_figures(
            power_mw,
            clock_ns,
            jobs=jobs,
            cycles=gates.counted,
            job_cycles=worst_cycles(plan.design),
        )
        if plan.design.job.progress:  # Such a job may have any length.
            figures.pop("energy_nj", None)
        return figures | checked

    def _analyse(
        self, name: str, folder: Folder, state: State, files: dict[str, str], product: str
    ) -> str:
        """The text of the file ``product``, from the script ``name`` with ``files`` beside it."""
        run, log = folder.claim(run_name(name)), folder.claim(f"{name}.log")
        run.mkdir()
        script = Path(__file__).with_name(f"{name}.tcl")
        for file, text in {**files, script.name: script.read_text(encoding="utf-8")}.items():
            (run / file).write_text(text, encoding="utf-8")
        self._tools.analyse(name, self._plan.stop_after, folder.path, state, log)
        for found in run.rglob(product):
            return found.read_text(encoding="utf-8")
        raise ToolError(f"OpenSTA left no {product}", log)
