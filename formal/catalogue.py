"""Every proof by name, roughly the slowest first.

An engine's own are in ``formal/<engine>/catalogue.py``, as ``HARNESSES`` and any ``CALCULATIONS``.
Its ``SMALL`` has a narrow design of each kind, by name.
"""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from ..model.engines import ENGINES
from . import bounds, equivalence
from .lib import sums
from .lib.families import distinct_presets, each
from .lib.harness import Harness
from .peripheral import catalogue as peripheral
from .ports import secrecy


def _of_engines(kind: str) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for engine in ENGINES:
        if Path(__file__).with_name(engine).joinpath("catalogue.py").exists():
            found |= vars(import_module(f".{engine}.catalogue", __package__)).get(kind, {})
    return found


#: The SymbiYosys proofs.
HARNESSES: dict[str, Callable[[], Harness]] = {
    **_of_engines("HARNESSES"),
    **each(secrecy.residue, distinct_presets()),
    **peripheral.HARNESSES,
    "sums": partial(sums.against_adders, 3),
}

#: The proofs that the Verilog is what Amaranth makes of the source: of each preset, and of a narrow
#: core of each engine on each bus and with each reset.
COMPARISONS: dict[str, Callable[[], equivalence.Comparison]] = {
    **each(equivalence.equivalence, distinct_presets()),
    **equivalence.variants(_of_engines("SMALL")),
}

#: The checks that need no solver. Each returns what it found, or raises.
CALCULATIONS: dict[str, Callable[[], str]] = {
    **_of_engines("CALCULATIONS"),
    **{f"bounds-{name}": check for name, check in bounds.checks().items()},
}
