"""The registry of engines.

An engine's name is that of its description in this folder, and of its folders in ``rtl``, ``tb``
and ``formal``. Nothing else lists them, but for the costs that ``xgcd choose`` has in ``host``.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from ..jobs import GCD, JobKind
from ..options import GcdOptions, Scaling, Width, listed, options_of
from .description import Description
from .jump import JumpChecks, JumpModulus, JumpOptions, JumpPorts
from .limb import LimbOptions
from .pm import PmFactors, PmSwitches
from .poly import PolyOptions

_NAMES = ("pm", "jump", "sict", "limb", "vdf", "poly")

#: The engine of a ``Design`` that names none, and that of a command line.
DEFAULT_IN_PYTHON, DEFAULT_IN_COMMANDS = "pm", "jump"


@dataclass(frozen=True, kw_only=True)
class AllOptions(
    JumpChecks,
    JumpModulus,
    LimbOptions,
    PolyOptions,
    JumpPorts,
    Scaling,
    JumpOptions,
    PmSwitches,
    GcdOptions,
    PmFactors,
    Width,
):
    """Every engine's options, the last base's first. They are named here for type checkers."""


#: Each engine's description, by name.
ENGINES: Mapping[str, Description] = {
    name: import_module(f"{__name__}.{name}").DESCRIPTION for name in _NAMES
}
#: Every option, by name.
OPTIONS = options_of(AllOptions)
for _group in (group for engine in ENGINES.values() for group in engine.groups):
    assert issubclass(AllOptions, _group), f"{_group.__name__} must be a base of AllOptions"


def engines_for(job: JobKind[Any, Any]) -> list[str]:
    """The engines that do this kind of job."""
    return [name for name, engine in ENGINES.items() if engine.job is job]


def owners(option: str) -> list[str]:
    """The engines that have this option."""
    return [name for name, engine in ENGINES.items() if option in engine.options]


def whose(option: str) -> str:
    """Those engines in words, to follow "an option of"."""
    names = owners(option)
    if set(engines_for(GCD)) <= set(names):
        return "the GCD engines"
    return f"the {listed(names, 'and')} engine{'s' * (len(names) > 1)}"
