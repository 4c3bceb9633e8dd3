"""Named designs."""

from collections.abc import Mapping
from dataclasses import replace
from types import MappingProxyType

from .design import Design
from .moduli import FIELD_PRIMES, modulus_name
from .notation.integers import abridge
from .poly import RINGS

_JUMP = Design(engine="jump", width=255, constant_time=True, inverse_only=True)
_BALANCED = replace(_JUMP, steps=3, carry_spacing=8)

_PRESETS = {
    "inverse255-fast": (
        replace(_JUMP, steps=6, carry_spacing=8),
        "the fastest constant-time inversion",
    ),
    "inverse255": (_BALANCED, "the least area × latency for an inversion"),
    "inverse255-ecp5": (
        replace(_JUMP, steps=3, carry_spacing=32, carry_chains=True),
        "constant-time inversion on an ECP5 FPGA",
    ),
    "p25519-fixed": (
        replace(_JUMP, steps=3, modulus="p25519"),
        "constant-time inversion with the modulus p25519 built in",
    ),
    "xgcd255": (
        replace(_JUMP, steps=5, carry_spacing=8, inverse_only=False),
        "the GCD and both coefficients in constant time",
    ),
    "xgcd1024": (Design(engine="jump", width=1024, steps=4), "class groups and RSA"),
    "sict255": (
        Design(engine="sict", width=255, inverse_only=True),
        "the smallest inverter, with Montgomery output",
    ),
    "limb4096": (
        Design(engine="limb", width=4096, with_scale=True),
        "any inverse up to RSA's widths, in a corner of a small FPGA",
    ),
    "pm255": (
        Design(width=255, even=2, odd=4, constant_time=True),
        "the papers' constant-time design, with a true bound",
    ),
    "p25519-pm": (
        Design(width=255, constant_time=True, inverse_only=True),
        "the papers' design as an inverter",
    ),
    "pm512": (Design(width=512, even=8, odd=4), "the 12 nm chip's 512-bit design"),
    "pm1024": (Design(width=1024, even=8, odd=4), "the papers' design for class groups"),
    # The modulus stays a run-time operand, so the same core serves the curve's group order.
    **{
        name: (
            replace(_BALANCED, width=prime.bit_length()),
            f"constant-time inversion modulo {name}",
        )
        for name, prime in FIELD_PRIMES.items()
    },
    **{
        name: (Design(engine="poly", ring=name), f"constant-time inversion in {abridge(text)}")
        for name, text in RINGS.items()
    },
    "bike1-fast": (
        Design(engine="poly", ring="bike1", lanes=225, pass_steps=75),
        "bike1 in a third of the cycles, for a large FPGA",
    ),
    "bike1-small": (
        Design(engine="poly", ring="bike1", lanes=144, pass_steps=4),
        "bike1 in few logic cells and block RAMs",
    ),
}

#: The named designs.
PRESETS: Mapping[str, Design] = MappingProxyType(
    {name: design for name, (design, _) in _PRESETS.items()}
)

#: What each of those is for.
PURPOSES: Mapping[str, str] = MappingProxyType(
    {name: purpose for name, (_, purpose) in _PRESETS.items()}
)


def preset_key(name: str) -> str:
    """``name`` as ``PRESETS`` would have it. A curve's preset goes by any of the curve's names."""
    return modulus_name(name) or name.lower()


def preset_name(design: Design) -> str | None:
    """The first preset that is ``design``."""
    return next((name for name, preset in PRESETS.items() if preset == design), None)
