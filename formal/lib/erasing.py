"""An eraser leaves no word behind, though it starts only at the highest that was written."""

from collections.abc import Iterable

from amaranth.hdl import Cat, Value

from .harness import Copy, Harness


def claim_erased(
    h: Harness, core: Copy, eraser: str, words: Iterable[str], reset_seen: Value
) -> None:
    """Claims that all these ``words`` of RAM are zero whenever the ``eraser`` at this path ends."""
    highest, erasing = core[f"{eraser}.highest"], core[f"{eraser}.erasing"]
    is_zero = [(int(path[path.rindex("[") + 1 : -1]), core[path] == 0) for path in words]
    name = f"{core.name}_{eraser.replace('.', '_')}"
    has_ended = h.past(reset_seen & erasing) & ~erasing
    with h.m.If(reset_seen):
        h.claim(
            f"{name}_knows_the_extent", Cat((highest >= at) | zero for at, zero in is_zero).all()
        )
        h.claim(f"{name}_leaves_zeros", ~has_ended | Cat(zero for _, zero in is_zero).all())
