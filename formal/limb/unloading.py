"""The status, and the limbs that a result takes from the RAM."""

from amaranth.hdl import Mux, Value

from ...model import Design, Status
from ...model.limb.schedule import LIMB_BITS
from ...rtl.limb.formats import numbers_layout
from ..lib.harness import Harness
from .timed import TimedCore
from .words import TrackedLine
from .written import Written


def unloading(design: Design) -> Harness:
    """Unless it is ``BAD_OPERANDS``, the status is what the last two passes have written.

    It is ``NOT_CONVERGED`` if g was not zero, and else ``OK`` exactly if f has become 1. Then the
    result's limbs are those of d in the RAM, or of e if d is negative. Otherwise they are zeros.
    """
    timed = TimedCore(design, induction=6)
    shape, time, core, written = timed.shape, timed.time, timed.core, Written(timed)
    tracked = TrackedLine(timed, shape.depth(design.width))
    numbers, moves = numbers_layout(shape)(tracked.numbers), time.moves

    def own(name: str) -> Value:
        return timed[f"unloader.{name}"]

    def is_here(place: Value) -> Value:
        return place >> shape.lane_bits == tracked.line

    answering, holding = own("answering"), own("holding")
    timed.lemma("answered_place", own("answered_place") == moves - 1, answering)
    is_shown = timed["number_ram.read_data"] == tracked.numbers
    timed.lemma("answered", is_shown, answering & is_here(moves - 1))
    for name in "de":
        is_held = own(name) == numbers[name][: len(own(name))]
        timed.lemma(f"holds_{name}", is_held, holding & is_here(moves - 2))
    if shape.lanes > 1:
        timed.lemma("lane", own("lane") == (moves - 2)[: shape.lane_bits], holding)

    valid, status, x = core["result_valid"], core["result_status"], core["result_x"]
    verdict = Mux(written.f_is_not_one, Status.NO_INVERSE, Status.OK)
    verdict = Mux(written.g_is_not_zero, Status.NOT_CONVERGED, verdict)
    line = Mux(written.d_is_negative, numbers.e, numbers.d).as_unsigned()
    limb = line.word_select(time.given[: shape.lane_bits], LIMB_BITS)
    gives = valid & (status == Status.OK) & is_here(time.given)
    timed.claim("status", status == verdict, valid & (status != Status.BAD_OPERANDS))
    timed.claim("zeros", x == 0, valid & (status != Status.OK))
    timed.claim("limb", x == limb, gives)
    return timed.cover("given", gives & x.any())
