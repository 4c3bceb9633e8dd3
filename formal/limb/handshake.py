"""Every request gets one result, of as many transfers, after exactly the stated cycles."""

from amaranth.hdl import Cat, Mux, Signal

from ...host.sim.netlist import netlist
from ...model import Design
from ..lib.harness import Harness
from .timed import WipedCore

# The cycles in which a request's checks, or the last pass's, reach the status.
_SETTLING = 6


def handshake(design: Design) -> Harness:
    """After the first reset, whatever the inputs do, further resets included:

    - After a job's end it is ready within a cycle for each address of its RAMs, and one more. It
      stays so until a request's end.
    - The result begins after exactly the stated cycles, ready or not, and reports the budget.
    - It is on offer until its last transfer is taken, which is the request's last limb.
    - A transfer holds still until it is taken, and the status is the same in all of them.
    - The unloader keeps the timetable, which the proofs about numbers assume.
    """
    wiped = WipedCore(design, induction=_SETTLING)
    h, core, jobs, time = wiped.h, wiped.core, wiped.jobs, wiped.time
    jobs.assume(**time.of_passes())
    valid, ready = core["result_valid"], core["request_ready"]

    given, waited = time.given, Signal(len(jobs.asked) + 2, name="waited")
    jobs.keep(waited, waited + 1, ~ready & ~jobs.busy)
    highest, erasing = core["engine.eraser.highest"], core["engine.eraser.erasing"]
    longest_wait = (1 << len(highest)) + 1
    jobs.lemmas(
        **time.of_unloader(),
        erasing=waited + Mux(erasing, highest + 1, 0) + core["engine.eraser.busy"] <= longest_wait,
    )

    payload = Cat(core[f"result_{field.name}"] for field in netlist(design).result)
    goes_on, status = jobs.reset_seen & ~jobs.ends, core["result_status"]
    stalled, offered = h.past(goes_on & valid & ~core["result_ready"]), h.past(payload)
    stays_ready = h.past(goes_on & ready & ~(jobs.taken & core["request_last"]))
    was_valid, old_status = h.past(goes_on & valid), h.past(status)
    with h.m.If(jobs.reset_seen):
        h.claim("not_ready_in_a_job", ~(ready & jobs.busy))
        h.claim("ready_in_time", waited <= longest_wait)
        h.claim("stays_ready", ~stays_ready | ready)
        h.claim("result_exactly_on_time", valid == time.due)
        h.claim("result_holds_still", ~stalled | (payload == offered))
        h.claim("one_status", ~was_valid | (status == old_status))
        with h.m.If(valid):
            h.claim("as_many_limbs", core["result_last"] == (given == jobs.last_limb))
            h.claim("whole_count", core["result_iterations"] == time.passes)
    return wiped.cover("job", stalled & (given == jobs.last_limb))
