"""What a design's statements assign to each wire, and under which conditions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from amaranth.hdl import Signal, Value
from amaranth.hdl._ast import Assign, Concat, Operator, Slice, Statement, Switch

from .expressions import FALSE, TRUE, Expression, bitwise, inverted
from .signals import Wire, Wires
from .values import ValueTranslator

#: Conditions, each with a value. The first that holds decides, and only the last can be constant.
Priority = list[tuple[Expression, Expression]]


@dataclass(frozen=True, eq=False)
class _Put:
    """The wire's places from ``low`` to below ``high`` take ``value``'s, from ``start`` up."""

    low: int
    high: int
    value: Value
    start: int


@dataclass(frozen=True, eq=False)
class _Branch:
    """A switch, with just one wire's assignments in each of its cases."""

    switch: Switch
    cases: list[list[Assignment]]


Assignment = _Put | _Branch


def by_wire(statements: Sequence[Statement], wires: Wires) -> dict[Wire, list[Assignment]]:
    """Each wire's own share of ``statements``, in order."""
    found: dict[Wire, list[Assignment]] = defaultdict(list)
    for statement in statements:
        if isinstance(statement, Assign):
            start = 0
            for wire, low, high in _targets(statement.lhs, 0, len(statement.lhs), wires):
                found[wire].append(_Put(low, high, statement.rhs, start))
                start += high - low
        elif isinstance(statement, Switch):
            cases = [by_wire(inner, wires) for _, inner, _ in statement.cases]
            for wire in dict.fromkeys(wire for case in cases for wire in case):
                found[wire].append(_Branch(statement, [case.get(wire, []) for case in cases]))
        else:
            raise NotImplementedError(f"the Verilog writer has no form for {statement!r:.200}")
    return found


def _targets(value: Value, low: int, high: int, wires: Wires) -> Iterator[tuple[Wire, int, int]]:
    """The wires in these places of a left-hand side, lowest first, each with its own places."""
    match value:
        case Signal():
            yield from wires.within(value, low, high)
        case Slice():
            yield from _targets(value.value, value.start + low, value.start + high, wires)
        case Concat():
            for part in value.parts:
                yield from _targets(part, max(low, 0), min(high, len(part)), wires)
                low, high = low - len(part), high - len(part)
        case Operator(operator="s" | "u"):
            yield from _targets(value.operands[0], low, high, wires)
        case _:
            raise NotImplementedError(f"the Verilog writer cannot assign to {value!r:.200}")


def edges(assignments: Sequence[Assignment]) -> set[int]:
    """The places at which one of ``assignments`` starts or ends."""
    found = set()
    for each in assignments:
        if isinstance(each, _Put):
            found |= {each.low, each.high}
        else:
            found.update(*map(edges, each.cases))
    return found


def priority(
    assignments: Sequence[Assignment], low: int, high: int, values: ValueTranslator
) -> Priority:
    """What a run of places with no edge inside it takes. A later assignment overrides."""
    found: Priority = []
    for each in reversed(assignments):
        if isinstance(each, _Branch):
            found += _branch(each, low, high, values)
        elif each.low <= low < each.high:
            start = each.start + low - each.low
            found.append((TRUE, values.bits(each.value, start, start + high - low)))
        if is_complete(found):
            break
    return found


def is_complete(choices: Priority) -> bool:
    """Whether one of the conditions always holds."""
    return bool(choices) and choices[-1][0] == TRUE


def _branch(branch: _Branch, low: int, high: int, values: ValueTranslator) -> Priority:
    listed = [patterns for patterns, _, _ in branch.switch.cases]
    every = [pattern for patterns in listed for pattern in patterns or ("-",)]
    are_disjoint = "-" not in "".join(every) and len(set(every)) == len(every)

    found: Priority = []
    reached = TRUE
    for patterns, case in zip(listed, branch.cases, strict=True):
        fits, inner = (
            values.matches(branch.switch.test, patterns),
            priority(case, low, high, values),
        )
        for condition, value in inner:
            if (line := bitwise("&", bitwise("&", reached, fits), condition)) != FALSE:
                found.append((line, value))
        if is_complete(found):
            break
        # A case that always assigns already hides the later ones.
        if not (are_disjoint or is_complete(inner)):
            reached = bitwise("&", reached, inverted(fits))
    return found
