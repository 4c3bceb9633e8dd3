"""The hardware's proofs and the bounds are about the same loop.

Both call the model's ``choose`` and ``multiple`` on low bits alone, but the bounds on more or fewer
of them. Once those agree, no proof depends on what the model does with a wide number.
"""

from itertools import product

from ...model import MIN_WIDTH, Design, pm
from ...rtl.pm.decision import max_shift, multiples
from ..bounds.loops import residues
from ..bounds.replay import compare_step
from ..lib.errors import require, require_cover


def rules(even: int, odd: int) -> str:
    """Tries every pattern of the bits that either kind of proof gives the model.

    The covers are that either value is divided alone, that δ decides some branch, and that each
    select line's multiple is asked for.
    """
    design = Design(width=MIN_WIDTH, even=even, odd=odd)
    _check_branches(design)
    _check_multiples(design)
    # Only for these two does a bound take a whole step of the model.
    operands = [(A, B) for A, B in product(residues(even, odd), (0, 1)) if A % 2 or B]
    for A, B in operands:
        compare_step(pm.start(A, B), A, B, even, odd)
    return f"the branches and multiples read only {max_shift(design)} low bits"


def _check_branches(design: Design) -> None:
    factors, size = (design.even, design.odd), 1 << max_shift(design)
    divided, is_steered = set(), False
    for a, b, delta in product(residues(*factors), residues(*factors), (-1, 0)):
        branch = pm.choose(a, b, delta, *factors)
        is_same = branch == pm.choose(a % size, b % size, delta, *factors)
        require(is_same, f"found a branch that reads more than the control does, for {a, b}")
        ignores_delta = branch == pm.choose(a, b, ~delta, *factors)
        is_steered |= not ignores_delta
        if (a + b) % 2:
            own = (pm.Source.B, True) if a % 2 else (pm.Source.A, False)
            is_alone = ignores_delta and (branch.source, branch.into_b) == own
            require(is_alone, f"found a branch that does more than divide the even value of {a, b}")
            divided.add(branch.source)
    require_cover("either_alone", divided == {pm.Source.A, pm.Source.B})
    require_cover("delta_decides", is_steered)


def _check_multiples(design: Design) -> None:
    bits, known, asked = max_shift(design), {0, *multiples(design)}, set()
    for shift, numbers in product(range(1, bits + 1), product(range(1 << bits), repeat=4)):
        u, m, A, B = numbers
        if A % 2 or B % 2:
            k, size = pm.multiple(u, m, A, B, shift), 1 << shift
            require(k in known, f"found the multiple {k}, for which there is no select line")
            is_same = k == pm.multiple(u % size, m % size, A % size, B % size, shift)
            require(is_same, f"found a multiple that reads more bits than it clears, for {numbers}")
            require(not B % 2 or k == pm.multiple(u, 0, A, B, shift), "found that an odd B needs m")
            asked.add(k)
    require_cover("every_multiple", asked == known)
