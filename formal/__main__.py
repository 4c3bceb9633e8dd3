"""Runs the proofs, and prints a line for each."""

import argparse
import os
import sys
import time
import traceback
from collections.abc import Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from fnmatch import fnmatchcase
from pathlib import Path

from ..host.errors import ToolError
from . import catalogue
from .lib import sby


def main(arguments: Sequence[str] | None = None) -> int:
    """Returns the exit status: 0 if every chosen proof passes, and 1 otherwise."""
    parser = _parser()
    options = parser.parse_args(arguments)
    others = [] if options.search else [*catalogue.COMPARISONS, *catalogue.CALCULATIONS]
    available = [*catalogue.HARNESSES, *others]
    for pattern in options.patterns:
        if not any(fnmatchcase(name, pattern) for name in available):
            parser.error(f"no proof matches {pattern!r}; --list names them")
    patterns = options.patterns or ["*"]
    names = [name for name in available if any(fnmatchcase(name, p) for p in patterns)]
    if options.list:
        print(*names, sep="\n")
        return 0

    pool = ProcessPoolExecutor(min(options.jobs, len(names)))
    try:
        running = [pool.submit(_check, name, options) for name in names]
        return _report(future.result() for future in as_completed(running))
    finally:
        pool.shutdown(cancel_futures=True)


def _parser() -> argparse.ArgumentParser:
    def positive(text: str) -> int:
        if int(text) < 1:
            raise ValueError(text)
        return int(text)

    parser = argparse.ArgumentParser(
        prog="python -m xgcd.formal",
        description="Prove the generated hardware, and the bounds that it relies on.",
    )
    add = parser.add_argument
    add("patterns", nargs="*", metavar="NAME", help="run only these proofs; * is a wildcard")
    add("--list", action="store_true", help="print the names, and run nothing")
    add("--search", action="store_true", help="prove nothing, but look for a counterexample")
    add("--jobs", type=positive, default=os.cpu_count() or 1, help="proofs to run at once")
    add("--time-limit", type=positive, default=sby.TIME_LIMIT, help="seconds for each solver run")
    add("--output", type=Path, default=Path("build/formal"), help="the folder for logs and traces")
    return parser


def _check(name: str, options: argparse.Namespace) -> tuple[bool, str]:
    """Whether the proof ``name`` passes, and its line."""
    folder, began = options.output.absolute() / name, time.monotonic()
    try:
        if build := catalogue.HARNESSES.get(name):
            (sby.search if options.search else sby.prove)(build(), folder, options.time_limit)
            outcome = "no counterexample in reach" if options.search else "proved"
        elif compare := catalogue.COMPARISONS.get(name):
            compare()(folder, options.time_limit)
            outcome = "proved"
        else:
            outcome = catalogue.CALCULATIONS[name]()
    except Exception as error:  # noqa: BLE001 - a broken proof must not hide the others.
        if not (isinstance(error, ToolError) and error.log):
            folder.mkdir(parents=True, exist_ok=True)
            (folder / "error.log").write_text(traceback.format_exc(), encoding="utf-8")
            return False, f"{name}: {error} (log: {folder / 'error.log'})"
        return False, f"{name}: {error}"
    return True, f"{name}: {outcome} ({time.monotonic() - began:.0f} s)"


def _report(outcomes: Iterable[tuple[bool, str]]) -> int:
    verdicts = []
    for passed, line in outcomes:
        print(f"{'ok' if passed else 'FAILED':8}{line}", flush=True)
        verdicts.append(passed)
    print(f"{verdicts.count(True)} passed, {verdicts.count(False)} failed")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
