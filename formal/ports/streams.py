"""The rules of the two streams, for any engine."""

from amaranth.hdl import Cat

from ...host.sim.netlist import netlist
from ...model import Design
from ..engines import lemmas_for
from ..lib.harness import Harness
from .jobs import JobMonitor


def handshake(design: Design) -> Harness:
    """After the first reset, whatever the inputs do, further resets included:

    - The core is ready exactly when it has no job, and offers a result only for a job.
    - A result stays offered and unchanged until it is taken.
    - With a bound on the iterations, it is offered within ``max_cycles``, ready or not.
    """
    ports, lemmas = netlist(design), lemmas_for(design)
    h = Harness(ports.verilog, induction=lemmas.settling(design), reach=lemmas.reach(design))
    core = h.place("core")
    jobs = JobMonitor(h, design, core)
    if design.has_bound:
        jobs.follow_age()
    valid, ready = core["result_valid"], core["result_ready"]
    payload = Cat(core[f"result_{field.name}"] for field in ports.result)
    stalled, offered = h.past(jobs.reset_seen & valid & ~ready & ~core["rst"]), h.past(payload)

    with h.m.If(jobs.reset_seen):
        h.lemma("result_settles", lemmas.result_settles(design, core))
        h.claim("ready_when_idle", core["request_ready"] == ~jobs.busy)
        h.claim("one_result_per_request", jobs.busy | ~valid)
        if design.has_bound:
            h.claim("result_on_time", ~jobs.busy | valid | (jobs.age < ports.max_cycles))
    with h.m.If(stalled):
        h.claim("result_stays_valid", valid)
        h.claim("result_holds_still", payload == offered)
        h.cover("result_taken_late", ready)
    return h
