"""Finding a job's status from the digits as they come by."""

from amaranth.hdl import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...model import Status
from ..gcd.engine import drive_status
from .sequencer import TIMING
from .serial import DigitFormat


class Verdict(wiring.Component):
    """Gathers three facts in flip-flops, which give the job's status.

    Ports:
        timing: Where the job stands.
        refused: While the core is idle, whether the request has a bad parity or width.
        stray_bits: During setup, the operands' bits that lie outside the job's width.
        halved: The digits of the halved value, which must end as zero.
        kept: The digits of the kept value, which ends as the GCD.
        status: The result's status code. It is final once the test pass has ended.
    """

    def __init__(self, number: DigitFormat) -> None:
        super().__init__(
            {
                "timing": In(TIMING),
                "refused": In(1),
                "stray_bits": In(number.digit_bits),
                "halved": In(number.digit_bits),
                "kept": In(number.digit_bits),
                "status": Out(Status),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        phase = self.timing.phase
        bad, unfinished, shared_factor = (
            Signal(name=name, reset_less=True) for name in ("bad", "unfinished", "shared_factor")
        )
        with m.If(phase.idle):
            m.d.sync += [bad.eq(self.refused), unfinished.eq(0), shared_factor.eq(0)]
        with m.If(phase.setup & self.stray_bits.any()):
            m.d.sync += bad.eq(1)
        with m.If(phase.test & self.halved.any()):
            m.d.sync += unfinished.eq(1)
        # The digits of 1 are a 1 and then zeros, as `first` is.
        with m.If(phase.test & (self.kept != self.timing.beat.first)):
            m.d.sync += shared_factor.eq(1)
        drive_status(m, self.status, bad, unfinished, shared_factor)
        return m
