"""Running a module of cocotb tests on a design, and judging the outcome."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from xml.etree import ElementTree

from cocotb_tools import config
from find_libpython import find_libpython

from ...host.errors import ToolError
from ...host.sim.netlist import netlist
from ...host.tools.processes import describe_exit, run_process, scratch_folder
from ...host.tools.programs import tool_environment
from ...model import Design
from ...model.top_level import TOP
from .build import build_simulator
from .settings import BenchSettings
from .verilog import Location, memories, registers, with_spoilt_collisions


class BenchError(AssertionError):
    """A bench has not shown that the core works."""


def run_bench(
    module: str,
    design: Design,
    *,
    jobs: int,
    random_power_up: bool = True,
    probes: Iterable[Location] = (),
    verilog: str | None = None,
    bus: str = "none",
    debug: bool = False,
) -> None:
    """Runs every cocotb test in ``module``. The simulator's log goes to standard output.

    Args:
        module: The full name of the bench, or several with commas between them.
        design: The core to test.
        jobs: The most requests to draw from each family of operands.
        random_power_up: Let the bench write to every register and RAM. That slows a wide core
            severalfold.
        probes: The inner signals that the bench reads.
        verilog: A text to simulate in place of the one that ``design`` gives.
        bus: Tells the bench that ``verilog`` is a peripheral on this bus.
        debug: Tells it that the peripheral has the debug mode.

    Raises:
        BenchError: A test did not pass, there was none, or the simulator stopped early.
        ToolError: The simulator cannot be built.
    """
    verilog = with_spoilt_collisions(verilog or netlist(design).verilog)
    noisy = verilog if random_power_up else ""
    settings = BenchSettings(design, jobs, (*registers(noisy),), (*memories(noisy),), bus, debug)
    program = build_simulator(verilog, [*settings.registers, *settings.memories, *probes])
    with scratch_folder({}) as folder:
        report = folder / "results.xml"
        environment = _environment(module, report) | settings.to_environment()
        done = run_process([program], cwd=folder, environment=environment, output=None)
        if faults := _faults(done.returncode, report):
            raise BenchError("\n".join([f"{module} on the {design}:", *faults]))


def _environment(module: str, report: Path) -> dict[str, str]:
    libpython = os.environ.get("LIBPYTHON_LOC") or find_libpython()
    if not libpython:
        raise ToolError("cocotb needs Python's shared library: LIBPYTHON_LOC says where it is")
    # A filter that is left over in the shell would drop tests without a word.
    inherited = {k: v for k, v in tool_environment().items() if not k.startswith("COCOTB_TEST")}
    return inherited | {
        "GPI_USERS": f"{libpython};{config.pygpi_entry_point()}",
        "PYGPI_PYTHON_BIN": sys.executable,
        "PYTHONPATH": os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path),
        "COCOTB_TOPLEVEL": TOP,
        "COCOTB_TEST_MODULES": module,
        "COCOTB_RESULTS_FILE": str(report),
        "COCOTB_RANDOM_SEED": "0",
        "COCOTB_REWRITE_ASSERTION_FILES": "bench_*.py",
        "COCOTB_TRUST_INERTIAL_WRITES": "1",
    }


def _faults(status: int, report: Path) -> list[str]:
    """What went wrong. A simulator exits with 0 after a failed test, and after no test at all."""
    if status:
        return [f"the simulator {describe_exit(status)}"]
    cases = list(ElementTree.parse(report).iter("testcase")) if report.exists() else []
    if not cases:
        return ["no test ran"]
    return [
        f"{case.get('name')}: {verdict.tag}: {verdict.get('message', '')}"
        for case in cases
        for verdict in case
        if verdict.tag in ("failure", "error", "skipped")
    ]
