"""Running a core from Python: simulators, batch files and the arithmetic left to the host."""

from .cores.gcd import Bezout, Core, Inversion
from .cores.poly import PolyCore, PolyInversion
from .cores.vdf import ProvedSquaring, Squaring, VdfCore
from .errors import CoreError, InputError, ToolError

__all__ = [
    "Bezout",
    "Core",
    "CoreError",
    "InputError",
    "Inversion",
    "PolyCore",
    "PolyInversion",
    "ProvedSquaring",
    "Squaring",
    "ToolError",
    "VdfCore",
]
