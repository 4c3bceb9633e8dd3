"""The kinds of job. The simulators, the board link and the flows are written against these."""

from .gcd import GCD
from .kind import JobKind
from .poly import POLY
from .vdf import VDF

__all__ = ["GCD", "KINDS", "POLY", "VDF", "JobKind"]

#: Every kind, by name.
KINDS = {kind.registers.name: kind for kind in (GCD, VDF, POLY)}
