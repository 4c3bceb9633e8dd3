"""The RAMs hold zeros when a job begins."""

from amaranth.hdl import Cat

from ...model import Design
from ...model.limb.schedule import FETCHED
from ..lib.harness import Harness
from .timed import TimedCore, implies
from .words import TrackedLine


def erasure(design: Design) -> Harness:
    """Whenever the core is ready for a new request, each word and read port of its RAMs is zero."""
    timed = TimedCore(design, induction=3)
    jobs, depth = timed.jobs, timed.shape.depth(design.width)
    tracked = TrackedLine(timed, depth)
    line, highest = tracked.line, timed["eraser.highest"]
    is_zero = Cat(tracked.numbers, tracked.modulus) == 0
    knows_the_extent = (line <= highest) | is_zero
    # This only picks among the runs that begin with no reset.
    timed.h.assume("extent", implies(~jobs.reset_seen & ~timed.core["rst"], knows_the_extent))

    is_idle = jobs.sent == 0
    timed.lemma("knows_the_extent", knows_the_extent)
    timed.lemma("stays_zero", is_zero, is_idle & ~timed["eraser.erasing"])
    for stage in range(1, timed.shape.summed - FETCHED + 1):
        timed.lemma(f"line_{stage}", timed[f"line_{stage}"] == 0, is_idle)

    is_ready = is_idle & timed.core["request_ready"]
    timed.claim("words_are_zero", is_zero, is_ready)
    # At its last edge each read port has read line 0, which is one of those that may be tracked.
    for ram in ("number_ram", "modulus_ram"):
        timed.claim(
            f"{ram}_reads_line_0", timed.ago(timed[f"{ram}.read_address"], 1) == 0, is_ready
        )
        timed.claim(f"{ram}_shows_zero", timed[f"{ram}.read_data"] == 0, is_ready & (line == 0))
    return timed.cover("erased", is_ready & timed.ago(~is_zero & (line == 1), 3))
