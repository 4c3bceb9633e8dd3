"""How a proof fails."""

from ...host.errors import ToolError


class NotProvedError(ToolError):
    """A claim is false, its induction does not close, a cover is out of reach, or time ran out."""


def require(holds: bool, complaint: str) -> None:
    """Like ``assert``, but ``python -O`` cannot remove it."""
    if not holds:
        raise NotProvedError(complaint)


def require_cover(name: str, is_reached: bool) -> None:
    """Fails a calculation unless some case met its assumptions and gave its claim work to do."""
    require(is_reached, f"found no case that reaches cover_{name}")
