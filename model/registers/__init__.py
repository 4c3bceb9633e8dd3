"""The register maps. The hardware, the C header and the manual's tables all come from them.

Each kind of job has a map with an identity of its own, so that no driver takes one for another.
"""

from .common import CLEARING, ENGINE_NUMBERS
from .gcd import GCD_MAP, GCD_REGISTERS, SEAL
from .layout import (
    ADDRESS_BITS,
    WINDOW_BYTES,
    WORD_BITS,
    WORD_BYTES,
    Access,
    Field,
    Register,
    RegisterMap,
    join_words,
    split_words,
)
from .poly import POLY_MAP
from .vdf import VDF_MAP

__all__ = [
    "ADDRESS_BITS",
    "CLEARING",
    "ENGINE_NUMBERS",
    "GCD_MAP",
    "GCD_REGISTERS",
    "POLY_MAP",
    "SEAL",
    "VDF_MAP",
    "WINDOW_BYTES",
    "WORD_BITS",
    "WORD_BYTES",
    "Access",
    "Field",
    "Register",
    "RegisterMap",
    "join_words",
    "split_words",
]
