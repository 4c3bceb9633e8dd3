"""The ``xgcd`` command, what a run of it leaves, and stand-ins for the tools that it runs."""

import sysconfig
from collections import namedtuple
from pathlib import Path

XGCD = Path(sysconfig.get_path("scripts"), "xgcd")

Outcome = namedtuple("Outcome", "status out err")


def refusal(outcome, status=2):
    """The one line of a run that ended with ``status`` and printed no result."""
    assert (outcome.status, outcome.out) == (status, "")
    (line,) = outcome.err.splitlines()
    return line


def script(path, text):
    """Makes ``path`` a shell script."""
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path
