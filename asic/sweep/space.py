"""Which designs a sweep covers."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from ...model import PRESETS, Design, DesignError
from ...model.design import adjusted
from ...model.engines import ENGINES, OPTIONS, engines_for, owners, whose
from ...model.jobs import GCD
from ...model.options import COMMON_OPTIONS, listed

#: For some fields of ``Design``, the values to try.
Axes = Mapping[str, Sequence[Any]]
#: The arguments for a ``Design``, which may yet refuse them.
Options = dict[str, Any]

#: The engines that a sweep compares, and the options that it can vary and record.
SWEPT_ENGINES = engines_for(GCD)
SWEPT_OPTIONS = {name: each for name, each in OPTIONS.items() if {*owners(name)} & {*SWEPT_ENGINES}}

DEFAULT_WIDTH = 255
MAX_DESIGNS = 10_000

#: What a sweep tries when it is given no option of any one engine.
USUAL_AXES: Axes = {name: option.sweep for name, option in SWEPT_OPTIONS.items() if option.sweep}


def designs(axes: Axes, presets: Sequence[Design] = ()) -> tuple[list[Design], list[str]]:
    """The designs for every combination of ``axes``, and why each of the others cannot be built.

    An engine's options apply to that engine alone. If ``axes`` has an engine or a width, the
    presets are added as they are. Otherwise they are the designs that ``axes`` varies. With
    neither axes nor presets, this is the comparison of 255-bit constant-time inverters.

    Raises:
        DesignError: A value is out of range or applies to no design, a design is not a GCD
            engine's, or no design is left.
    """
    for engine in (*axes.get("engine", ()), *(preset.engine for preset in presets)):
        if engine not in ENGINES:
            raise DesignError(f"engine must be {listed(ENGINES)}, not {engine!r}")
        if engine not in SWEPT_ENGINES:
            raise DesignError(
                f"a sweep compares GCD engines, not {engine}: "
                f"`xgcd asic --estimate` measures a {engine} core"
            )
    if not axes and not presets:
        axes = {"width": [DEFAULT_WIDTH], "constant_time": [True], "inverse_only": [True]}
        for_chips = (preset for preset in PRESETS.values() if not preset.carry_chains)
        presets = [p for p in for_chips if p.width == DEFAULT_WIDTH and p.constant_time]

    varies_presets = presets and not {"engine", "width"} & set(axes)
    if varies_presets:
        bases = [asdict(preset) for preset in presets]
    else:
        bases = [{"engine": engine, "width": DEFAULT_WIDTH} for engine in _engines(axes)]
    _check(axes, bases)
    # Like a width, a modulus says what the job is, and leaves open how best to do it.
    if not varies_presets and _particular(axes) <= {"modulus"}:
        axes = {**USUAL_AXES, **axes}

    found, refusals = [], []
    for base in bases:
        for options in _combinations(base["engine"], axes):
            try:
                found.append(adjusted(base, options))
            except DesignError as error:
                refusals.append(str(error))
    if not found:
        raise DesignError(refusals[0])
    return list(dict.fromkeys(found if varies_presets else [*found, *presets])), refusals


def _particular(axes: Axes) -> set[str]:
    """The axes that only some engines have."""
    return axes.keys() - {"engine", *COMMON_OPTIONS}


def _engines(axes: Axes) -> Sequence[str]:
    """Those that are named, or else those whose options are, or else all.

    An option that several engines share adds none of them if another option has called for one.
    """
    implied: set[str] = set()
    for engines in sorted(map(owners, _particular(axes)), key=len):
        if implied.isdisjoint(engines):
            implied.update(engines)
    return axes.get("engine") or [n for n in SWEPT_ENGINES if n in implied] or SWEPT_ENGINES


def _check(axes: Axes, bases: Sequence[Options]) -> None:
    """Refuse a value that is wrong by itself, and not merely beside another."""
    for name, values in axes.items():
        if name == "engine":
            continue
        swept = [base["engine"] for base in bases if base["engine"] in owners(name)]
        for value in values:
            adjusted({"engine": (swept or owners(name))[0], "width": DEFAULT_WIDTH}, {name: value})
        if not swept:
            raise DesignError(
                f"{name} is an option of {whose(name)}, which is not swept: "
                f"leave it out, or sweep --engine {listed(owners(name))} at a --width"
            )


def _combinations(engine: str, axes: Axes) -> Iterator[Options]:
    names = [name for name in OPTIONS if name in axes and engine in owners(name)]
    if (total := math.prod(len(axes[name]) for name in names)) > MAX_DESIGNS:
        raise DesignError(
            f"that makes {total:,} designs of one engine: the most is {MAX_DESIGNS:,}"
        )
    for values in itertools.product(*(axes[name] for name in names)):
        yield dict(zip(names, values, strict=True))
