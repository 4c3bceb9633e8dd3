"""The flag for bad operands, which a core finds from its loop's first state."""

from ...model import Design
from ..lib.harness import Harness
from ..ports.jobs import one_core
from ..ports.results import claim_flags
from .control import BAD, datapath
from .lemmas import JumpPhases


def flags(design: Design, *, whole_job: bool = True) -> Harness:
    """The status is ``BAD_OPERANDS`` exactly when the core does not take the request.

    This assumes what ``loop`` proves of a load: f and g are the operands, with the lowest bit of f
    set. The cover is a ``whole_job``, or else its start.
    """
    cut = [path for path in datapath(design) if path != BAD]
    # Only the comparison of a scale with b takes as long as the engine's lemmas allow for.
    h, core, jobs = one_core(design, induction=None if design.with_scale else 2, cut=cut)
    f, g = (core[f"engine.loop.fg.{name}_word"] for name in ("first", "second"))
    either = (f | g[design.steps :])[: design.width]
    with h.m.If(jobs.started & JumpPhases(core).starting[0]):
        h.assume("first_state", either == jobs.request["a"] | jobs.request["b"] | 1)
    claim_flags(h, core, jobs, whole_job=whole_job)
    return h
