"""What the contract makes of a request's fields, as circuits."""

from collections.abc import Mapping

from amaranth.hdl import Mux, Value

from ...model import Design


def job_bits(design: Design, request: Mapping[str, Value]) -> Value:
    """The width that sets the job's count: the core's own, in place of 0 or of too much."""
    asked = request["operand_bits"]
    return Mux((asked == 0) | (asked > design.width), design.width, asked)


def fits(design: Design, request: Mapping[str, Value]) -> Value:
    """Whether the operands, and the scale if there is one, are within their limits."""
    a, b, bits = (request[name] for name in ("a", "b", "operand_bits"))
    within = (bits == 0) | ((bits <= design.width) & ((a | b) >> bits == 0))
    if design.with_scale:
        within &= (request["scale"] <= b) | (request["scale"] == 1)
    return within


def is_taken(design: Design, request: Mapping[str, Value]) -> Value:
    """:func:`xgcd.model.contract.is_taken` as a circuit."""
    a, b = request["a"], request["b"]
    return fits(design, request) & (b[0] if design.inverse_only else a[0] | b[0])
