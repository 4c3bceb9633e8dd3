"""Which branch an iteration takes, and the select lines that say so to the datapath."""

from dataclasses import dataclass

from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data

from ...model import Design
from ...model.pm import Source, branches
from ..lib.logic import one_hot, wire


def max_shift(design: Design) -> int:
    """The most bits that one iteration divides out."""
    return max(design.even, design.odd).bit_length() - 1


def quotients(design: Design) -> list[tuple[Source, int]]:
    """Every source and shift that an iteration can write to a row."""
    return list(dict.fromkeys((b.source, b.shift) for b in branches(design.even, design.odd)))


def multiples(design: Design) -> list[int]:
    """Every k, but zero, that an iteration can take."""
    half = 1 << (max_shift(design) - 1)
    return [k for k in range(1 - half, half + 1) if k]


def decision_layout(design: Design) -> data.StructLayout:
    """A branch of the model and its multiple k. Unless ``active``, nothing moves.

    ``multiple`` is one-hot in the order of :func:`multiples`, with no line for zero.
    """
    return data.StructLayout(
        {
            "active": 1,
            "use_a": 1,
            "use_b": 1,
            "subtract": 1,
            "shift": range(max_shift(design) + 1),
            "into_b": 1,
            "multiple": len(multiples(design)),
        }
    )


def selects_layout(design: Design) -> data.StructLayout:
    """A decision spelled out in lines that each steer a whole word.

    ``quotient`` is one-hot in the order of :func:`quotients`, and ``shift`` is one-hot from 1.
    """
    if design.late_selects:
        route = {"quotient": len(quotients(design))}
    else:
        route = {"use_a": 1, "use_b": 1, "subtract": 1, "shift": max_shift(design)}
    return data.StructLayout(
        {**route, "multiple": len(multiples(design)), "write_a": 1, "write_b": 1}
    )


@dataclass(frozen=True)
class LowBits:
    """All that a decision depends on: ``max_shift`` low bits in binary, and the sign of δ.

    ``u`` and ``y`` are coefficients that move by multiples of the odd ``modulus``.
    """

    a: Value
    b: Value
    u: Value
    y: Value
    modulus: Value
    delta_negative: Value


def decide(m: Module, design: Design, low: LowBits, active: Value) -> data.View:
    """``choose`` and ``multiple`` of the model, in gates."""
    shifts = range(1, max_shift(design) + 1)
    both_odd = wire(m, "both_odd", low.a[0] & low.b[0])
    subtract = wire(m, "subtract", both_odd & (low.a[1] == low.b[1] if design.odd > 2 else 1))
    chosen = {
        Source.A: ~low.a[0],
        Source.B: low.a[0] & ~low.b[0],
        Source.SUM: both_odd & ~subtract,
        Source.DIFFERENCE: subtract,
    }

    def source(name: str, first: Value, second: Value) -> Value:
        options = ((line, kind.of(first, second)[: len(first)]) for kind, line in chosen.items())
        return wire(m, name, one_hot(options))

    # The factor's own bit stops the count of trailing zeros.
    value = source("value", low.a, low.b) | Mux(both_odd, design.odd, design.even)
    shift_is = {s: wire(m, f"shift_is_{s}", value[s] & ~value[1:s].any()) for s in shifts}

    # Modulo 8 or less, an odd number is its own inverse.
    ratio = wire(m, "ratio", source("coefficient", low.u, low.y) * low.modulus, len(shifts))

    def is_multiple(k: int) -> Value:
        reaching = (s for s in shifts if -(1 << s) < 2 * k <= 1 << s)
        return one_hot((shift_is[s], ratio[:s] == k % (1 << s)) for s in reaching)

    decision = Signal(decision_layout(design), name="decided")
    m.d.comb += [
        decision.active.eq(active),
        decision.use_a.eq(~chosen[Source.B]),
        decision.use_b.eq(~chosen[Source.A]),
        decision.subtract.eq(subtract),
        decision.shift.eq(one_hot((shift_is[s], Const(s)) for s in shifts)),
        decision.into_b.eq(chosen[Source.B] | (both_odd & low.delta_negative)),
        decision.multiple.eq(Cat(is_multiple(k) for k in multiples(design))),
    ]
    return decision


def takes(decision: data.View, source: Source, shift: int) -> Value:
    """Whether ``decision`` divides this source by ``2**shift``."""
    has_source = {
        Source.A: ~decision.use_b,
        Source.B: ~decision.use_a,
        Source.SUM: decision.use_a & decision.use_b & ~decision.subtract,
        Source.DIFFERENCE: decision.subtract,
    }
    return has_source[source] & (decision.shift == shift)


def spell_out(m: Module, name: str, design: Design, decision: data.View) -> data.View:
    """The select lines for ``decision``."""
    selects = Signal(selects_layout(design), name=name)
    m.d.comb += [
        selects.multiple.eq(decision.multiple),
        selects.write_a.eq(decision.active & ~decision.into_b),
        selects.write_b.eq(decision.active & decision.into_b),
    ]
    if design.late_selects:
        m.d.comb += selects.quotient.eq(Cat(takes(decision, *kind) for kind in quotients(design)))
    else:
        m.d.comb += [
            selects.use_a.eq(decision.use_a),
            selects.use_b.eq(decision.use_b),
            selects.subtract.eq(decision.subtract),
            selects.shift.eq(Cat(decision.shift == s + 1 for s in range(max_shift(design)))),
        ]
    return selects
