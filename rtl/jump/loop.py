# amaranth: UnusedElaboratable=no
"""The loop: the column (f, g), and a cycle behind it the columns of coefficients."""

from amaranth.hdl import Cat, Const, Module, Mux, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...model import Design
from ..lib.logic import delayed
from .borrow_save import BorrowSaveFormat
from .chooser import Chooser
from .column import JumpColumn
from .multiples import MultipleFinder
from .ratio import early_places

# The sign of the operand's multiple that each column takes.
_SIGNS = {"fg": 0, "de": 1, "mn": -1}


def formats(design: Design) -> dict[str, BorrowSaveFormat]:
    """The format of each column that the core keeps, under the model's two letters for it.

    For w-bit operands, |f| and |g| stay below 2^w, and the coefficients' magnitudes below 2^(w+1).
    """
    # The look-ahead's bits must have no borrow.
    width = max(design.width, design.steps + early_places(design.steps) + 1)
    values, coefficients = (
        BorrowSaveFormat(width + extra, design.carry_spacing, 2 * design.steps) for extra in (2, 3)
    )
    found = {"fg": values, "de": coefficients}
    return found if design.inverse_only else found | {"mn": coefficients}


class JumpLoop(wiring.Component):
    """Applies a jump of several divsteps to the rows (f, d, m) and (g, e, n) in each cycle.

    The cycle after ``load`` gives f and g their first state. The coefficients feed nothing back,
    so they follow one cycle later. Each output is a two's complement word, less a saved borrow
    where each digit but the first begins.

    It has no brake: once g is zero, every jump leaves the values in row f as they are.

    Ports:
        load: Reads ``new_a`` and ``new_b``. Every register must be as a wipe leaves it.
        add: Adds (b, −a) to (d, m) in the next cycle, once g is zero.
        subtract: Subtracts them instead.
        rest: Keeps every bit of row f from the next cycle on, once g is zero. Row g dies away.
        store: Puts ``stored`` in the word of f, where it stays while the loop rests.
        stored: The result of a core with a built-in modulus.
        new_a, new_b: The operand, in the cycle with ``load``.
        a: The job's first operand, from the cycle after ``load``. Only m and n need it.
        b: The job's second operand, from the cycle after ``load``.
        scale: What multiplies the job's coefficients, from the cycle after ``load``.
        f: The odd value, which ends as ±gcd.
        g: The other value, which ends as zero.
        d, e: The row's coefficient of a.
        m, n: The row's coefficient of b.

    Attributes:
        columns: Each column that it keeps, under the model's two letters for it.
    """

    def __init__(self, design: Design) -> None:
        self.design = design
        self.columns = {
            letters: JumpColumn(design, number, _SIGNS[letters])
            for letters, number in formats(design).items()
        }
        members = {name: In(1) for name in ("load", "add", "subtract", "rest")}
        if design.built_in_modulus:
            members |= {"store": In(1), "stored": In(design.width)}
        members |= {name: In(design.width) for name in ("new_a", "new_b", "a", "b", "scale")}
        for letters, number in formats(design).items():
            members[letters[0]] = Out(number.layout())
            members[letters[1]] = Out(number.layout(design.steps))
        super().__init__(members)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        columns = dict(self.columns)
        for letters, column in columns.items():
            m.submodules[letters] = column
            m.d.comb += column.rest.eq(self.rest)
            for letter, entry in zip(letters, (column.first, column.second), strict=True):
                m.d.comb += getattr(self, letter).eq(entry)

        fg = columns.pop("fg")
        m.submodules.chooser = chooser = Chooser(self.design)
        f, g = self._odd_first(self.new_b, self.new_b, self.new_a)
        m.d.comb += [
            fg.load.eq(self.load),
            fg.start_first.eq(Cat(1, f[1:])),
            fg.start_second.eq(g),
            fg.next_jump.eq(chooser.next_jump),
            chooser.load.eq(self.load),
            chooser.rest.eq(self.rest),
            chooser.f.eq(fg.low_first),
            chooser.g.eq(fg.low_second),
            chooser.early_f.eq(fg.early_first),
            chooser.early_g.eq(fg.early_second),
        ]
        if self.design.built_in_modulus:
            m.d.comb += [fg.store.eq(self.store), fg.stored.eq(self.stored)]
        self._follow(m, chooser.jump, columns)
        return m

    def _follow(self, m: Module, jump: Value, columns: dict[str, JumpColumn]) -> None:
        """Takes the coefficients through the same jumps, one cycle later."""
        steps, zero = self.design.steps, Const(0, self.design.width)
        load = delayed(m, "late_load", self.load)
        m.submodules.multiple_finder = multiple_finder = MultipleFinder(self.design)
        starts = {"de": (zero, self.scale), "mn": (self.scale, zero)}
        for letters, column in columns.items():
            first, second = self._odd_first(self.b, *starts[letters])
            m.d.comb += [
                column.load.eq(load),
                column.start_first.eq(first),
                column.start_second.eq(second),
                column.next_jump.eq(jump),
                column.next_multiples.eq(multiple_finder.multiples),
            ]
            if not self.design.built_in_modulus:
                m.d.comb += column.operand.eq(self.b if letters == "de" else self.a)

        # The multiples come from the column that moves by an odd operand: by b, or else by −a.
        de = columns["de"]
        lows = Cat(de.low_first, de.low_second, self.b[:steps])
        if mn := columns.get("mn"):
            lows = Mux(self.b[0], lows, Cat(mn.low_first, mn.low_second, ~self.a[:steps]))
        m.d.comb += [
            Cat(multiple_finder.first, multiple_finder.second, multiple_finder.operand).eq(lows),
            multiple_finder.rest.eq(self.rest),
            multiple_finder.add.eq(self.add),
            multiple_finder.subtract.eq(self.subtract),
            multiple_finder.jump.eq(jump),
        ]

    def _odd_first(self, b: Value, for_b: Value, for_a: Value) -> tuple[Value, Value]:
        """A column's entries in rows f and g, given those in the rows of the two operands."""
        if self.design.inverse_only:
            return for_b, for_a
        return Mux(b[0], for_b, for_a), Mux(b[0], for_a, for_b)
