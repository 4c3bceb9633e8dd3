"""What drives each wire that can reach an output. Nothing else is written."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from amaranth.hdl import ClockDomain, Signal

from .assignments import Assignment, Priority, by_wire, edges, is_complete, priority
from .expressions import (
    Bits,
    Expression,
    Word,
    choice,
    constant,
    joined,
    nodes,
    whole,
)
from .signals import Memory, Unit, Wire, Wires
from .values import ValueTranslator, labelled


@dataclass(frozen=True)
class Logic:
    """A continuous assignment. The wire takes ``value`` but for its ``dropped`` lowest bits."""

    unit: Unit
    value: Expression
    dropped: int = 0

    def expressions(self) -> Iterator[Expression]:
        """All that it reads."""
        yield self.value


@dataclass(frozen=True)
class Clocked:
    """A block that runs at each rising edge of ``clock``, and writes a register or a RAM.

    Attributes:
        targets: Each word that it writes, and what that takes.
        reset: The condition that also starts it, if its reset is asynchronous.
    """

    unit: Unit
    clock: Expression
    targets: list[tuple[Expression, Priority]]
    reset: Expression | None = None

    def expressions(self) -> Iterator[Expression]:
        """All that it reads."""
        yield self.clock
        for target, choices in self.targets:
            yield from (each for pair in choices for each in pair)
            if isinstance(target, Word):
                yield target.address


Driver = Logic | Clocked


class Drivers:
    """The circuit behind the outputs of ``top``. Those of ``ports`` that nothing drives are inputs.

    Attributes:
        ports: The wires of the top's ports.
        found: The driver of each wire and RAM, in the order of the source.
    """

    def __init__(self, top: Unit, ports: Sequence[Signal]) -> None:
        self._wires = Wires(top)
        self._values = ValueTranslator(self._read, self._hold)
        self._assigned: dict[Wire, tuple[Unit, str, list[Assignment]]] = {}
        self._read_ports: dict[Wire, tuple[Memory, Any]] = {}
        for unit in top.walk():
            self._collect(unit)
        self.ports = [wire for port in ports for wire in self._wires[port]]
        for wire in self.ports:
            wire.home = top

        self._held: dict[Wire, Logic] = {}
        live = self._follow([wire for wire in self.ports if self._is_driven(wire)])
        self.found: dict[Wire | Memory, Driver] = {}
        for each in [*self._assigned, *self._read_ports]:
            self._list(each, live)

    def _collect(self, unit: Unit) -> None:
        for domain, statements in unit.fragment.statements.items():
            for wire, assignments in by_wire(statements, self._wires).items():
                if self._is_driven(wire):
                    raise NotImplementedError(f"{wire.name} is driven from two modules or domains")
                self._assigned[wire] = unit, domain, assignments
                wire.home = wire.home or unit
                if wire.width > 1 or domain != "comb":
                    wire.name = wire.name or "unnamed"
        for memory in unit.memories:
            for port in memory.instance._read_ports:
                (wire,) = self._wires[port._data]
                self._read_ports[wire] = memory, port
                wire.home = wire.home or unit

    def _is_driven(self, wire: Wire) -> bool:
        return wire in self._assigned or wire in self._read_ports

    def _follow(self, outputs: Sequence[Wire]) -> dict[Wire | Memory, Driver]:
        """The drivers of ``outputs``, and of all that those read."""
        live: dict[Wire | Memory, Driver] = {}
        waiting: list[Wire | Memory] = [*outputs]
        while waiting:
            if (each := waiting.pop()) not in live and (driver := self._driver(each)):
                live[each] = driver
                waiting += sources(driver)
        return live

    def _list(self, each: Wire | Memory, live: dict[Wire | Memory, Driver]) -> None:
        """Adds a driver to ``found``, after the nested results and the memories that it reads."""
        if each in live and each not in self.found:
            for source in sources(live[each]):
                if isinstance(source, Memory) or source.signal is None:
                    self._list(source, live)
            self.found[each] = live[each]

    def _driver(self, each: Wire | Memory) -> Driver | None:
        if isinstance(each, Memory):
            return None if each.is_table else self._write_port(each)
        if each in self._read_ports:
            return self._read_port(each, *self._read_ports[each])
        if each not in self._assigned:
            return self._held.get(each)

        unit, domain, assignments = self._assigned[each]
        self._start(each.name, unit)
        if domain != "comb":
            return self._register(each, unit, unit.fragment.domains[domain], assignments)
        value = self._logic(each)
        if isinstance(value, Bits) and value.is_whole and value.wire in self._held:
            return self._held[value.wire]
        return Logic(unit, value)

    def _runs(self, wire: Wire, assignments: list[Assignment]) -> list[tuple[Bits, Priority]]:
        """The runs of places that are always assigned together, and what each takes."""
        return [
            (Bits(high - low, wire, low), priority(assignments, low, high, self._values))
            for low, high in pairwise(sorted({0, wire.width, *edges(assignments)}))
        ]

    def _logic(self, wire: Wire) -> Expression:
        parts = []
        for run, choices in self._runs(wire, self._assigned[wire][2]):
            value: Expression = constant(run.width, wire.initial >> run.low)
            for condition, then in reversed(choices):
                value = choice(condition, then, value)
            parts.append(value)
        return labelled(joined(parts), wire)

    def _register(
        self, wire: Wire, unit: Unit, domain: ClockDomain, assignments: list[Assignment]
    ) -> Clocked:
        assert wire.signal is not None
        shared: Priority = []
        reset = None
        if domain.rst is not None and not wire.signal.reset_less:
            # An edge of the port itself starts the block, and not one of an inverter behind it.
            (line,) = self._wires[domain.rst]
            is_derived = domain.async_reset and line in self._assigned
            reset = self._logic(line) if is_derived else self._values.whole(domain.rst)
            shared.append((reset, constant(wire.width, wire.initial)))

        runs = self._runs(wire, assignments)
        while all(choices and choices[0][0] == runs[0][1][0][0] for _, choices in runs):
            firsts = [choices.pop(0) for _, choices in runs]
            shared.append((firsts[0][0], joined(value for _, value in firsts)))
        shared = [(condition, labelled(value, wire)) for condition, value in shared]
        rest = [] if is_complete(shared) else [run for run in runs if run[1]]
        clocked = Clocked(unit, self._clock(domain), [(whole(wire), shared), *rest])
        return replace(clocked, reset=reset) if domain.async_reset else clocked

    def _read_port(self, wire: Wire, memory: Memory, port: Any) -> Driver:
        if port._transparent_for:
            raise NotImplementedError(f"{memory.name} has a transparent port, unlike most macros")
        self._start(wire.name, memory.unit)
        word = Word(wire.width, memory, self._values.whole(port._addr))
        if port._domain == "comb":
            return Logic(memory.unit, word)
        clock = self._clock(memory.instance.domains[port._domain])
        return Clocked(memory.unit, clock, [(whole(wire), [(self._values.whole(port._en), word)])])

    def _write_port(self, memory: Memory) -> Clocked:
        port, *others = memory.instance._write_ports
        if others or len(port._en) > 1 or any(memory.instance._data.init):
            raise NotImplementedError(f"{memory.name} needs one write enable, and no contents")
        self._start(memory.name, memory.unit)
        enable, address, data = map(self._values.whole, (port._en, port._addr, port._data))
        clock = self._clock(memory.instance.domains[port._domain])
        return Clocked(memory.unit, clock, [(Word(data.width, memory, address), [(enable, data)])])

    def _clock(self, domain: ClockDomain) -> Expression:
        if domain.clk_edge != "pos":
            raise NotImplementedError(f"the domain {domain.name} runs on the falling edge")
        return self._values.whole(domain.clk)

    def _start(self, name: str, unit: Unit) -> None:
        """Begins a driver. Any nested result that needs a wire is named after it."""
        self._target = name, unit
        self._results: dict[tuple[Expression, int], Wire] = {}

    def _hold(self, kind: str, result: Expression, dropped: int) -> Wire:
        if (result, dropped) not in self._results:
            name, unit = self._target
            wire = Wire(f"{name}_{kind}", result.width - dropped, home=unit)
            self._results[result, dropped], self._held[wire] = wire, Logic(unit, result, dropped)
        return self._results[result, dropped]

    def _read(self, signal: Signal, low: int, high: int) -> Expression:
        parts: list[Expression] = []
        for wire, start, stop in self._wires.within(signal, low, high):
            if not self._is_driven(wire) and wire not in self.ports:
                parts.append(constant(stop - start, wire.initial >> start))
            elif not wire.name:  # Amaranth's bit for "the machine is in this state".
                parts.append(self._logic(wire))
            else:
                parts.append(Bits(stop - start, wire, start))
        return joined(parts)


def sources(driver: Driver) -> list[Wire | Memory]:
    """The wires and memories that ``driver`` reads."""
    return [
        node.wire if isinstance(node, Bits) else node.memory
        for expression in driver.expressions()
        for node in nodes(expression)
        if isinstance(node, Bits | Word)
    ]
