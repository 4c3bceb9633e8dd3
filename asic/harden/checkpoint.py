"""The record of a finished stage, from which a later build can resume."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from ...host.tools.files import write_whole
from .librelane import State

_FILE = "checkpoint.json"


@dataclass(frozen=True, kw_only=True)
class Checkpoint:
    """LibreLane's ``state`` after a stage, and a ``key`` for all that led to it."""

    key: str
    state: State
    cpu_s: float

    def write(self, run: Path) -> None:
        """Save this in the stage's folder."""
        write_whole(run / _FILE, json.dumps(asdict(self)))

    @classmethod
    def find(cls, run: Path, key: str) -> Self | None:
        """The one in a stage's folder, if it is whole and has this key."""
        try:
            stored = cls(**json.loads((run / _FILE).read_bytes()))
        except (OSError, ValueError, TypeError):
            return None
        return stored if stored.key == key else None


def make_key(*causes: object) -> str:
    """Text that changes with any of ``causes``, which JSON must be able to hold."""
    return hashlib.sha256(json.dumps(causes).encode()).hexdigest()
