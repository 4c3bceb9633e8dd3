"""Which proofs the plain engine has."""

from ...model import MIN_WIDTH, Design
from ..lib.families import each
from ..peripheral.wipe import wipe
from ..ports import secrecy

SMALL = {"plain": Design(engine="plain", width=MIN_WIDTH)}
HARNESSES = {
    **each(secrecy.residue, SMALL),
    **each(secrecy.unaccepted, SMALL),
    **each(wipe, SMALL, bus="apb"),
}
