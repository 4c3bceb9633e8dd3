"""The proofs of a plain core."""

from ...model import Design
from .. import promises
from ..lib.proof import Proof, solved
from ..ports import secrecy


def proofs(design: Design) -> list[Proof]:
    """Those of ``design``."""
    return [solved(secrecy.unaccepted, design, gives=[promises.UNACCEPTED])]
