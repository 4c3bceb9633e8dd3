"""Every claim that the checker stands behind, by name."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import product
from math import ceil

from xgcd.model import MAX_WIDTH, MIN_WIDTH, MODULI, Design, bounds, pm, pm_sizes, reference
from xgcd.model.engines.jump import MAX_STEPS
from xgcd.model.engines.pm import FACTORS
from xgcd.model.jump import MAX_DOWNWARD_STEPS
from xgcd.model.limb.schedule import LIMB_BITS

from ..lib.errors import require
from . import counts, jumps, limbs, sizes
from .exhaustive import divstep_extremes, longest_run
from .replay import replay, replay_divsteps
from .search import divstep_hulls, plus_minus_hulls
from .slow import slow_operands, slow_start
from .table import prove_table

#: Returns one line that says what holds, or raises ``NotProvedError``.
Check = Callable[[], str]

_ALL_PAIRS = tuple(product(FACTORS, repeat=2))
_ALL_STEPS = range(1, MAX_STEPS + 1)
_ALL_DESIGNS = f"for all factors, at {MIN_WIDTH} to {MAX_WIDTH} bits"


def checks() -> dict[str, Check]:
    """Every check, by name. They are independent of each other, and can be pickled."""

    def for_each_pair(name: str, check: Callable[[int, int], str]) -> dict[str, Check]:
        return {f"{name}-{even}-{odd}": partial(check, even, odd) for even, odd in bounds.BOUNDS}

    return {
        "model": model,
        **for_each_pair("iterations", iterations),
        "values": values,
        "coefficients": coefficients,
        "delta": delta,
        "reduction": reduction,
        **for_each_pair("exhaustive", exhaustive),
        **for_each_pair("slow", slow),
        "divsteps-model": divsteps_model,
        "divsteps-budget": divsteps_budget,
        "divsteps-formulas": divsteps_formulas,
        "divsteps-exhaustive": divsteps_exhaustive,
        "divsteps-tight": divsteps_tight,
        "jump-table": jump_table,
        "jump-coefficients": jump_coefficients,
        "limb-budget": limb_budget,
        "limb-coefficients": limb_coefficients,
        "published": published,
    }


def model() -> str:
    """The proofs are about the loop that the model runs."""
    steps = sum(replay(even, odd) for even, odd in _ALL_PAIRS)
    return f"{steps} steps of the model, on wide values, are those that the proofs assume"


def iterations(even: int, odd: int) -> str:
    """The bound holds for a job of any width, which may be narrower than the narrowest core."""
    budget = bounds.BOUNDS[even, odd]
    counts.prove(plus_minus_hulls(even, odd), budget.iterations, range(1, MAX_WIDTH + 1))
    slack = f"{'-' if budget.slack < 0 else '+'} {abs(budget.slack)}"
    formula = f"ceil(({bounds.UNITS_PER_BIT}n {slack})/{budget.cost})"
    return f"{formula} iterations suffice for n = 1 to {MAX_WIDTH} bits"


def values() -> str:
    """The values' registers are wide enough."""
    sizes.prove_values(_designs(), pm_sizes.value_bits)
    return f"a + b and a - b fit value_bits {_ALL_DESIGNS}"


def coefficients() -> str:
    """The coefficients' registers are wide enough."""
    sizes.prove_coefficients(_designs(), pm_sizes.coefficient_bits)
    return f"every numerator fits coefficient_bits {_ALL_DESIGNS}"


def delta() -> str:
    """δ's register is wide enough."""
    sizes.prove_delta(_designs(), pm_sizes.delta_bits)
    return f"delta fits delta_bits until a value is zero, {_ALL_DESIGNS}"


def reduction() -> str:
    """The last row is one that the finisher can reduce."""
    sizes.prove_reduction(_designs(), pm_sizes.coefficient_excess)
    return f"the last x is within coefficient_excess {_ALL_DESIGNS}"


def exhaustive(even: int, odd: int, max_bits: int = 10) -> str:
    """No small operands outlast the bound."""
    for bits in range(1, max_bits + 1):
        longest, limit = longest_run(even, odd, bits), bounds.BOUNDS[even, odd].iterations(bits)
        require(longest <= limit, f"a run at {bits} bits takes {longest} iterations, not {limit}")
    return f"the bound holds to {max_bits} bits, where the longest run takes {longest} of {limit}"


def slow(even: int, odd: int, bits: int = 255) -> str:
    """Nor do the slowest wide operands that a search finds."""
    longest = pm.iterations(*slow_operands(even, odd, bits), even, odd)
    limit = bounds.BOUNDS[even, odd].iterations(bits)
    require(longest <= limit, f"a run at {bits} bits takes {longest} iterations, not {limit}")
    return f"the longest run found at {bits} bits takes {longest} of {limit} iterations"


def divsteps_model() -> str:
    """The proofs are about the reference algorithm's divsteps."""
    return f"{replay_divsteps()} divsteps, on wide values, are those that the proofs assume"


