# amaranth: UnusedElaboratable=no
"""A board's clock and reset: the PLL, and a reset that lasts until it has locked."""

from amaranth.hdl import ClockDomain, ClockSignal, Instance, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.cdc import FFSynchronizer
from amaranth.lib.wiring import In, Out

from .dividers import Dividers

#: The cycles for which the lock must have lasted when the reset ends.
SETTLING_CYCLES = 255


class Pll(wiring.Component):
    """The ECP5's PLL, with the loop filter and the unused inputs as ``ecppll`` sets them."""

    def __init__(self, dividers: Dividers) -> None:
        self.dividers = dividers
        super().__init__({"source": In(1), "clock": Out(1), "locked": Out(1)})

    def elaborate(self, platform: object) -> Instance:
        dividers, feedback = self.dividers, Signal()
        low = ("RST", "STDBY", "PHASESEL0", "PHASESEL1", "PLLWAKESYNC", "ENCLKOP")
        high = ("PHASEDIR", "PHASESTEP", "PHASELOADREG")
        return Instance(
            "EHXPLLL",
            *(("i", name, 0) for name in low),
            *(("i", name, 1) for name in high),
            a_FREQUENCY_PIN_CLKI=f"{dividers.source_hz / 1e6:g}",
            a_FREQUENCY_PIN_CLKOS=f"{float(dividers.clock_hz) / 1e6:g}",
            a_ICP_CURRENT="12",
            a_LPF_RESISTOR="8",
            a_MFG_ENABLE_FILTEROPAMP="1",
            a_MFG_GMCREF_SEL="2",
            p_FEEDBK_PATH="CLKOP",
            p_CLKI_DIV=dividers.reference,
            p_CLKFB_DIV=dividers.feedback,
            p_CLKOP_ENABLE="ENABLED",
            p_CLKOP_DIV=dividers.loop,
            p_CLKOP_CPHASE=dividers.loop - 1,  # One less than the divider shifts no phase.
            p_CLKOS_ENABLE="ENABLED",
            p_CLKOS_DIV=dividers.output,
            p_CLKOS_CPHASE=dividers.output - 1,
            i_CLKI=self.source,
            i_CLKFB=feedback,
            o_CLKOP=feedback,
            o_CLKOS=self.clock,
            o_LOCK=self.locked,
        )


class ResetUntilLocked(wiring.Component):
    """Holds ``reset`` high from power-up, until ``locked`` has been high for ``SETTLING_CYCLES``.

    ``locked`` may be asynchronous. ``reset`` comes from a register on the ``sync`` clock, and does
    not depend on that domain's reset, so it can drive it. A lost lock raises it again.
    """

    def __init__(self) -> None:
        super().__init__({"locked": In(1), "reset": Out(1, init=1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.domains.free = free = ClockDomain(reset_less=True, local=True)
        m.d.comb += free.clk.eq(ClockSignal())

        locked, lasted = Signal(), Signal(range(SETTLING_CYCLES + 1))
        m.submodules.synchroniser = FFSynchronizer(self.locked, locked, o_domain="free")
        with m.If(~locked):
            m.d.free += lasted.eq(0)
        with m.Elif(lasted != SETTLING_CYCLES):
            m.d.free += lasted.eq(lasted + 1)
        m.d.free += self.reset.eq(lasted != SETTLING_CYCLES)
        return m
