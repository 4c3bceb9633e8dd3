"""Each test of a whole word against a constant is right, at every place."""

from collections.abc import Iterator
from dataclasses import dataclass

from ...model import Design
from ...rtl.lib.logic import ALL_SET_LATENCY
from ..lib.diagrams import Diagrams, varies
from ..lib.errors import require
from ..lib.symbolic import holding, last_cycle
from .gates import FINISHER, around_the_steps, part_paths, total, unknowns


@dataclass(frozen=True)
class _Comparison:
    """``flag`` says whether a word, or the parts of a carry-save number, is among ``constants``."""

    flag: str
    number: list[str]
    constants: tuple[int, ...]


def comparisons(design: Design) -> str:
    """Each flag is the answer for its number ``ALL_SET_LATENCY`` cycles ago, short of a wipe.

    That holds for every way of writing the number, and whatever any other register held.
    """
    circuit, diagrams = around_the_steps(design), Diagrams()
    tests = list(_comparisons(design))
    for test in tests:
        words = unknowns(circuit, diagrams, test.number)
        parts = list(words.values())
        number = total(diagrams, parts) if len(parts) > 1 else parts[0]
        wanted = diagrams.any(diagrams.equals(number, constant) for constant in test.constants)
        require(varies(wanted), f"found that {test.flag} has only one answer to give")

        cycle = last_cycle(circuit, diagrams, [holding(circuit, words), *[{}] * ALL_SET_LATENCY])
        require(cycle[test.flag] == [wanted], f"found a number for which {test.flag} is wrong")
    return f"{len(tests)} tests are right for every number"


def _comparisons(design: Design) -> Iterator[_Comparison]:
    for name in "ab":
        yield _Comparison(f"engine.{name}_is_zero", part_paths(f"engine.loop.ab.{name}"), (0,))
    if design.inverse_only:
        value = part_paths(f"{FINISHER}.row_gcd")
        yield _Comparison(f"{FINISHER}.is_one", value, (1,))
        yield _Comparison(f"{FINISHER}.is_minus_one", value, (-1,))
        yield _Comparison(f"{FINISHER}.coprime", value, (1, -1))
    else:
        yield _Comparison(f"{FINISHER}.coprime", [f"{FINISHER}.gcd_sum"], (1,))
    if not design.has_bound:
        yield _Comparison(f"{FINISHER}.b_is_zero", [f"{FINISHER}.b"], (0,))
