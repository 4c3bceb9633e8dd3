"""The outermost module: the clock, the reset, and a named port for each field."""

from collections.abc import Mapping
from dataclasses import dataclass

from amaranth.hdl import ClockDomain, Const, Fragment, Module, ResetSignal, Shape, Signal, Value
from amaranth.hdl._xfrm import FragmentTransformer, StatementTransformer, ValueTransformer
from amaranth.lib.wiring import Component

from ...model import DesignError
from ...model.top_level import RESETS
from ..interface import Port, stream_ports
from ..lib.logic import documented
from ..peripheral.buses.adapter import Adapter
from .docstrings import port_comment


@dataclass(frozen=True)
class Clocking:
    """The names of a module's clock and reset ports, and how that reset acts."""

    clock: str
    reset: str
    is_active_low: bool
    is_asynchronous: bool

    @classmethod
    def of(cls, unit: Component, reset: str) -> "Clocking":
        """Those of an engine or a bus adapter, for one of ``RESETS``.

        A reset that changes its level changes its name too, so that old wiring does not compile.
        """
        if reset not in RESETS:
            raise DesignError(f"the reset must be one of {', '.join(RESETS)}, not {reset!r}")
        clock, usual, low = "clk", "rst", "rst_n"
        if isinstance(unit, Adapter):
            clock, usual, low = unit.CLOCK, unit.RESET, unit.LOW_RESET or unit.RESET
        name = usual if reset == "sync" else low
        return cls(clock, name, is_active_low=name == low, is_asynchronous=reset != "sync")

    def __str__(self) -> str:
        timing = "an asynchronous" if self.is_asynchronous else "a synchronous"
        return f"{timing} active-{'low' if self.is_active_low else 'high'} reset"


class TopLevel:
    """The module around an adapter, or around any unit with an engine's two streams.

    Attributes:
        ports: Its ports, in order.
        signals: The signal of each.
    """

    def __init__(self, unit: Component, reset: str = "sync") -> None:
        self.unit, self.clocking = unit, Clocking.of(unit, reset)
        self._inner: Mapping[Port, Value] = (
            {port: getattr(unit, port.name) for port in unit.ports()[2:]}
            if isinstance(unit, Adapter)
            else stream_ports(unit)
        )
        names = self.clocking.clock, self.clocking.reset
        self.ports = [*(Port(name, 1, output=False) for name in names), *self._inner]
        self.signals = [
            Signal(Shape(port.width, port.signed), name=port.name) for port in self.ports
        ]

    def elaborate(self) -> Fragment:
        """The circuit. A unit can be elaborated only once."""
        m, unit, clocking = Module(), self.unit, self.clocking
        m.submodules["bus" if isinstance(unit, Adapter) else "engine"] = unit
        m.domains.sync = self._domain(m)
        for (port, inner), outer in zip(self._inner.items(), self.signals[2:], strict=True):
            m.d.comb += outer.eq(inner) if port.output else inner.eq(outer)
            path = [port.name] if port.name in unit.signature.members else port.name.split("_", 1)
            documented(outer, port_comment(unit, path))
        circuit = Fragment.get(m, None)
        return _WithoutResetAsData()(circuit) if clocking.is_asynchronous else circuit

    def _domain(self, m: Module) -> ClockDomain:
        """Its lines have the same names in every module below, whatever the ports are called."""
        clocking, (clock, reset) = self.clocking, self.signals[:2]
        sync = ClockDomain("sync", async_reset=clocking.is_asynchronous)
        m.d.comb += sync.clk.eq(clock)
        for line in (clock, sync.clk):
            documented(line, "The clock. Only its rising edge counts.")

        if clocking.is_asynchronous:
            inner = Signal(name="rst_n")
            m.d.comb += [inner.eq(reset), sync.rst.eq(~inner)]
            for line in (reset, inner):
                documented(
                    line, f"{str(clocking).capitalize()}. Release it in step with the clock."
                )
        else:
            m.d.comb += sync.rst.eq(~reset if clocking.is_active_low else reset)
            documented(reset, f"{str(clocking).capitalize()}. One edge is enough.")
            documented(sync.rst, "A synchronous active-high reset. One edge is enough.")
        return sync


class _WithoutResetAsData(FragmentTransformer, ValueTransformer, StatementTransformer):
    """Keeps an asynchronous reset out of the logic, where timing and scan tools would object to it.

    The wipe and AXI's responses read the reset only to act sooner than a register that has one.
    """

    def on_ResetSignal(self, value: ResetSignal) -> Value:  # noqa: N802
        return Const(0, 1)
