"""Cores for any number of rings, of which only a few run at a time."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from ...model import Design
from .poly import PolyCore

#: Each simulator is a process and three open files, and some systems allow only 256 files.
MAX_RUNNING = 32


@contextmanager
def open_pool(start: Callable[[Design], PolyCore]) -> Iterator[Callable[[Design], PolyCore]]:
    """Yield a function that gives a design's core, which is good until the next call.

    ``start`` makes a core. It is asked again for one that had to make way for others.
    """
    running: dict[Design, PolyCore] = {}  # The one that was used last comes last.

    def core_for(design: Design) -> PolyCore:
        if design in running:
            core = running.pop(design)
        else:
            if len(running) == MAX_RUNNING:
                running.pop(next(iter(running))).close()
            core = start(design)
        running[design] = core
        return core

    with ExitStack() as stack:
        try:
            yield core_for
        finally:
            # Unlike a call of `close`, this tells each core what ended the block.
            for core in running.values():
                stack.push(core)
