"""The dividers with which an ECP5's PLL makes one frequency from another.

The loop closes through the output CLKOP, and the clock leaves through CLKOS. So the clock can be
any whole fraction of the oscillator's frequency, and the phase detector can still run fast::

    detector = source / reference
    vco = detector · feedback · loop
    clock = vco / output
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from ...model import DesignError

# The limits are those of Project Trellis's ecppll, but for the phase detector's. ecppll goes down
# to 3.125 MHz, where the lock signal cannot be relied on. LiteX and Microwatt keep to 10 MHz.
MIN_HZ, MAX_HZ = 10_000_000, 400_000_000
_MIN_VCO_HZ, _MAX_VCO_HZ = 400_000_000, 800_000_000
_MAX_DIVIDER, _MAX_FEEDBACK = 128, 80


@dataclass(frozen=True, kw_only=True)
class Dividers:
    """A setting of the PLL: its CLKI_DIV, CLKFB_DIV, CLKOP_DIV and CLKOS_DIV, in that order."""

    source_hz: int
    reference: int
    feedback: int
    loop: int
    output: int

    @property
    def vco_hz(self) -> Fraction:
        """The frequency of the PLL's own oscillator."""
        return Fraction(self.source_hz * self.feedback * self.loop, self.reference)

    @property
    def clock_hz(self) -> Fraction:
        """The frequency that it gives."""
        return self.vco_hz / self.output


def find_dividers(source_hz: int, wanted_hz: int) -> Dividers:
    """The setting whose clock is the fastest that does not exceed ``wanted_hz``.

    Of equals, it has the fastest phase detector, and then the VCO nearest the middle of its range.

    Raises:
        DesignError: The PLL cannot run that fast or that slowly.
    """
    if not MIN_HZ <= wanted_hz <= MAX_HZ:
        limits = f"from {MIN_HZ / 1e6:g} to {MAX_HZ / 1e6:g} MHz"
        raise DesignError(f"a board's clock must be {limits}, not {wanted_hz / 1e6:.10g}")
    middle = (_MIN_VCO_HZ + _MAX_VCO_HZ) // 2
    return min(
        _settings(source_hz, wanted_hz),
        key=lambda each: (-each.clock_hz, each.reference, abs(each.vco_hz - middle), each.feedback),
    )


def _settings(source_hz: int, wanted_hz: int) -> Iterator[Dividers]:
    """Each way to run the VCO within the limits, with the least output divider that will do."""
    for reference in range(1, source_hz // MIN_HZ + 1):
        detector = Fraction(source_hz, reference)
        for feedback in range(1, min(MAX_HZ // detector, _MAX_FEEDBACK) + 1):
            for loop in range(1, min(_MAX_VCO_HZ // (detector * feedback), _MAX_DIVIDER) + 1):
                vco = detector * feedback * loop
                if vco >= _MIN_VCO_HZ:
                    yield Dividers(
                        source_hz=source_hz,
                        reference=reference,
                        feedback=feedback,
                        loop=loop,
                        output=-(-vco // wanted_hz),
                    )
