"""What a circuit is made of, counted in the expressions that become its Verilog."""

from collections import Counter

from amaranth.hdl import Fragment

from ...rtl.writer.drivers import Clocked, Drivers
from ...rtl.writer.expressions import (
    CHOICE,
    JOIN,
    REPEAT,
    TRUE,
    Compound,
    Constant,
    Expression,
    nodes,
)
from ...rtl.writer.signals import Memory, Unit, Wire
from ...rtl.writer.top import TopLevel
from .constants import ConstantFinder


def census(level: TopLevel) -> Counter[str]:
    """The bits of each kind of part that can reach an output. It elaborates ``level``.

    The kinds are ``flip_flop``, ``ram``, ``gate``, ``adder``, ``table``, and ``product`` for one
    bit times another. Other logic grows with those, and tells no more about the area.
    """
    circuit = Fragment.get(level.elaborate(), None).prepare(level.signals).fragment
    drivers = Drivers(Unit.of("top", circuit), level.signals).found
    constants = ConstantFinder(drivers)
    parts = Counter[str]()
    for driven, driver in drivers.items():
        if isinstance(driver, Clocked):
            parts.update(_storage(driven, driver, constants))
        for expression in driver.expressions():
            for node in nodes(expression):
                if isinstance(node, Compound):
                    parts.update(_logic(node, constants))
    return parts


def _storage(driven: Wire | Memory, driver: Clocked, constants: ConstantFinder) -> dict[str, int]:
    """A register has a gate for each value that it takes only sometimes."""
    if isinstance(driven, Memory):
        return {"ram": driven.instance._data.depth * driver.targets[0][0].width}
    choices = (choice for _, choices in driver.targets for choice in choices)
    loads = sum(constants.varying(value) for condition, value in choices if condition != TRUE)
    return {"flip_flop": driven.width, "gate": loads}


def _logic(node: Compound, constants: ConstantFinder) -> dict[str, int]:
    """A table is a tree of choices, and only its leaves count: synthesis shares most of it."""
    if node.operator == CHOICE:
        arms = [arm for arm in node.operands[1:] if not isinstance(arm, Constant)]
        if len(arms) == 1:
            return {"gate": constants.varying(*arms)}
        return {} if arms else {"table": node.width}
    if node.operator in ("&", "|"):
        return {"gate": constants.varying(*node.operands)}
    if node.operator in ("+", "-"):
        return {"adder": node.width}
    if node.operator == "*":
        return {"product": _own_bits(node.operands[0]) * _own_bits(node.operands[1])}
    return {}


def _own_bits(factor: Expression) -> int:
    """Those that it had before it was extended to the product's width."""
    match factor:
        case Constant(value=value):
            return value.bit_count()
        case Compound(operator=operator, operands=parts) if operator in (JOIN, REPEAT):
            return sum(map(_own_bits, parts))
    return factor.width
