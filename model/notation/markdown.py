"""Tables in the style of the manual."""

from collections.abc import Sequence


def markdown_table(rows: Sequence[Sequence[object]]) -> str:
    """The first of ``rows`` has the titles."""
    head, *body = (f"| {' | '.join(map(str, row))} |\n" for row in rows)
    return "".join([head, "|---" * len(rows[0]) + "|\n", *body])
