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


def each(
    prove: Callable[..., _Proof], designs: Mapping[str, Design], **options: object
) -> dict[str, Callable[[], _Proof]]:
    """``prove(design, **options)`` for each design, named like ``no-memory-<design>``."""
    kind = prove.__name__.replace("_", "-")
    return {f"{kind}-{name}": partial(prove, d, **options) for name, d in designs.items()}
