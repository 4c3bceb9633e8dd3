"""Every proof, gathered from the catalogues of the engines and the peripheral."""

from collections.abc import Callable
from functools import partial

from . import bounds
from .jump import catalogue as jump
from .lib import sums
from .lib.harness import Harness
from .peripheral import catalogue as peripheral
from .pm import catalogue as pm
from .poly import catalogue as poly
from .ports import secrecy
from .sict import catalogue as sict


def harnesses() -> dict[str, Callable[[], Harness]]:
    """The SymbiYosys proofs by name, roughly the slowest first."""
    return {
        **pm.harnesses(),
        **jump.harnesses(),
        **sict.harnesses(),
        **poly.harnesses(),
        **secrecy.harnesses(),
        **peripheral.harnesses(),
        "sums": partial(sums.against_adders, 3),
    }


def calculations() -> dict[str, Callable[[], str]]:
    """The checks that need no solver, by name. Each returns what it found, or raises."""
    return {
        **pm.calculations(),
        **jump.calculations(),
        **sict.calculations(),
        **{f"bounds-{name}": check for name, check in bounds.checks().items()},
    }
