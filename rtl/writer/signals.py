"""A design's modules, and its signals cut into one wire for each field."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from amaranth.hdl import Format, Fragment, MemoryInstance, Signal, Value
from amaranth.hdl._ir import RequirePosedge
from amaranth.lib.wiring import Component

from ..lib.logic import COMMENT
from . import docstrings


@dataclass(eq=False)
class Unit:
    """One instance in the hierarchy. Each becomes a module of its own."""

    name: str
    fragment: Fragment
    parent: Unit | None = None
    children: list[Unit] = field(default_factory=list)
    memories: list[Memory] = field(default_factory=list)

    @classmethod
    def of(cls, name: str, fragment: Fragment, parent: Unit | None = None) -> Unit:
        """The unit for ``fragment``, with all those below it."""
        unit = cls(name, fragment, parent)
        for index, (inner, given, _) in enumerate(fragment.subfragments):
            if isinstance(inner, MemoryInstance):
                unit.memories.append(Memory(given or f"memory{index}", inner, unit))
            elif type(inner) is Fragment:
                unit.children.append(cls.of(given or f"unit{index}", inner, unit))
            elif not isinstance(inner, RequirePosedge):
                raise NotImplementedError(f"{given} is a primitive, which the Verilog cannot hold")
        return unit

    @property
    def lineage(self) -> list[Unit]:
        """The units from the top down to this one."""
        return [*(self.parent.lineage if self.parent else ()), self]

    def walk(self) -> Iterator[Unit]:
        """This unit, and then all those below it."""
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(eq=False)
class Memory:
    """A RAM or, if nothing writes to it, a constant table."""

    name: str
    instance: MemoryInstance
    unit: Unit

    @property
    def is_table(self) -> bool:
        """Whether it has no write port."""
        return not self.instance._write_ports


@dataclass(eq=False)
class Wire:
    """A signal or one field of it. One with no ``signal`` holds a result that the source nests.

    Attributes:
        name: What its home calls it.
        low: The place of its lowest bit in the signal.
        labels: The names of its values, if it is an enumeration or a machine's state.
        home: The unit that has it among its ports, or else the one that drives it.
    """

    name: str
    width: int
    signal: Signal | None = None
    low: int = 0
    comment: str = ""
    labels: dict[int, str] = field(default_factory=dict)
    home: Unit | None = None

    @property
    def initial(self) -> int:
        """Its value after a reset, or while nothing is assigned to it."""
        return (self.signal.init >> self.low) % (1 << self.width) if self.signal is not None else 0

    @property
    def attributes(self) -> dict[str, Any]:
        """What the source tells synthesis about it."""
        given = {} if self.signal is None else self.signal.attrs
        return {name: value for name, value in given.items() if not name.startswith(COMMENT)}


class Wires:
    """The wires of each signal in the hierarchy below ``top``, the lowest first."""

    def __init__(self, top: Unit) -> None:
        self._found: dict[int, list[Wire]] = {}
        for unit in top.walk():
            for component in unit.fragment.origins or ():
                if isinstance(component, Component):
                    self._claim_ports(component, unit)

    def __getitem__(self, signal: Signal) -> list[Wire]:
        if signal.duid not in self._found:
            self._found[signal.duid] = list(_cut(signal, signal.name.split("__"), None))
        return self._found[signal.duid]

    def within(self, signal: Signal, low: int, high: int) -> Iterator[tuple[Wire, int, int]]:
        """The wires in a signal's places from ``low`` to below ``high``, each with its own."""
        for wire in self[signal]:
            start, stop = max(low - wire.low, 0), min(high - wire.low, wire.width)
            if start < stop:
                yield wire, start, stop

    def _claim_ports(self, component: Component, unit: Unit) -> None:
        for path, _, value in component.signature.flatten(component):
            if isinstance(signal := Value.cast(value), Signal):
                self._found[signal.duid] = list(_cut(signal, [*map(str, path)], component))
                for wire in self._found[signal.duid]:
                    wire.home = unit


def _cut(signal: Signal, path: list[str], owner: Component | None) -> Iterator[Wire]:
    for fields, low, width, form in _fields(signal._format, 0, len(signal)):
        words = [*path[:-1], *fields] if fields and path[-1] == "payload" else [*path, *fields]
        comment = signal.attrs.get(".".join([COMMENT, *fields])) or signal.attrs.get(COMMENT)
        comment = comment or (docstrings.port_comment(owner, words) if owner else "")
        yield Wire("_".join(words), width, signal, low, comment, _labels(signal, form))


def _fields(form: Any, low: int, width: int) -> Iterator[tuple[list[str], int, int, Any]]:
    """The path, place, width and format of each field. Only its format shows a signal's layout."""
    if not isinstance(form, Format.Struct | Format.Array):
        if width:
            yield [], low, width, form
        return
    named = form._fields.items() if isinstance(form, Format.Struct) else enumerate(form._fields)
    done = 0
    for place, name, inner in sorted((_place(inner), str(name), inner) for name, inner in named):
        if place.start < done:
            raise NotImplementedError(f"the field {name} overlaps another")
        yield from _gap(low, done, place.start)
        for path, at, size, leaf in _fields(inner, low + place.start, place.stop - place.start):
            yield [name, *path], at, size, leaf
        done = place.stop
    yield from _gap(low, done, width)


def _gap(low: int, start: int, stop: int) -> Iterator[tuple[list[str], int, int, Any]]:
    if start < stop:
        yield [f"from_bit{start}"], low + start, stop - start, None


def _place(form: Any) -> slice:
    """Where a field lies in the struct around it."""
    value = Value.cast(form._chunks[0][0] if isinstance(form, Format) else form._value)
    value = getattr(value, "operands", [value])[0]  # A signed field is a cast of its bits.
    return slice(value.start, value.stop)


def _labels(signal: Signal, form: Any) -> dict[int, str]:
    if isinstance(form, Format.Enum):
        return {number: f"{form._name}_{name}".upper() for number, name in form._variants.items()}
    labels = {}
    if signal.decoder:  # A state machine's gives "IDLE/0", for each state that it has.
        machine = signal.name.removesuffix("_state")
        with suppress(KeyError):
            for number in range(1 << len(signal)):
                labels[number] = f"{machine}_{signal.decoder(number).partition('/')[0]}".upper()
    return labels
