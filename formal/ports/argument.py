"""The proofs at the ports that any integer engine with one transfer to a request can have."""

from collections.abc import Sequence

from ...model import MIN_WIDTH, Design
from .. import promises
from ..lib.proof import Proof, calculated, solved
from . import results, secrecy, twins

EACH_ONCE = "One run of each request that keeps the rules, in a simulator, has the right result."
NO_MEMORY = "A result and its timing depend on nothing but the request."


def is_narrow(design: Design) -> bool:
    """Whether a solver can compare two whole cores, and search the longest job."""
    return design.width == MIN_WIDTH


def handshakes(design: Design) -> list[Proof]:
    """Those of the handshakes and the flag. Their covers are a whole job."""
    kept = [promises.HANDSHAKE, *[promises.LATENCY] * design.has_bound]
    return [
        solved(results.flags, design, gives=[promises.FLAGS]),
        solved(results.handshake, design, gives=kept),
    ]


def secrets(design: Design, datapath: Sequence[str] = ()) -> list[Proof]:
    """Those that compare two cores with different operands.

    Unless a core is narrow, the solver drives the modules and signals of its ``datapath``.
    """
    narrow, found = is_narrow(design), []
    if design.has_bound:
        gives, cut = [promises.CONSTANT_TIME], () if narrow else datapath
        found.append(solved(twins.constant_time, design, whole_job=narrow, cut=cut, gives=gives))
    if narrow:
        found.append(solved(secrecy.unaccepted, design, gives=[promises.UNACCEPTED]))
    return found


def has_few_requests(design: Design) -> bool:
    """Whether each can be tried in turn."""
    return is_narrow(design) and not design.with_scale and not design.with_step_count


def every_request(design: Design) -> list[Proof]:
    """Those that try each request in turn, for a design that ``has_few_requests``."""
    return [
        solved(twins.no_memory, design, gives=[NO_MEMORY]),
        calculated(results.all_requests, design, gives=[EACH_ONCE]),
    ]
