"""Finding a pass's matrix, from the lowest limbs of f and g."""

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from ...model.limb.schedule import LIMB_BITS, STEPS_PER_CYCLE
from ..lib.logic import add, all_equal, delayed_by, wire
from .formats import MATRIX

_ONE = 1 << LIMB_BITS


class MatrixFinder(wiring.Component):
    """Takes 16 half-delta divsteps, two in each cycle, and keeps η = δ − 1/2 from pass to pass.

    Each of the two steps is one row of adders. The second's choices come straight from registers,
    so they are ready as soon as the first's sums are.

    Ports:
        load: Takes ``f`` and ``g``, and starts.
        f, g: The lowest limbs. f must be odd.
        matrix: From the ninth cycle after a load until the next load, the matrix of those steps.
            Before the first load it is 2^16 times the identity, which changes no number.
    """

    def __init__(self, width: int) -> None:
        self._width = width
        super().__init__(
            {
                "load": In(1),
                "f": In(LIMB_BITS),
                "g": In(LIMB_BITS),
                "matrix": Out(MATRIX, init={"u": _ONE, "r": _ONE}),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        f, g = Signal(LIMB_BITS, name="low_f"), Signal(LIMB_BITS, name="low_g")
        # Until g is zero |η| is below the width, and after that no step depends on it.
        eta = Signal(range(-self._width - 1, self._width + 1))
        # Only from [−4, 3] do two steps lead to 0 or −1, and then three bits tell which.
        was_near_zero = Signal(init=1)
        stepping = Signal()

        is_odd, subtracts = g[0], wire(m, "subtracts", ~eta[-1])
        swaps = wire(m, "swaps", is_odd & subtracts)
        is_zero, is_minus_one = (was_near_zero & (eta[:3] == low) for low in (0b000, 0b111))
        is_odd_next = wire(m, "is_odd_next", g[1] ^ (is_odd & ~(f[1] ^ subtracts)))
        subtracts_next = wire(m, "subtracts_next", Mux(swaps, is_zero, subtracts | is_minus_one))
        swaps_next = wire(m, "swaps_next", is_odd_next & subtracts_next)

        halfway = _step(m, "first", f, g, self.matrix, is_odd, subtracts)
        new_f, new_g, matrix = _step(m, "second", *halfway, is_odd_next, subtracts_next)
        with m.If(stepping):
            flipped = eta ^ (swaps ^ swaps_next).replicate(len(eta))
            m.d.sync += [
                f.eq(new_f),
                g.eq(new_g),
                self.matrix.eq(matrix),
                eta.eq(flipped + Cat(0, ~swaps_next)),
                was_near_zero.eq(all_equal(eta[2:])),
            ]
        with m.If(delayed_by(m, "loaded", self.load, LIMB_BITS // STEPS_PER_CYCLE)):
            m.d.sync += stepping.eq(0)
        with m.If(self.load):
            identity = MATRIX.const({"u": 1, "r": 1})
            m.d.sync += [stepping.eq(1), f.eq(self.f | 1), g.eq(self.g), self.matrix.eq(identity)]
        return m


def _step(
    m: Module, name: str, f: Value, g: Value, old: data.View, is_odd: Value, subtracts: Value
) -> tuple[Value, Value, data.View]:
    """One divstep. An odd g gains f or, if it ``subtracts``, loses it and takes its place."""
    swaps = is_odd & subtracts

    def term(upper: Value) -> Value:
        return Mux(is_odd, upper.as_unsigned() ^ subtracts.replicate(len(upper)), 0)

    new = Signal(MATRIX, name=name)
    for upper, lower in ("uq", "vr"):
        m.d.comb += [
            new[upper].eq(Mux(swaps, old[lower], old[upper]) << 1),
            new[lower].eq(add(old[lower], term(old[upper]), swaps)),
        ]
    # With f and g both odd, their lowest places give the same carry to a sum and a difference.
    half = wire(m, f"{name}_g", add(g[1:], term(f[1:]), is_odd), len(g) - 1)
    return wire(m, f"{name}_f", Mux(swaps, g, f), len(half)), half, new
