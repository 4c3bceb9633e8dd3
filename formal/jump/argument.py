"""The proofs of a ``jump`` core, and how they join."""

from ...model import Design
from ..lib.proof import Proof


def proofs(design: Design) -> list[Proof]:
    """Those of ``design``."""
    return []
