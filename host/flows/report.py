"""``report.json``: how far a build for an FPGA or a chip got, and what it measured."""

import json
import os
import shlex
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Self

from ...model import Design
from ...model.options import flags
from ...model.presets import preset_name
from ..errors import InputError, ToolError
from ..tools.files import write_whole

#: Keys may be added within one format, so a reader ignores those that it does not know.
FORMAT = 1


@dataclass(kw_only=True)
class Report:
    """A flow fills this in as it goes, and writes it after each stage.

    Attributes:
        flow: ``"ecp5"`` or ``"sky130"``.
        command: The command line that repeats the build, less the output folder.
        target: The board, the part or the cell library.
        stage: The last stage that was completed, if any.
        ok: The build reached the stage that was asked for, and passed its checks.
        failure: Why not, in one line. It is ``None`` while the build runs.
        tools: The version of each.
        cycles: Those of a constant-time job at full width, if the core has that mode. For
            ``poly`` they leave out loading and unloading.
        clock_ns: The period that was asked for.
        period_ns: The shortest period that ``stage`` shows to work.
        figures: The flow's own measurements, each with its unit in its name.
    """

    flow: str
    command: str
    design: Design
    target: str
    stage: str | None = None
    ok: bool = False
    failure: str | None = None
    tools: dict[str, str] = field(default_factory=dict)
    cycles: int | None = None
    clock_ns: float | None = None
    period_ns: float | None = None
    figures: dict[str, float] = field(default_factory=dict)

    @property
    def preset(self) -> str | None:
        """The design's name, if it has one."""
        return preset_name(self.design)

    @property
    def latency_us(self) -> float | None:
        """``cycles`` at ``period_ns``."""
        if self.cycles is None or self.period_ns is None:
            return None
        return round(self.cycles * self.period_ns / 1000, 4)

    def to_json(self) -> dict[str, object]:
        """The file's contents."""
        derived = {"preset": self.preset, "latency_us": self.latency_us}
        return {"format": FORMAT, **asdict(self), **derived}

    def write(self, folder: Path) -> None:
        """Replaces ``report.json`` in ``folder``."""
        write_whole(folder / "report.json", json.dumps(self.to_json(), indent=2) + "\n")

    @contextmanager
    def recording(self, folder: Path) -> Iterator[None]:
        """Writes this before the block, and after it with ``ok`` or the ``failure`` filled in."""
        self.write(folder)
        try:
            yield
        except ToolError as error:
            self.failure = error.message  # The log's path would mean nothing on another machine.
            raise
        except Exception as error:
            self.failure = str(error).partition("\n")[0] or type(error).__name__
            raise
        except BaseException:
            self.failure = "interrupted"
            raise
        else:
            self.ok = True
        finally:
            self.write(folder)

    @classmethod
    def read(cls, name: str | os.PathLike[str]) -> Self:
        """The report in a file. Raises :class:`InputError` if it holds none."""
        try:
            stored = json.loads(Path(name).read_bytes())
            if stored["format"] != FORMAT:
                raise ValueError(f"its format is {stored['format']!r}, not {FORMAT}")
            known = {each.name: stored[each.name] for each in fields(cls) if each.name in stored}
            known["design"] = Design(**stored["design"])
            return cls(**known)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise InputError(f"cannot read the report {name}: {error}") from None


def command_line(command: str, design: Design, options: Mapping[str, object]) -> str:
    """A report's ``command``, with the design and the flow's ``options`` that are not ``None``."""
    preset = preset_name(design)
    named = {"preset": preset} if preset else {"engine": design.engine, **design.named_options}
    given = {name: value for name, value in options.items() if value is not None}
    return shlex.join(["xgcd", command, *flags(named | given)])


def worst_cycles(design: Design) -> int | None:
    """The ``cycles`` of a report. The benches and proofs hold the RTL to this count."""
    from ...rtl import make_engine  # Amaranth is slow to import

    return make_engine(design).constant_cycles if design.has_bound else None
