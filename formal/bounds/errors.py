"""The ways in which a check can fail."""


class NotProvedError(Exception):
    """The checker could not establish a claim, which may or may not be true."""


class RefutedError(NotProvedError):
    """An iteration count is false: the run from the values ``first`` takes longer."""

    def __init__(self, bits: int, limit: int, first: tuple[int, int]) -> None:
        super().__init__(bits, limit, first)
        self.bits, self.limit, self.first = bits, limit, first

    def __str__(self) -> str:
        return f"at {self.bits} bits, the run from {self.first} takes over {self.limit} iterations"


def require(condition: bool, complaint: str) -> None:
    """Like ``assert``, but ``python -O`` cannot remove it."""
    if not condition:
        raise NotProvedError(complaint)
