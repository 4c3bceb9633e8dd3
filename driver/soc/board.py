"""What a simulated system gives to the firmware that is built for it."""

from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
FIRMWARE = HERE / "firmware"


@dataclass(frozen=True, kw_only=True)
class Board:
    """A system that has been built.

    Attributes:
        simulator: main.cpp around the system, whose RAM starts out holding firmware.hex.
        sources: The folder of its board.h, board.c, start.S and memory.ld.
        includes: The folders of the generated files that those include.
        word_bytes: The width of its RAM, and so of a line of firmware.hex.
    """

    simulator: Path
    sources: Path
    includes: tuple[Path, ...] = ()
    word_bytes: int = 4
