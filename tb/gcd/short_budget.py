"""A budget that ordinary operands exceed. With the true ones, no known job fails to converge.

An engine that runs this bench has two more names in its facts: ``SHORT_BUDGET``, and
``iterations(design, request)``, the count that a request's operands need. If operands of 5
bits cannot overrun that budget by two iterations, ``FEWEST_SHORT_BITS`` says how many can.
"""

from contextlib import AbstractContextManager
from unittest.mock import patch

from ...model import Design
from ...model.top_level import TOP
from ...rtl import verilog
from ..lib.facts import facts_of
from ..lib.launch import run_bench


def short_budget() -> AbstractContextManager[object]:
    """Within this context, the generator and the model allow a design its engine's short budget."""
    budget = property(lambda design: vars(facts_of(design.engine))["SHORT_BUDGET"])
    return patch.object(Design, "budget", budget)


def run_short_of_iterations(design: Design, *, jobs: int) -> None:
    """Runs ``bench_short_budget`` on ``design``."""
    with short_budget():
        text = verilog(design, top=TOP)
    run_bench(f"{__package__}.bench_short_budget", design, jobs=jobs, verilog=text)
