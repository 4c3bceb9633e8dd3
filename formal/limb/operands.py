"""The rows multiply the lines that are read, and the finder gets the lowest limbs of their sums."""

from amaranth.hdl import Array, Cat, Mux, Value

from ...model import Design
from ...model.limb.schedule import ARRANGEMENTS, FETCHED, LIMB_BITS
from ...rtl.limb.formats import numbers_layout
from ..lib.harness import Harness
from .stages import MULTIPLIED
from .timed import TimedCore

# The x and y from which each number is made.
_SOURCES = {"f": "fg", "g": "fg", "d": "de", "e": "de"}


def operands(design: Design) -> Harness:
    """In a number's turn, its row has that line of x, y and m from the RAMs, and otherwise zeros.

    The finder is loaded once in each pass. For f and g it gets bits 16 to 31 of s0 + 2^16·s1, where
    s0 and s1 are the sums for their lowest two limbs. If there is only one, s1 is an idle turn's.
    """
    turns = ARRANGEMENTS[design.multipliers].turns
    timed = TimedCore(design, induction=turns + 3, with_rows=True)
    shape, time, core = timed.shape, timed.time, timed.core
    stored = numbers_layout(shape)(
        timed.ago(timed["number_ram.read_data"], MULTIPLIED - FETCHED + 1)
    )
    modulus, slot = timed.ago(timed["modulus_ram.read_data"], 2), time.at(MULTIPLIED)
    for row in timed.rows:
        for index, name in enumerate("xy"):
            line = Array(stored[_SOURCES[n][index]].as_unsigned() for n in row.numbers)[slot.turn]
            held = Cat(core[path] for path in row.limbs(name))
            timed.claim(f"{row.numbers}_{name}", held == Mux(slot.valid, line, 0))
        if row.has_modulus:
            held = Cat(core[path] for path in row.limbs("m"))
            wanted = Mux(time.at(row.modulus_stage).valid, modulus, 0)
            timed.claim(f"{row.numbers}_modulus", held == wanted)

    loads = time.since == shape.lowest_known
    timed.claim("loads_once", timed["loop.finder.load"] == loads)
    for name in "fg":
        timed.claim(f"lowest_{name}", timed[f"loop.finder.{name}"] == _lowest(timed, name), loads)
    return timed.cover("loaded", loads & timed["loop.finder.g"].any())


def _lowest(timed: TimedCore, number: str) -> Value:
    shape, (row,) = timed.shape, (row for row in timed.rows if number in row.numbers)
    age = shape.lowest_known - shape.summed - row.numbers.index(number)
    sums = [timed.core[path] for path in row.sums]
    second = timed.ago(sums[1], age) if shape.lanes > 1 else timed.ago(sums[0], age - shape.turns)
    return (timed.ago(sums[0], age) + (second << LIMB_BITS))[LIMB_BITS : 2 * LIMB_BITS]
