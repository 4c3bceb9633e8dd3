"""Naming one kind of proof for each of several designs."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeVar

from ...model import PRESETS, Design
from ...model.presets import preset_name

_Proof = TypeVar("_Proof")


def distinct_presets(engine: str | None = None) -> dict[str, Design]:
    """One name for each design among the presets, or among ``engine``'s, the widest first."""
    return {
        name: design
        for name, design in sorted(PRESETS.items(), key=lambda item: -item[1].width)
        if name == preset_name(design) and engine in (None, design.engine)
    }


def by_name(
    *families: tuple[str, Callable[[Design], _Proof], Mapping[str, Design]],
) -> dict[str, Callable[[], _Proof]]:
    """A family is a name, a proof and named designs. Each design gives ``<family>-<design>``."""
    return {
        f"{family}-{name}": partial(prove, design)
        for family, prove, designs in families
        for name, design in designs.items()
    }
