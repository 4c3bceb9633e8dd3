"""What the FPGA and ASIC flows do alike: the command line and the report."""

import shlex
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ...model import Design
from ...model.options import flag
from ...model.presets import preset_name
from ..errors import ToolError
from .report import Report


def command_line(command: str, design: Design, options: Iterable[object]) -> str:
    """A report's ``command``: ``xgcd``, the command, the design and the flow's own ``options``."""
    return shlex.join(["xgcd", command, *_design_arguments(design), *map(str, options)])


def _design_arguments(design: Design) -> list[str]:
    if preset := preset_name(design):
        return ["--preset", preset]
    words = ["--engine", design.engine]
    for name in design.changes:
        if isinstance(value := getattr(design, name), bool):
            words.append(flag(name, value))
        elif name != "engine":
            words += [flag(name), str(value)]
    return words


@contextmanager
def recording(report: Report, folder: Path) -> Iterator[None]:
    """Writes ``report`` before the block, and after it with ``ok`` or the ``failure`` filled in."""
    report.write(folder)
    try:
        yield
    except ToolError as error:
        report.failure = error.message  # The log's path would mean nothing on another machine.
        raise
    except Exception as error:
        report.failure = str(error).partition("\n")[0] or type(error).__name__
        raise
    except BaseException:
        report.failure = "interrupted"
        raise
    else:
        report.ok = True
    finally:
        report.write(folder)
