"""The proofs of a short-iteration core. Only a narrow one's result is proved."""

from ...model import Design
from .. import promises
from ..lib.proof import Proof, inferred, solved
from ..ports import argument as ports
from .count import count


def proofs(design: Design) -> list[Proof]:
    """Those of ``design``."""
    found = ports.secrets(design)
    if ports.is_narrow(design):
        found += [
            *ports.every_request(design),
            *ports.handshakes(design),
            solved(count, design, gives=[promises.ITERATIONS]),
            inferred(
                "result",
                "Any run of a request ends as its one simulated run did.",
                assumes=[ports.EACH_ONCE, ports.NO_MEMORY, promises.HANDSHAKE],
                gives=[promises.result(design)],
            ),
        ]
    return found
