"""The proofs of a squarer, besides those that every core has."""

from ...model import Design
from .. import promises
from ..lib.proof import Proof, solved
from ..ports import secrecy


def proofs(design: Design) -> list[Proof]:
    """Those of ``design``."""
    units = ["engine.machine", "engine.gcd"]
    return [solved(secrecy.unaccepted, design, units=units, gives=[promises.UNACCEPTED])]
