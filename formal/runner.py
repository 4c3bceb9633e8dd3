"""Running proofs side by side."""

import signal
import time
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from ..host.errors import ToolError
from ..host.tools.workers import Send, run_apart
from .lib import sby
from .lib.errors import NotProvedError
from .lib.proof import Method, Proof


@dataclass(frozen=True)
class Settings:
    """How to run them.

    Attributes:
        folder: Gets a folder of logs and traces for each proof.
        time_limit: The seconds for each run of a tool, and for each calculation.
        search: Prove nothing, but have the solver look for a run that breaks a claim.
    """

    folder: Path
    time_limit: float = sby.TIME_LIMIT
    parallel: int = 1
    search: bool = False


@dataclass(frozen=True)
class Outcome:
    """Whether a proof passed, and in words what it found or why it failed."""

    proof: Proof
    passed: bool
    words: str
    seconds: float

    def __str__(self) -> str:
        if not self.passed:
            return f"FAILED  {self.proof.name}: {self.words}"
        if self.proof.method is Method.INFERENCE:
            return f"ok      {self.proof.name}: inferred from what it assumes"
        return f"ok      {self.proof.name}: {self.words} ({self.seconds:.0f} s)"


def run_proofs(
    proofs: Sequence[Proof],
    settings: Settings,
    finished: Callable[[Outcome], None],
    working: Callable[[list[Proof]], None],
) -> list[Outcome]:
    """The outcome of each. ``finished`` gets it at once, and ``working`` the proofs in hand."""
    outcomes: dict[str, Outcome] = {}

    def work(proof: Proof, send: Send) -> None:
        began = time.monotonic()
        send((*_attempt(proof, settings), time.monotonic() - began))

    def received(proof: Proof, message: tuple[bool, str, float]) -> None:
        outcomes[proof.name] = Outcome(proof, *message)

    def ended(proof: Proof, death: str) -> None:
        finished(outcomes.setdefault(proof.name, Outcome(proof, False, death, 0)))

    run_apart(
        proofs, work, parallel=settings.parallel, received=received, ended=ended, working=working
    )
    return [outcomes[proof.name] for proof in proofs]


def _attempt(proof: Proof, settings: Settings) -> tuple[bool, str]:
    folder = settings.folder.absolute() / proof.name
    try:
        return True, _check(proof, folder, settings)
    except Exception as error:  # noqa: BLE001 - a broken proof must not hide the others.
        if isinstance(error, ToolError) and error.log:
            return False, str(error)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "error.log").write_text(traceback.format_exc(), encoding="utf-8")
        return False, f"{error} (log: {folder / 'error.log'})"


def _check(proof: Proof, folder: Path, settings: Settings) -> str:
    limit = settings.time_limit
    if proof.method is Method.SOLVER:
        (sby.search if settings.search else sby.prove)(proof.work(), folder, limit)
        return "no counterexample in reach" if settings.search else "proved"
    if proof.method is Method.COMPARISON:
        proof.work()(folder, limit)
        return "proved"

    def give_up(number: int, frame: object) -> NoReturn:
        raise NotProvedError(f"no answer in {limit:g} s")

    signal.signal(signal.SIGALRM, give_up)
    signal.setitimer(signal.ITIMER_REAL, limit)
    try:
        return str(proof.work())
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
