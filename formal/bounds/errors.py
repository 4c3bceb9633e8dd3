"""The ways in which a check can fail."""


class NotProved(Exception):
    """The checker could not establish a claim, which may or may not be true."""


class Refuted(NotProved):
    """The claim is false, and the message gives a counterexample."""


def require(condition: bool, complaint: str) -> None:
    """Like ``assert``, but ``python -O`` cannot remove it."""
    if not condition:
        raise NotProved(complaint)
