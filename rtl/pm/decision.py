"""Which branch an iteration takes, and the select lines that say so to the datapath."""

from dataclasses import dataclass

from amaranth.hdl import Cat, Module, Mux, Signal, Value, signed
from amaranth.lib import data

from ...model import Design
from ...model.pm import Source, branches
from ..logic import one_hot, wire


def max_shift(design: Design) -> int:
    """The most bits that one iteration divides out."""
    return max(design.even, design.odd).bit_length() - 1


def quotients(design: Design) -> list[tuple[Source, int]]:
    """Every source and shift that an iteration can write to a row."""
    return list(dict.fromkeys((b.source, b.shift) for b in branches(design.even, design.odd)))


def multiples(design: Design) -> list[int]:
    """Every k, but zero, that an iteration can take."""
    half = 1 << max_shift(design) - 1
    return [k for k in range(1 - half, half + 1) if k]


def decision_layout(design: Design) -> data.StructLayout:
    """A branch and its multiple k, in few bits. The source is a ± b, or one row left alone."""
    return data.StructLayout(
        {
            "use_a": 1,
            "use_b": 1,
            "subtract": 1,
            "shift": range(max_shift(design) + 1),
            "into_b": 1,
            "k": signed(max_shift(design) + 1),
        }
    )


def selects_layout(design: Design) -> data.StructLayout:
    """A decision spelled out in lines that each steer a whole word.

    ``quotient`` and ``multiple`` are one-hot, in the order of the functions of those names.
    ``shift`` is one-hot from 1. With neither ``write_a`` nor ``write_b`` the rows hold still.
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
    """All that a decision depends on: the state's lowest bits in binary, and the sign of δ.

    ``u`` and ``y`` are the coefficients that move by multiples of the odd ``modulus``.
    """

    a: Value
    b: Value
    u: Value
    y: Value
    modulus: Value
    delta_negative: Value


def takes(decision: data.View, source: Source) -> Value:
    """Whether ``decision`` has this source."""
    match source:
        case Source.A:
            return ~decision.use_b
        case Source.B:
            return ~decision.use_a
        case Source.SUM:
            return decision.use_a & decision.use_b & ~decision.subtract
        case Source.DIFFERENCE:
            return decision.subtract


def combine(decision: data.View, first: Value, second: Value) -> Value:
    """The decision's source, of an entry of row a and the one below it, at their own width."""
    return one_hot(
        (takes(decision, source), source.of(first, second)[: len(first)]) for source in Source
    )


def decide(m: Module, design: Design, low: LowBits) -> data.View:
    """``choose`` and ``multiple`` of the model, in gates. They read ``max_shift`` low bits."""
    bits = max_shift(design)
    a, b = low.a[:bits], low.b[:bits]
    decision = Signal(decision_layout(design), name="decided")
    # Separate wires, so that no field of `decision` seems to depend on another.
    source = _Route(
        use_a=wire(m, "use_a", ~a[0] | b[0]),
        use_b=wire(m, "use_b", a[0]),
        subtract=wire(m, "subtract", a[0] & b[0] & (a[1] == b[1] if design.odd > 2 else 1), 1),
    )
    return decision
