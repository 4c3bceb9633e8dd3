"""Which proofs the squarer has."""

from ...model import Design
from ..lib.families import each
from ..ports import secrecy

SMALL = {"vdf-narrow": Design(engine="vdf", width=64)}

HARNESSES = {
    **each(secrecy.residue, SMALL),
    **each(secrecy.unaccepted, SMALL, units=["engine.machine", "engine.gcd"]),
}
