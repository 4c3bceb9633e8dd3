"""The loader's verdict on a request."""

from amaranth.hdl import Const, Mux, Signal

from ...model import Design, Status
from ...model.limb.schedule import LIMB_BITS, limbs
from ..lib.harness import Harness
from ..ports.contract import job_bits
from .jobs import RequestMonitor, control_harness

# The cycles that the loader's slowest check takes, and the status after it. No job is as short.
_CHECKING = 4


def flags(design: Design, *, whole_job: bool = True) -> Harness:
    """A request of any length and pace is ``BAD_OPERANDS`` exactly if it breaks a rule.

    The claim starts a few cycles after the request's end, and ``handshake`` has no result sooner.
    """
    h = control_harness(design, induction=_CHECKING + 3, whole_job=whole_job)
    core = h.place("core")
    jobs, room = RequestMonitor(h, design, core), limbs(design.width)
    a, b, is_first = core["request_a"], core["request_b"], jobs.sent == 0
    asked = Mux(is_first, core["request_operand_bits"], jobs.asked)
    scale = core["request_scale"] if design.with_scale else Const(0)

    malformed, too_wide, exceeds = (Signal(name=n) for n in ("malformed", "too_wide", "exceeds"))
    allowed = job_bits(design, {"operand_bits": asked}) - LIMB_BITS * jobs.sent
    beyond = (a | b) >> Mux(allowed > 0, allowed, 0).as_unsigned()
    jobs.keep(malformed, ~b[0] | (asked > design.width), jobs.taken & is_first)
    jobs.keep(too_wide, too_wide | beyond.any(), jobs.taken)
    jobs.keep(exceeds, scale > b, jobs.taken & (scale != b))

    earlier, is_full = jobs.earlier, jobs.earlier(jobs.sent > room, 1)
    has_passed = earlier(LIMB_BITS * jobs.sent > jobs.bits, 3) | earlier(is_full, 1)
    is_bad = earlier(malformed, 1) | earlier(too_wide, 3) | earlier(exceeds & jobs.busy, 2)
    jobs.lemmas(
        nothing_yet=jobs.sent.any() | ~(malformed | too_wide | exceeds),
        too_many_bits=malformed | (jobs.asked <= design.width),
        is_full=core["engine.loader.is_full"] == is_full,
        is_beyond=core["engine.loader.is_beyond"] == has_passed,
        bad=core["engine.loader.bad"] == is_bad,
    )
    if design.with_scale:
        jobs.lemmas(exceeds=core["engine.loader.scale_exceeds"] == earlier(exceeds, 1))
    else:
        jobs.lemmas(no_scale=~exceeds)

    is_flagged = core["engine.answer_status"] == Status.BAD_OPERANDS
    checked = earlier(jobs.busy, _CHECKING)
    with h.m.If(jobs.reset_seen):
        h.claim("flags_bad_operands", ~checked | (is_flagged == (malformed | too_wide | exceeds)))
        if whole_job:
            h.cover("too_wide", checked & too_wide & ~malformed & (jobs.sent > room))
        h.cover("taken", checked & ~is_flagged if whole_job else jobs.waits)
    return h
