"""A pipeline that shifts terms, adds them up, and gives each sum with its length."""

from collections.abc import Sequence

from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value, signed
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from ..lib.logic import add, delayed, pieces, wire

_SEGMENT_BITS = 32


def control_layout(width: int, targets: int) -> data.StructLayout:
    """What to do with a term: ``±⌊term·2^(width − down)⌋`` joins the sum for ``target``."""
    flags = dict.fromkeys(("negate", "first", "last"), 1)
    return data.StructLayout({"down": range(2 * width + 1), **flags, "target": range(targets)})


class Accumulator(wiring.Component):
    """Shifts terms and adds them up, modulo ``2**width``. It takes a term in any cycle.

    Ports:
        term: A term of a sum.
        term.valid: High in each cycle that brings a term.
        term.ready, total.ready: Always high.
        term.value: The number to shift and add, signed.
        term.control.down: The term counts as ⌊value·2^(width − down)⌋.
        term.control.negate: High to subtract it.
        term.control.first: Marks a sum's first term, which starts from zero.
        term.control.last: Marks a sum's last term.
        term.control.target: Which number the sum is for.
        total: A finished sum.
        total.valid: High for one cycle, ``LATENCY`` = 4 edges after a last term.
        total.value: The sum, signed.
        total.length: The bits below its sign.
        total.target: The target that came with its last term.
    """

    LATENCY = 4

    def __init__(self, width: int, targets: int) -> None:
        self.width = width
        term = {"value": signed(width), "control": control_layout(width, targets)}
        total = {"value": signed(width), "length": range(width), "target": range(targets)}
        super().__init__(
            {
                "term": In(stream.Signature(data.StructLayout(term), always_ready=True)),
                "total": Out(stream.Signature(data.StructLayout(total), always_ready=True)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        valid = Signal(self.LATENCY)
        m.d.sync += valid.eq(Cat(self.term.valid, valid))
        controls = [self.term.payload.control]
        for stage in range(self.LATENCY):
            held = delayed(m, f"control{stage}", controls[-1].as_value())
            controls.append(controls[0].shape()(held))
        _, shifting, adding, _, done = controls

        term = delayed(m, "held_term", self.term.payload.value)
        shifted = delayed(m, "shifted", self._shift(m, term, shifting.down))
        word, carries = self._accumulate(m, shifted, adding, valid[1])
        total = delayed(m, "settled", _settle(m, word, carries))
        m.d.comb += [
            self.total.valid.eq(valid[-1] & done.last),
            self.total.payload.value.eq(total),
            self.total.payload.length.eq(_length(m, total)),
            self.total.payload.target.eq(done.target),
        ]
        return m

    def _shift(self, m: Module, term: Value, down: Value) -> Value:
        """The longest moves come first, so that each stage is narrower than the last."""
        word = term.shift_left(self.width)
        for bit in reversed(range(len(down))):
            kept = min(len(word), self.width + (1 << bit) - 1)
            moved = wire(m, f"moved{bit}", word.shift_right(1 << bit), kept)
            word = wire(m, f"down{bit}", Mux(down[bit], moved, word[:kept])).as_signed()
        return word.as_unsigned()

    def _accumulate(
        self, m: Module, term: Value, control: data.View, valid: Value
    ) -> tuple[Value, Value]:
        """The running sum: a word, and a saved carry out of each of its segments but the last."""
        word = Signal(self.width, name="word", reset_less=True)
        carries = Signal(len(pieces(word, _SEGMENT_BITS)) - 1, name="carries", reset_less=True)
        kept = wire(m, "kept", Mux(control.first, 0, word))
        into = wire(m, "into", Cat(control.negate, Mux(control.first, 0, carries)))
        addend = wire(m, "addend", Mux(control.negate, ~term, term))
        segments = zip(pieces(kept, _SEGMENT_BITS), pieces(addend, _SEGMENT_BITS), strict=True)
        sums = [wire(m, f"sum{i}", add(a, b, into[i])) for i, (a, b) in enumerate(segments)]
        with m.If(valid):
            m.d.sync += word.eq(Cat(total[:-1] for total in sums))
            m.d.sync += carries.eq(Cat(total[-1] for total in sums))
        return word, carries


def _settle(m: Module, word: Value, carries: Value) -> Value:
    """The running sum in plain binary. Each segment gains 0, 1 or 2, so no full adder is needed."""
    segments = list(zip(pieces(word, _SEGMENT_BITS), Cat(Const(0, 1), carries), strict=True))
    full = wire(m, "full", Cat(part[1:].all() for part, _ in segments))
    generates = wire(m, "generates", full & Cat(part[0] & saved for part, saved in segments))
    propagates = wire(m, "propagates", full & Cat(part[0] ^ saved for part, saved in segments))
    into = wire(m, "across", (generates + (generates | propagates)) ^ propagates)

    settled = []
    for index, (part, saved) in enumerate(segments):
        lowest = wire(m, f"lowest{index}", add(part[0], saved, into[index]))
        settled.append(lowest[0])
        if len(upper := part[1:]):
            settled.append(Mux(lowest[1], (upper + 1)[: len(upper)], upper))
    return Cat(settled)


def _length(m: Module, number: Value) -> Value:
    """The highest place that differs from the one below it, or 0 if there is none."""
    edges = wire(m, "edges", number ^ Cat(~number[0], number[:-1]))
    segments = pieces(edges, _SEGMENT_BITS)
    used = wire(m, "used", Cat(part.any() for part in segments))
    top = wire(m, "top_segment", _highest(used, segments), _SEGMENT_BITS)
    place = _highest(top, [Const(i, range(_SEGMENT_BITS)) for i in range(_SEGMENT_BITS)])
    return Cat(place, _highest(used, [Const(i) for i in range(len(segments))]))


def _highest(flags: Value, choices: Sequence[Value]) -> Value:
    """The last of ``choices`` whose flag is high, from a balanced tree."""
    if len(choices) == 1:
        return choices[0]
    half = len(choices) // 2
    low, high = _highest(flags[:half], choices[:half]), _highest(flags[half:], choices[half:])
    return Mux(flags[half:].any(), high, low)
