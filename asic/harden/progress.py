"""What LibreLane is doing now, from the folder and the log of its run."""

import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

_ROUTER = "openroad-detailedrouting"
_PIN_ACCESS = "finding its way to the pins"
_ROUTER_LINES = re.compile(
    r"Start (?P<iteration>\d+)\w\w [\w ]+ iteration"
    r"|Completing (?P<percent>\d+)% with (?P<found>\d+) violations"
    r"|Number of violations = (?P<left>\d+)"
    r"|Running antenna repair iteration (?P<repair>\d+)"
)


def latest_step(run: Path) -> str | None:
    """The step that is running, or that ran last. Their folders are numbered."""
    steps = sorted(folder.name for folder in run.glob("[0-9]*-*"))
    return steps[-1].partition("-")[2] if steps else None


def router_progress(log: str) -> str:
    """The detailed router's iteration, how far it is through it, and the violations left."""
    doing = iteration = _PIN_ACCESS
    left = repair = ""
    for line in _ROUTER_LINES.finditer(log):
        if line["iteration"]:
            doing = iteration = f"iteration {line['iteration']}"
        elif line["percent"]:
            doing = f"{iteration} at {line['percent']}%"
        elif line["repair"]:
            repair, doing, left = f"antenna repair {line['repair']}, ", _PIN_ACCESS, ""
        if count := line["left"] or line["found"]:
            # The first pass knows only of those in the part that it has routed.
            is_partial = line["found"] and iteration == "iteration 0"
            left = f", {int(count):,} violations {'so far' if is_partial else 'left'}"
    return repair + doing + left


@contextmanager
def watching(run: Path, log: Path, notify: Callable[[str], None]) -> Iterator[None]:
    """Tell ``notify`` of each step that starts during the block, and of the router's progress."""
    done = threading.Event()

    def watch() -> None:
        shown = None
        while not done.wait(0.5):
            if (doing := latest_step(run)) == _ROUTER:
                doing = router_progress(log.read_text(encoding="utf-8", errors="replace"))
            if doing and doing != shown:
                notify(shown := doing)

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()
