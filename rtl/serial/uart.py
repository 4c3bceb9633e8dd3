"""A UART: eight data bits, no parity and one stop bit."""

from amaranth.hdl import Cat, Module, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.cdc import FFSynchronizer
from amaranth.lib.wiring import In, Out

from ...model import DesignError
from ...model.serial_protocol import MIN_CLOCKS_PER_BIT

#: The two ends may differ by about 4%, and the host's adapter needs its share of that.
MAX_BAUD_ERROR = 0.02

#: What a receiver gives. ``valid`` marks a byte, and ``error`` one with no stop bit, for one cycle.
RECEIVED = wiring.Signature({"byte": Out(8), "valid": Out(1), "error": Out(1)})


def clocks_per_bit(clock_hz: float, baud: int) -> int:
    """The divisor that makes ``baud`` from the clock.

    Raises:
        DesignError: No divisor is large enough and accurate enough.
    """
    if type(baud) is not int or baud < 1:
        raise DesignError(f"the baud rate must be a whole number above 0, not {baud!r}")
    refusal = f"a clock of {clock_hz / 1e6:g} MHz cannot give {baud} baud"
    divisor = round(clock_hz / baud)
    if divisor < MIN_CLOCKS_PER_BIT:
        raise DesignError(f"{refusal}: a bit needs at least {MIN_CLOCKS_PER_BIT} clocks")
    error = abs(clock_hz / divisor / baud - 1)
    if error > MAX_BAUD_ERROR:
        raise DesignError(
            f"{refusal}: it would be {error:.1%} off, and the limit is {MAX_BAUD_ERROR:.0%}"
        )
    return divisor


class Receiver(wiring.Component):
    """Takes bytes from a serial line, whose bits last ``divisor`` clocks.

    It ignores pulses shorter than a quarter of a bit. A line that stays low gives one error.

    Ports:
        line: The serial input, high when idle. It may be asynchronous.
        o: What was received.
        o.byte: The eight data bits, the first in the lowest place.
        o.valid: Marks a byte, for one cycle.
        o.error: Marks a byte with no stop bit, for one cycle, in place of ``valid``.
    """

    def __init__(self, divisor: int) -> None:
        self.divisor = divisor
        super().__init__({"line": In(1, init=1), "o": Out(RECEIVED)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        level, o = self._filtered(m), self.o
        half = (self.divisor - 1) // 2 - 1
        timer = Signal(range(self.divisor), init=half)
        bits = Signal(range(8))
        middle = timer == 0
        m.d.sync += [timer.eq(timer - 1), o.valid.eq(0), o.error.eq(0)]
        with m.If(middle):
            m.d.sync += timer.eq(self.divisor - 1)

        with m.FSM():
            with m.State("idle"):
                # Seeing the edge has taken one of the clocks to the middle of the start bit.
                m.d.sync += timer.eq(half)
                with m.If(~level):
                    m.next = "start"
            with m.State("start"), m.If(middle):
                with m.If(level):
                    m.next = "idle"
                with m.Else():
                    m.next = "data"
            with m.State("data"), m.If(middle):
                m.d.sync += [o.byte.eq(Cat(o.byte[1:], level)), bits.eq(bits + 1)]
                with m.If(bits == 7):
                    m.next = "stop"
            with m.State("stop"), m.If(middle):
                m.d.sync += [o.valid.eq(level), o.error.eq(~level)]
                with m.If(level):
                    m.next = "idle"
                with m.Else():
                    m.next = "break"
            with m.State("break"), m.If(level):
                m.next = "idle"
        return m

    def _filtered(self, m: Module) -> Signal:
        """The line, changing once its new level leads by a quarter of a bit, on either edge."""
        synchronised, level = Signal(init=1), Signal(init=1)
        m.submodules.synchroniser = FFSynchronizer(self.line, synchronised, init=1)
        most = self.divisor // 4
        lead = Signal(range(most + 1))
        with m.If(synchronised == level):
            m.d.sync += lead.eq(lead - lead.any())
        with m.Elif(lead == most):
            m.d.sync += [level.eq(synchronised), lead.eq(0)]
        with m.Else():
            m.d.sync += lead.eq(lead + 1)
        return level


class Transmitter(wiring.Component):
    """Puts bytes on a serial line, whose bits last ``divisor`` clocks.

    Ports:
        i: The byte to send, lowest bit first.
        i.valid: Offers a byte, which is taken at an edge where ready is high too.
        i.ready: High while no byte is being sent.
        line: The serial output, high when idle.
    """

    def __init__(self, divisor: int) -> None:
        self.divisor = divisor
        super().__init__({"i": In(stream.Signature(8)), "line": Out(1, init=1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        timer = Signal(range(self.divisor))
        # The bits still to come. The stop bit is the last 1, so it also counts them.
        rest = Signal(9)
        sending = Signal()
        m.d.comb += self.i.ready.eq(~sending)
        with m.If(~sending):
            m.d.sync += timer.eq(self.divisor - 1)
            with m.If(self.i.valid):
                m.d.sync += [self.line.eq(0), rest.eq(Cat(self.i.payload, 1)), sending.eq(1)]
        with m.Elif(timer != 0):
            m.d.sync += timer.eq(timer - 1)
        with m.Elif(rest.any()):
            m.d.sync += [self.line.eq(rest[0]), rest.eq(rest[1:]), timer.eq(self.divisor - 1)]
        with m.Else():
            m.d.sync += sending.eq(0)
        return m