def divsteps_budget() -> str:
    """A ``jump`` core runs enough divsteps, however many it takes in a clock."""
    budgets = {
        steps: Design(engine="jump", width=MAX_WIDTH, steps=steps).budget for steps in _ALL_STEPS
    }

    def fewest(bits: int) -> int:
        return min(steps * budget.iterations(bits) for steps, budget in budgets.items())

    counts.prove(divstep_hulls(), fewest, range(1, MAX_WIDTH + 1))
    return f"the budgets for 1 to {MAX_STEPS} steps a clock suffice for n = 1 to {MAX_WIDTH} bits"


def divsteps_formulas() -> str:
    """The checker arrives at both counts of sipa/safegcd-bounds."""
    for ordered in (False, True):
        count = partial(reference.half_delta_count, ordered=ordered)
        counts.prove(divstep_hulls(ordered=ordered), count, range(1, MAX_WIDTH + 1))
    return f"the published counts, for any g and for g <= f, hold for n = 1 to {MAX_WIDTH} bits"


def divsteps_exhaustive(max_bits: int = 10) -> str:
    """No small operands outlast the budget, or take δ further than n − 1 from ½."""
    for bits in range(1, max_bits + 1):
        (longest, reach), limit = divstep_extremes(bits), bounds.DIVSTEPS.iterations(bits)
        require(longest <= limit, f"a run at {bits} bits takes {longest} divsteps, not {limit}")
        require(reach < bits, f"a run at {bits} bits takes delta as far as {reach} from 1/2")
    return (
        f"the budget holds to {max_bits} bits, where the longest run takes {longest} of {limit},"
        f" and |delta - 1/2| reaches {reach}"
    )


def divsteps_tight() -> str:
    """The published count for 256 bits holds even if g exceeds f, and some run needs all of it."""
    bits, limit = 256, 590
    counts.prove(divstep_hulls(), lambda _: limit, [bits])
    longest = reference.count_divsteps(*slow_start(divstep_hulls(), bits, beam=10))
    require(longest == limit, f"the longest run found takes {longest} divsteps, not {limit}")
    return f"{limit} half-delta divsteps suffice at {bits} bits, and a run takes {longest}"


def jump_table(choices: Sequence[int] = _ALL_STEPS) -> str:
    """A jump from the table is that many divsteps."""
    cases = sum(map(jumps.check_table, choices))
    entries = sum(map(prove_table, choices))
    return (
        f"all {entries} jumps are the moves that the hulls bound, and look_up equals take_steps in"
        f" all {cases} cases, for {_steps(choices)}"
    )


def jump_coefficients(choices: Sequence[int] = _ALL_STEPS) -> str:
    """The reducer gets a d that it can reduce, and the registers and raw ports are wide enough."""
    for steps in choices:
        jumps.prove_ranges(steps, 1, ((-1, 2), (-2, 2)))
        jumps.prove_ranges(steps, -1, ((-2, 2), (-2, 2)))
        if steps <= MAX_DOWNWARD_STEPS:
            jumps.prove_ranges(steps, 1, ((-2, 1), (-2, 2)), downward=True)
    return (
        "-B < d < 2B, or -2B < d < B where the multiples go downward, |e| < 2B, and "
        f"|m|, |n| < 2 max(A, scale, 1), for {_steps(choices)}"
    )


def limb_budget() -> str:
    """A ``limb`` core runs enough passes."""
    budget = Design(engine="limb", width=MAX_WIDTH).budget
    widths = range(1, MAX_WIDTH + 1)
    counts.prove(divstep_hulls(), lambda bits: LIMB_BITS * budget.iterations(bits), widths)
    return f"the passes of {LIMB_BITS} divsteps suffice for n = 1 to {MAX_WIDTH} bits"


def limb_coefficients() -> str:
    """d and e fit their lines, and the closing pass gets a d that it can reduce."""
    return f"|d| and |e| stay below {ceil(100 * limbs.prove_limit(2)) / 100} m, and so below 2 m"


def published() -> str:
    """The count of Sreedhar, Horowitz and Torng, 1.51·n + 1, is too small for their own design."""
    x, modulus = 2, MODULI["p25519"]
    allowed = ceil(Fraction("1.51") * modulus.bit_length() + 1)
    needed = pm.iterations(x, modulus, even=2, odd=4)
    outcome = f"inverting {x} mod 2^255 - 19 with factors (2, 4) takes {needed} iterations"
    require(needed > allowed, f"{outcome}, which 1.51n + 1 allows")
    return f"{outcome}; 1.51n + 1 stops at {allowed}"


def _steps(choices: Sequence[int]) -> str:
    return "K = " + ", ".join(map(str, choices))


def _designs() -> Iterator[Design]:
    """A design for each width and pair of factors. No other option bears on a size."""
    for (even, odd), width in product(_ALL_PAIRS, range(MIN_WIDTH, MAX_WIDTH + 1)):
        yield Design(width=width, even=even, odd=odd)
