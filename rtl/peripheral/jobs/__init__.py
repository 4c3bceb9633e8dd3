"""For each kind of job, what joins its registers to an engine."""

from ....model.jobs import GCD, POLY, VDF
from ...interface import Engine
from .binding import JobBinding
from .gcd import GcdBinding
from .limb import LimbBinding
from .modulus import ModulusBinding
from .poly import PolyBinding
from .vdf import VdfBinding

# For each kind of job, the binding of an engine that takes it whole, and of one that takes a run.
_WHOLE: dict[object, type[JobBinding]] = {GCD: GcdBinding, VDF: VdfBinding}
_IN_RUNS: dict[object, type[JobBinding]] = {GCD: LimbBinding, POLY: PolyBinding}


def binding_for(engine: Engine) -> JobBinding:
    """What joins ``engine`` to the registers of its kind of job."""
    if engine.design.built_in_modulus:
        return ModulusBinding(engine)
    return (_IN_RUNS if engine.has_runs else _WHOLE)[engine.design.job](engine)
