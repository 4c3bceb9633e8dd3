"""Simulating a gate-level netlist against the golden model."""

from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random

from ...host.errors import ToolError
from ...host.sim.netlist import TOP, netlist
from ...host.sim.session import Simulator
from ...host.sim.verilator_backend import open_verilator
from ...host.tools.installed import require_tool
from ...host.tools.processes import run_tool, scratch_folder
from ...model import Design
from ...rtl import make_engine


def simulate(design: Design, gates: Path, *, top: str, liberty: Path, jobs: int, log: Path) -> None:
    """Run ``jobs`` requests through the module ``top`` in ``gates``, with no delays.

    Raises:
        ToolError: A result or a cycle count is not the model's.
    """
    job, engine = design.job, make_engine(design)
    core = replace(netlist(design), verilog=_as_logic(gates, top, liberty, log))
    with open_verilator(core, None, lambda message: None) as backend:
        simulator = Simulator(job, design, "verilator", backend)
        for request in islice(job.stimulus(design, Random(1), jobs), jobs):
            expected = design.model(request)
            cycles = engine.cycles_at(job.iterations(expected), job.operand_bits(request))
            try:
                run = simulator.run(request)
                if run.result == expected and run.cycles in cycles:
                    continue
                answer = str(run)
            except ToolError as error:
                answer = str(error)
            with log.open("a", encoding="utf-8") as lines:
                lines.write(f"{request}\nnetlist: {answer}\nmodel: {expected}, in {cycles}\n")
            raise ToolError("the netlist disagrees with the model", log)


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
    with scratch_folder({"gates.v": gates, "cells.lib": liberty}) as scratch:
        yosys: list[str | Path] = [require_tool("yosys"), "-q", "-p", "; ".join(commands)]
        run_tool(yosys, purpose="read the netlist", cwd=scratch, log=log)
        return (scratch / "logic.v").read_text(encoding="utf-8")
