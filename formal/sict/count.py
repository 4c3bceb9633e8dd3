# amaranth: UnusedElaboratable=no
"""A job reports the model's count, and takes exactly the cycles that the engine promises."""

from amaranth.hdl import Const

from ...host.sim.netlist import netlist
from ...model import Design
from ...rtl.lib.logic import wire
from ...rtl.lib.table import table
from ...rtl.sict.engine import ShortIterationEngine
from ..lib.harness import Harness
from ..ports.contract import job_bits
from ..ports.jobs import JobMonitor
from .lemmas import holds_options, reach


def count(design: Design) -> Harness:
    """For any request, good or bad, by its ``operand_bits`` and its Montgomery flag alone."""
    h = Harness(netlist(design).verilog, induction=1, reach=reach(design))
    engine, iterations = ShortIterationEngine(design), design.budget.iterations
    core = h.place("core")
    jobs = JobMonitor(h, design, core)
    jobs.follow_age()
    bits = wire(h.m, "bits", job_bits(design, jobs.request))
    montgomery = jobs.request.get("montgomery", Const(0, 1))
    cycles = table(lambda n, form: engine.cycles(iterations(n))[-form], [bits, montgomery])

    with h.m.If(jobs.reset_seen & jobs.busy):
        h.lemma("options_held", holds_options(design, core, jobs.request))
        h.claim("exact_cycles", core["result_valid"] == (jobs.age == cycles))
        whole = core["result_iterations"] == table(iterations, [bits])
        h.claim("whole_count", whole | ~core["result_valid"])
        h.cover("result", core["result_valid"])
    return h
