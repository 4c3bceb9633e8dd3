"""The steps of reasoning from what the tools prove of a ``limb`` core to its result.

The three about a job's passes are one induction over its cycles.
"""

from ...model import Design
from .. import promises
from ..lib.proof import Proof, inferred
from . import facts


def inferences(design: Design) -> list[Proof]:
    """Those of ``design``."""
    return [*_of_the_model(), *_of_the_passes(), *_of_the_ports(design)]


def _of_the_model() -> list[Proof]:
    return [
        inferred(
            "divsteps",
            "A step halves g, g + f or g - f, and keeps f or takes an odd g in its place. It is"
            " linear, at most doubles the matrix's largest entry, and reads only eta and the parity"
            " of g, which after i steps depends on the lowest i + 1 bits. Eta rises above 0 only by"
            " halving an even g in consecutive steps from 0, of which a g that is not zero allows"
            " n - 1. It falls only by being negated. A zero g is even, and is only halved.",
            assumes=[],
            gives=[facts.DIVSTEPS],
        ),
        inferred(
            "model",
            "At first s*f = d*a and s*g = e*a modulo b. A pass keeps that, since it gives both"
            " sides one matrix, takes away multiples of b, and divides by 2^16, while b is odd."
            " With g = 0, |f| is the GCD, and x = d times the sign of f has a*x = s*|f| and |x| <"
            " 2*b. The closing pass gives x - b and x, or x + b and x + 2*b if x is negative. The"
            " first lies in [-b, b), and the second is b more.",
            assumes=[facts.DIVSTEPS, facts.BUDGET, facts.RANGES],
            gives=[facts.MODEL],
        ),
    ]


def _of_the_passes() -> list[Proof]:
    return [
        inferred(
            "idle",
            "An idle turn multiplies lines of zeros.",
            assumes=[facts.OPERANDS, facts.TOTALS],
            gives=[facts.IDLE],
        ),
        inferred(
            "entries",
            "The pass before had the model's entries and lines. So its s0 + 2^16*s1 is the whole"
            " numerator modulo 2^32, and the finder got the lowest limbs of the model's new f and"
            " g. Its eta is the model's until g is zero, and after that does not matter. The"
            " closing pass finds g = 0.",
            assumes=[
                *(facts.FINDER, facts.FACTORS, facts.LOWEST, facts.DIVSTEPS, facts.MODEL),
                *(facts.STORAGE, facts.OPERANDS, facts.TOTALS, facts.IDLE),
            ],
            assumes_earlier=[facts.ENTRIES, facts.LINES],
            gives=[facts.ENTRIES],
        ),
        inferred(
            "numerators",
            "The row has the model's lines and entries. The lowest sum is p*x + q*y modulo 2^16."
            " That is 0 for f and g, and in the first and the closing pass, and so then is the low"
            " multiple. Otherwise that is the sum over b, as in the model. Either way the first"
            " total is divisible. The closing pass adds the multiples for the sign of x.",
            assumes=[
                *(facts.ENTRIES, facts.STORAGE, facts.OPERANDS, facts.TOTALS),
                *(facts.MULTIPLES, facts.RECIPROCAL, facts.DIVSTEPS),
            ],
            assumes_earlier=[facts.LINES],
            gives=[facts.NUMERATORS],
        ),
        inferred(
            "lines",
            "The totals, each times 2^(L*i), add up to 2^16 times the model's number. By long"
            " addition, the lowest L bits of t(i) are bits L*i onward of that sum, and so are all"
            " L + 19 bits of the last t. The number fits its lines, since n is at most L*N.",
            assumes=[facts.CARRIES, facts.MODEL],
            assumes_earlier=[facts.NUMERATORS],
            gives=[facts.LINES],
        ),
    ]


def _of_the_ports(design: Design) -> list[Proof]:
    return [
        inferred(
            "result",
            "A good job is not flagged, and its verdict and its lines are the model's. Beyond its"
            " lines d and e are zero, as s is at most b. No limb is missing, since x is below b.",
            assumes=[
                *(promises.FLAGS, facts.UNLOADING, facts.STORAGE, facts.LENGTH),
                *(facts.LINES, facts.MODEL),
            ],
            gives=[promises.result(design)],
        ),
        inferred(
            "latency",
            "The stated cycles are the timetable's, added up: 3 before pass 0, P passes of one"
            " length, the final pass, and the closing pass with 4 more. None shrinks as n grows.",
            assumes=[facts.PASSES, facts.TIMETABLE],
            gives=[promises.LATENCY],
        ),
    ]
