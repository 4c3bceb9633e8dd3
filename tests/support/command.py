"""What a run of the ``xgcd`` command leaves."""

from collections import namedtuple

Outcome = namedtuple("Outcome", "status out err")


def refusal(outcome, status=2):
    """The one line of a run that ended with ``status`` and printed no result."""
    assert (outcome.status, outcome.out) == (status, "")
    (line,) = outcome.err.splitlines()
    return line
