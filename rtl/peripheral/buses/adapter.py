"""What the bus adapters have in common."""

from collections.abc import Mapping
from typing import ClassVar

from amaranth.hdl import Fragment, Module
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...interface import Port
from ...lib.parity import guard
from ..block import Peripheral


class Adapter(wiring.Component):
    """A :class:`Peripheral` on a standard bus. Each member has the name of its Verilog port.

    In Amaranth it runs in the ``sync`` domain. Only its Verilog has ``CLOCK`` and ``RESET``.

    Ports:
        irq: A level interrupt, active high, if enabled. It rises when a job ends or pauses, and
            stays until software acknowledges it, resumes the job, starts another or wipes.
    """

    TITLE: ClassVar[str]
    CLOCK: ClassVar[str]
    RESET: ClassVar[str]
    RESET_LEVEL: ClassVar[int]
    #: What stands for an active-high ``RESET`` in Verilog that has an active-low one.
    LOW_RESET: ClassVar[str] = ""
    PORTS: ClassVar[Mapping[str, wiring.Member]]
    #: Whether it answers a transfer that may yet be cut short. Its peripheral must then be
    #: ``tentative``, and so has no calls.
    TENTATIVE: ClassVar[bool] = False
    #: What the Verilog's header says about a transfer, where no standard does.
    NOTES: ClassVar[str] = ""

    def __init__(self, peripheral: Peripheral) -> None:
        self.peripheral, self.self_check = peripheral, peripheral.design.self_check
        super().__init__({**self.PORTS, "irq": Out(1)})

    def ports(self) -> list[Port]:
        """The Verilog ports in order: clock, reset, the bus and the interrupt."""
        members = {self.CLOCK: In(1), self.RESET: In(1), **self.signature.members}
        return [Port(name, each.shape, each.flow == Out) for name, each in members.items()]

    def elaborate(self, platform: object) -> Fragment:
        m = Module()
        m.submodules.peripheral = self.peripheral
        m.d.comb += self.irq.eq(self.peripheral.irq)
        self.translate(m, self.peripheral.bus)
        circuit = Fragment.get(m, platform)
        if self.self_check and circuit.statements.get("sync"):
            guard(circuit, self.peripheral.outer_alarm)
        return circuit

    def translate(self, m: Module, bus: wiring.PureInterface) -> None:
        """Drives the neutral ``bus`` from the ports, and the ports from its answers."""
        raise NotImplementedError
