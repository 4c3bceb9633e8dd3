"""Which wires pass through which module's ports, and what each module calls them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from amaranth.hdl import Elaboratable, Fragment, Signal

from .drivers import Driver, Drivers, Logic, sources
from .expressions import Bits, Constant, Expression
from .identifiers import Names
from .signals import Memory, Unit, Wire


@dataclass(eq=False)
class Scope:
    """All that one module holds.

    Attributes:
        ports: Whether each port is an output, in order.
        drivers: Its own assignments and clocked blocks.
        ties: What is connected to an instance's input, in place of a wire that only passes it on.
        names: The name of each wire, memory and instance. Two wires may be one net.
    """

    unit: Unit
    ports: dict[Wire, bool] = field(default_factory=dict)
    drivers: dict[Wire | Memory, Driver] = field(default_factory=dict)
    children: list["Scope"] = field(default_factory=list)
    ties: dict[Wire, Expression] = field(default_factory=dict)
    names: dict[Wire | Memory | Unit, str] = field(default_factory=dict)

    @property
    def path(self) -> list[str]:
        """The instances from the top's down to this one."""
        return [unit.name for unit in self.unit.lineage[1:]]

    def walk(self) -> list["Scope"]:
        """This scope, and then all those below it."""
        return [self, *(scope for child in self.children for scope in child.walk())]

    def is_signed(self, wire: Wire) -> bool:
        """Whether ``wire`` is declared signed. Only a port of the top ever is."""
        is_outer = self.unit.parent is None and wire in self.ports
        return is_outer and wire.signal is not None and bool(wire.signal.shape().signed)


def hierarchy(design: Elaboratable | Fragment, top: str, ports: Sequence[Signal]) -> Scope:
    """The scope of the module ``top``, which has all the others below it."""
    root = Unit.of(top, Fragment.get(design, None).prepare(ports).fragment)
    drivers = Drivers(root, ports)
    scopes = {unit: Scope(unit) for unit in root.walk()}
    scopes[root].ports = {wire: wire in drivers.found for wire in drivers.ports}

    readers: dict[Wire | Memory, dict[Unit, None]] = defaultdict(dict)
    for each, driver in drivers.found.items():
        scopes[driver.unit].drivers[each] = driver
        for source in sources(driver):
            readers[source][driver.unit] = None
    for wire in dict.fromkeys([*drivers.ports, *drivers.found]):
        if isinstance(wire, Wire):
            start = drivers.found[wire].unit if wire in drivers.found else root
            for reader in [*readers[wire], *[root] * (wire in drivers.ports)]:
                _route(wire, start, reader, scopes)

    for unit, scope in scopes.items():
        scope.children = [scopes[child] for child in unit.children if scopes[child].ports]
        if unit is not root:
            scope.ports = dict(sorted(scope.ports.items(), key=lambda port: _rank(port[0], unit)))
    for scope in scopes.values():
        _tie(scope, readers)
        _name(scope)
    return scopes[root]


def _route(wire: Wire, driver: Unit, reader: Unit, scopes: dict[Unit, Scope]) -> None:
    """Gives ``wire`` a port in each module that it leaves or enters on its way."""
    up, down = driver.lineage, reader.lineage
    for unit in {*up} ^ {*down}:
        scopes[unit].ports[wire] = unit in up


def _rank(wire: Wire, unit: Unit) -> tuple[int, int, int]:
    """The clock and reset come first, then the component's own ports in order, then any others."""
    assert wire.signal is not None
    group = 0 if wire.name in ("clk", "rst", "rst_n") else 1 if wire.home is unit else 2
    return group, wire.signal.duid, wire.low


def _tie(scope: Scope, readers: dict[Wire | Memory, dict[Unit, None]]) -> None:
    """Leaves out each wire that only takes another one, or a constant, to an instance."""
    for wire, driver in list(scope.drivers.items()):
        match wire, driver:
            case _, Logic(value=Bits(wire=source)) if scope.is_signed(source):
                pass  # It needs a cast, which Yosys does not take in a connection.
            case Wire(), Logic(value=Bits() | Constant() as value):
                if wire not in scope.ports and scope.unit not in readers[wire]:
                    scope.ties[wire] = value
                    del scope.drivers[wire]


def _name(scope: Scope) -> None:
    # A name that an instance or a module above has would hide it.
    names = Names(unit.name for unit in scope.unit.lineage)
    for wire in scope.ports:
        scope.names[wire] = names.take(_natural_name(wire, scope.unit))
    scope.names |= {child.unit: names.take(child.unit.name) for child in scope.children}
    scope.names |= {memory: names.take(memory.name) for memory in scope.unit.memories}
    for each in scope.drivers:
        if isinstance(each, Wire) and each not in scope.names:
            scope.names[each] = names.take(_natural_name(each, scope.unit))

    results = {wire: None for child in scope.children for wire, out in child.ports.items() if out}
    for each, driver in list(scope.drivers.items()):
        match each, driver:
            # An instance's output goes straight to a port that would only copy it.
            case Wire(), Logic(value=Bits(is_whole=True, wire=source)) if source in results:
                if each in scope.ports and source not in scope.names and not scope.is_signed(each):
                    scope.names[source] = scope.names[each]
                    del scope.drivers[each]
    for wire in results:
        if wire not in scope.names:
            scope.names[wire] = names.take(_natural_name(wire, scope.unit))


def _natural_name(wire: Wire, unit: Unit) -> str:
    """Outside its home, a wire's name starts with the instances that lead there."""
    assert wire.home
    here = unit.lineage
    return "_".join([*(each.name for each in wire.home.lineage if each not in here), wire.name])
