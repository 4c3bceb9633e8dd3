"""The Verilog that a flow starts from."""

import codecs
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ..host import InputError
from ..host.notation.numbers import quote
from ..model import Design
from ..model.top_level import TOP

CLOCK = "clk"

_IDENTIFIER = r"[A-Za-z_][A-Za-z0-9_$]*"


@dataclass(frozen=True)
class VerilogFile:
    """A file's text, and where it was read from unless it was generated."""

    text: bytes
    path: Path | None = None


@dataclass(frozen=True, kw_only=True)
class Circuit:
    """Verilog sources, their top module and its clock input.

    ``top`` is ``None`` for the only module that no other instantiates. Both names are plain
    identifiers, so neither can be read as a command or a pattern in a tool's script.
    """

    sources: tuple[VerilogFile, ...]
    top: str | None = None
    clock: str = CLOCK

    def __post_init__(self) -> None:
        if self.top is not None and not re.fullmatch(_IDENTIFIER, self.top):
            raise InputError(f"the top module {quote(self.top)} is not a plain Verilog name")
        if not re.fullmatch(rf"{_IDENTIFIER}(\[[0-9]+\])?", self.clock):
            raise InputError(
                f"the clock {quote(self.clock)} is not a plain Verilog name, or one bit of one"
            )

    @classmethod
    def from_design(cls, design: Design) -> Self:
        """The core as ``xgcd generate`` writes it."""
        from ..host.sim.netlist import netlist  # slow to import

        return cls(sources=(VerilogFile(netlist(design).verilog.encode()),), top=TOP)

    @classmethod
    def from_files(
        cls, files: Sequence[str | os.PathLike[str]], *, top: str | None = None, clock: str = CLOCK
    ) -> Self:
        """Verilog or SystemVerilog files, in the order in which a tool should read them.

        Raises:
            InputError: A file cannot be read, or a name is not an identifier.
        """
        sources = []
        for file in map(Path, files):
            try:
                sources.append(VerilogFile(file.read_bytes().removeprefix(codecs.BOM_UTF8), file))
            except OSError as error:
                raise InputError(f"cannot read {file}: {error.strerror}") from None
        return cls(sources=tuple(sources), top=top, clock=clock)

    @property
    def is_generated(self) -> bool:
        """Whether none of it comes from the user's files."""
        return not any(source.path for source in self.sources)
