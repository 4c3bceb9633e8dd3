"""The covers of the calculations, which a solver does not find for them."""

from .sby import UnprovedError


def require_cover(name: str, is_reached: bool) -> None:
    """Fails a calculation unless some case met its assumptions and gave its claim work to do."""
    if not is_reached:
        raise UnprovedError(f"found no case that reaches cover_{name}")
