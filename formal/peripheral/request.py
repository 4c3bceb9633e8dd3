"""The request that a peripheral owes its engine."""

from collections.abc import Mapping

from amaranth.hdl import Cat, Mux, Value

from ...model import Design
from ...rtl.gcd.engine import GcdEngine
from .device import field_of


def expected_request(
    design: Design, numbers: Mapping[str, Value], config: Value, iterations: Value
) -> dict[str, Value]:
    """Its fields, for these windows and CONFIG. Too wide a job has even operands, to be flagged.

    That is unless the modulus is built in, when the peripheral itself flags it.
    """
    width, bits = design.width, field_of(config, "config", "operand_bits")
    fits = (bits <= width) & Cat(number < 1 << width for number in numbers.values()).all()
    evened = () if design.modulus else ("a", "b")
    fields = {
        **{name: number[:width] for name, number in numbers.items()},
        **{name: Cat(numbers[name][0] & fits, numbers[name][1:width]) for name in evened},
        "operand_bits": Mux(bits <= width, bits, 0),
        "constant_time": ~field_of(config, "config", "variable_time"),
        "montgomery": field_of(config, "config", "montgomery"),
        "iterations": iterations,
    }
    return {name: fields[name] for name, _ in GcdEngine.request_layout(design)}
