"""From the totals of a number's lines to the lines that are written."""

from amaranth.hdl import Cat, Mux, Signal, Value

from ...model import Design
from ...model.limb.schedule import ARRANGEMENTS, FETCHED, LIMB_BITS
from ...rtl.lib.logic import wire
from ...rtl.limb.formats import numbers_layout
from ..lib.harness import Harness
from .stages import RowPaths, rows
from .timed import TimedCore, implies

# What the bounds need of a last line, beyond its limb. The hardware must keep as many.
_SPARE_BITS = 2


def carries(design: Design) -> Harness:
    """The loop gives zeros until pass 0. It then adds up each number's totals, and drops a limb.

    For lines of L bits, let t(0) be the first total, and t(i) = total(i) + ⌊t(i − 1)/2^L⌋. Line i
    is bits 16 to L − 1 of t(i), and then the lowest limb of t(i + 1). The last line is bits 16 to
    L + 17 of its own t. That holds for as long as the job's totals are as they must be: those of
    first lines divisible by 2^16, and all but those of last lines within ``total_limit``.
    """
    shape = ARRANGEMENTS[design.multipliers]
    waits = shape.written - min(row.total_stage for row in rows(shape))
    timed = TimedCore(design, induction=waits + 1, with_rows=True)
    jobs, time = timed.jobs, timed.time
    numbers = timed.core.struct("engine.loop.numbers", numbers_layout(shape))
    is_spoilt, faults = Signal(name="is_spoilt"), []
    for row in timed.rows:
        slot, total = time.at(row.total_stage), timed.core[row.total].as_signed()
        timed.jobs.assume(**{f"{row.numbers}_idles": implies(~slot.valid, total == 0)})
        is_large = (total > row.total_limit) | (total < -row.total_limit)
        faults += [slot.first & total[:LIMB_BITS].any(), slot.valid & ~slot.last & is_large]
        for stage in range(FETCHED + 1, row.total_stage + 1):
            held = timed.core[f"{row.path}.continuing_{stage - FETCHED}"]
            continues = time.at(stage).valid & ~time.at(stage).first
            timed.lemma(f"{row.numbers}_continuing_{stage}", held == continues)
        timed.lemma(f"{row.numbers}_rests", timed.core[f"{row.path}.running"] == 0, time.since < 0)
        for turn, name in enumerate(row.numbers):
            is_right = numbers[name].as_unsigned() == _line(timed, row, turn, ~is_spoilt)
            timed.claim(
                f"{name}_is_written", is_right, time.at(shape.written).has_turn(0) & ~is_spoilt
            )
    jobs.keep(is_spoilt, is_spoilt | Cat(faults).any())

    timed.claim("quiet", numbers.as_value() == 0, time.since < 0)
    return timed.cover("negative", time.at(shape.written).last & ~is_spoilt & (numbers.e < 0))


def _line(timed: TimedCore, row: RowPaths, turn: int, is_sound: Value) -> Value:
    """What the number that has this ``turn`` must be given, in the stage ``written``."""
    shape, time, name = timed.shape, timed.time, row.numbers[turn]
    bits, total = LIMB_BITS * shape.lanes, timed.core[row.total].as_signed()
    slot, partial = time.at(row.total_stage), Signal(total.shape(), name=f"partial_{name}")
    exact = wire(timed.h.m, f"exact_{name}", total + Mux(slot.first, 0, partial.shift_right(bits)))
    timed.jobs.keep(partial, exact, slot.has_turn(turn))
    added = time.at(row.total_stage + 1)
    is_added = added.has_turn(turn) & is_sound
    timed.claim(f"{name}_fits", partial == timed.ago(exact, 1), is_added & ~added.last)
    running = timed.core[f"{row.path}.running"]
    is_same = (running[LIMB_BITS:] == partial[LIMB_BITS:]) & (
        added.first | (running[:LIMB_BITS] == partial[:LIMB_BITS])
    )
    timed.lemma(f"{name}_running", is_same, is_added)

    following = timed.ago(partial, shape.written - row.total_stage - turn - 1 - shape.turns)
    own = timed.ago(following, shape.turns)
    top = Mux(
        time.at(shape.written).last, own[bits:][: LIMB_BITS + _SPARE_BITS], following[:LIMB_BITS]
    )
    return Cat(own[LIMB_BITS:bits], top)
