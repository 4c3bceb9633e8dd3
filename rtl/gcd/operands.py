"""Keeping a request, and checking that it holds operands that the core takes."""

from collections.abc import Callable, Mapping

from amaranth.hdl import Cat, Const, Module, Mux, Value
from amaranth.lib import data

from ...model import Design
from ..lib.logic import at_most, latched, pieces, wire

_GROUP_LOG = 4


def hold_request(m: Module, fields: Mapping[str, Value], idle: Value) -> dict[str, Value]:
    """Registers that keep a request's ``fields`` for the whole job, which begins with ``idle``."""
    return {name: latched(m, f"job_{name}", value, idle) for name, value in fields.items()}


def job_bits(design: Design, operand_bits: Value) -> Value:
    """The job's width: ``operand_bits``, or the core's width in place of 0 or of too much."""
    allowed = at_most(operand_bits, design.width)
    return Mux(allowed & operand_bits.any(), operand_bits, design.width)


def has_odd(design: Design, a: Value, b: Value) -> Value:
    """Whether ``design`` takes operands of these parities."""
    return b[0] if design.inverse_only else a[0] | b[0]


def is_malformed(design: Design, request: data.View) -> Value:
    """Whether the parities or ``operand_bits`` of ``request`` are enough to refuse it."""
    return ~has_odd(design, request.a, request.b) | ~at_most(request.operand_bits, design.width)


def clear_from(
    m: Module, word: Value, bits: Value, hold: Callable[[Module, str, Value], Value] = wire
) -> Value:
    """A bit for each group of places in ``word``. All are high if it is below ``2**bits``.

    The mask is decoded in two halves, which pass through ``hold``: the groups that lie at or above
    the boundary, and the places above it in the group that it crosses.
    """
    groups = pieces(word, 1 << _GROUP_LOG)
    group, place = bits[_GROUP_LOG:], bits[:_GROUP_LOG]
    reached = hold(m, "reached", Cat(at_most(group, index) for index in range(len(groups))))
    above = hold(m, "above", Cat(at_most(place, index) for index in range(1 << _GROUP_LOG)))
    passed = Cat(Const(0, 1), reached)
    return Cat(
        ~Mux(passed[index], part.any(), reached[index] & (part & above[: len(part)]).any())
        for index, part in enumerate(groups)
    )
