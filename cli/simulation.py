"""The options of every command that runs jobs on a simulated core."""

import os
from argparse import Namespace
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..host.sim.session import BACKENDS
from .arguments import Parser, UsageError
from .console import say


def add_simulator_options(parser: Parser) -> None:
    """Add ``--trace`` and ``--simulator``."""
    parser.add_argument("--trace", metavar="FILE", help="write waveforms, as VCD")
    parser.add_argument(
        "--simulator",
        choices=BACKENDS,
        help="auto (the default): Verilator if it is installed, or else Amaranth's own",
    )


def simulator_options(args: Namespace) -> dict[str, Any]:
    """The arguments of a core for those options.

    It refuses a ``--trace`` that would mix with the results, or replace the batch file.
    """
    trace, batch = args.trace, getattr(args, "batch", None)
    if trace == "-":
        raise UsageError("--trace needs a file: standard output carries the results")
    if trace is not None and batch is not None:
        with suppress(OSError):  # A file that is not there cannot be lost.
            source = os.fstat(0) if batch == "-" else Path(batch).stat()
            if os.path.samestat(Path(trace).stat(), source):
                raise UsageError(f"--trace {trace} would overwrite the batch file")
    return {"simulator": args.simulator or "auto", "trace": trace, "notify": say}
