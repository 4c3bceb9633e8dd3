# amaranth: UnusedElaboratable=no
"""What goes on a board: the peripheral behind a serial port."""

from amaranth.hdl import ClockDomain, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..model import Design
from ..model.serial_protocol import DEFAULT_BAUD
from ..model.top_level import TOP
from ..rtl import Peripheral
from ..rtl.serial.bridge import Bridge
from ..rtl.serial.uart import Receiver, Transmitter, clocks_per_bit
from ..rtl.writer.convert import to_verilog


class System(wiring.Component):
    """The peripheral, which a host reaches through a serial port.

    Args:
        design: The engine to build.
        clock_hz: The frequency of the ``sync`` domain.
        baud: The serial port's bits per second.

    Ports:
        rx: The serial line from the host, high when idle. It may be asynchronous.
        tx: The serial line to the host, high when idle.
        busy: High while a request is being answered, for an LED.

    Raises:
        DesignError: The clock cannot give ``baud`` accurately.
    """

    def __init__(self, design: Design, *, clock_hz: float, baud: int = DEFAULT_BAUD) -> None:
        self.design, self.clock_hz, self.baud = design, clock_hz, baud
        self._divisor = clocks_per_bit(clock_hz, baud)
        super().__init__({"rx": In(1, init=1), "tx": Out(1, init=1), "busy": Out(1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.receiver = receiver = Receiver(self._divisor)
        m.submodules.transmitter = transmitter = Transmitter(self._divisor)
        m.submodules.bridge = bridge = Bridge()
        m.submodules.peripheral = peripheral = Peripheral(self.design, calls=False)
        wiring.connect(m, receiver.o, bridge.i)
        wiring.connect(m, bridge.o, transmitter.i)
        wiring.connect(m, bridge.bus, peripheral.bus)
        m.d.comb += [
            receiver.line.eq(self.rx),
            self.tx.eq(transmitter.line),
            self.busy.eq(bridge.busy),
        ]
        return m


def system_verilog(system: System) -> str:
    """The module ``TOP``, which has the ports of ``system``, a clock and a reset."""
    m = Module()
    m.domains.sync = sync = ClockDomain()
    m.submodules.system = system
    rx, tx, busy = Signal(name="rx"), Signal(name="tx"), Signal(name="busy")
    m.d.comb += [system.rx.eq(rx), tx.eq(system.tx), busy.eq(system.busy)]
    return to_verilog(m, TOP, [sync.clk, sync.rst, rx, tx, busy])
