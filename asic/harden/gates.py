"""Simulating a gate-level netlist against the golden model."""

import shutil
from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random
from typing import TypeVar

from ...host.errors import ToolError
from ...host.poly_simulator import PolyRun, PolySimulator
from ...host.sim.netlist import TOP, netlist
from ...host.sim.verilator_backend import open_verilator
from ...host.simulator import Run, Simulator
from ...host.tools.programs import find_tool, run_tool, scratch_folder
from ...host.vdf_simulator import VdfRun, VdfSimulator
from ...model import Design, Request, Result, engines
from ...model.poly import core as poly_model
from ...model.poly.core import PolyResult
from ...model.stimulus.polynomials import polynomials
from ...model.stimulus.requests import Requests
from ...model.stimulus.squarings import squarings
from ...model.vdf import VdfRequest, VdfResult
from ...model.vdf import core as vdf_model
from ...rtl import make_engine

_Job = TypeVar("_Job", Request, VdfRequest, list[int])

_PER_FAMILY = 8


def check_simulators() -> None:
    """Raises :class:`ToolError` unless the tools of ``simulate`` are there."""
    for name in ("yosys", "verilator"):
        if find_tool(name) is None:
            raise ToolError(f"--simulate needs {name}: `make setup` installs it")


def simulate(design: Design, gates: Path, *, top: str, liberty: Path, jobs: int, log: Path) -> None:
    """Run ``jobs`` requests through the module ``top`` in ``gates``, with no delays.

    Raises:
        ToolError: A result or a cycle count is not the model's.
    """
    core = replace(netlist(design), verilog=_as_logic(gates, top, liberty, log))
    with open_verilator(core, None, lambda message: None) as backend:
        if design.is_vdf:
            requests = list(islice(squarings(design, Random(1)), jobs))
            squarer = VdfSimulator(design, "verilator", backend)
            _compare(design, requests, squarer.run, vdf_model.run, log)
        elif design.is_poly:
            inverter = PolySimulator(design, "verilator", backend)
            operands = list(islice(polynomials(inverter.ring, Random(1)), jobs))
            _compare(design, operands, inverter.run, poly_model.run, log)
        else:
            simulator = Simulator(design, "verilator", backend)
            _compare(design, _requests(design, jobs), simulator.run, engines.run, log)


def _compare(
    design: Design,
    requests: list[_Job],
    run_netlist: Callable[[_Job], Run | VdfRun | PolyRun],
    run_model: Callable[[Design, _Job], Result | VdfResult | PolyResult],
    log: Path,
) -> None:
    engine = make_engine(design)
    for request in requests:
        expected = run_model(design, request)
        cycles = engine.cycles(0 if isinstance(expected, PolyResult) else expected.iterations)
        try:
            run = run_netlist(request)
            if run.result == expected and run.cycles in cycles:
                continue
            answer = str(run)
        except ToolError as error:
            answer = str(error)
        with log.open("a", encoding="utf-8") as lines:
            lines.write(f"{request}\nnetlist: {answer}\nmodel: {expected}, cycles in {cycles}\n")
        raise ToolError("the netlist disagrees with the model", log)


def _requests(design: Design, jobs: int) -> list[Request]:
    """The benches' special and bad requests for up to half of the jobs, and then random ones."""
    source = Requests(design, Random(1), _PER_FAMILY)
    special = source.mixed()[: jobs // 2]
    return special + [source.one() for _ in range(jobs - len(special))]


def _as_logic(gates: Path, top: str, liberty: Path, log: Path) -> str:
    """The netlist with each cell replaced by its function in the Liberty file.

    The PDK's own Verilog models are made of primitives that not every Verilator takes.
    """
    commands = [
        "read_liberty -ignore_miss_func cells.lib",
        "read_verilog gates.v",
        # Taps and fillers have no ports, and not all of them are in the Liberty file.
        "delete t:*__tap* t:*__fill_* t:*__decap_* t:*__diode_*",
        f"hierarchy -check -top {top}",
        "flatten",
        "opt_clean -purge",
        f"rename -top {TOP}",
        "write_verilog -noattr logic.v",
    ]
    with scratch_folder() as name:
        scratch = Path(name)
        shutil.copyfile(gates, scratch / "gates.v")
        shutil.copyfile(liberty, scratch / "cells.lib")
        yosys = [find_tool("yosys") or "yosys", "-q", "-p", "; ".join(commands)]
        run_tool(yosys, purpose="read the netlist", cwd=scratch, log=log)
        return (scratch / "logic.v").read_text(encoding="utf-8")
