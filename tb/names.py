"""Short names for designs, to pick tests by with ``pytest -k``."""

from dataclasses import fields

from ..model import Design


def short_name(design: Design) -> str:
    """Such as ``pm17-4-2-inverse_only-no_late_selects``: only options that were changed show."""
    parts = [f"{design.engine}{design.width}", str(design.even), str(design.odd)]
    for field in fields(design):
        value = getattr(design, field.name)
        if isinstance(value, bool) and value != field.default:
            parts.append(field.name if value else f"no_{field.name}")
    return "-".join(parts)
