"""Short names for designs, to pick tests by with ``pytest -k``."""

import re

from ...model import Design
from ...model.jobs import POLY


def short_name(design: Design) -> str:
    """Such as ``pm17-4-2-inverse_only-no_late_selects``: only options that were changed show.

    A ``poly`` design has its ring and its lanes: ``poly-sntrup761_rq-64``.
    """
    if design.job is POLY:
        return f"poly-{re.sub(r'[^a-z0-9]+', '_', design.ring)}-{design.lanes}"
    parts = [f"{design.engine}{design.width}", *re.findall(r"\d+", design.tuning)]
    for name in design.changes:
        if isinstance(value := getattr(design, name), bool):
            parts.append(name if value else f"no_{name}")
    return "-".join(parts)
