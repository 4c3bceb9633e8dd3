"""The texts in ``templates``, in which ``{{name}}`` marks a gap."""

import re
from pathlib import Path

_FOLDER = Path(__file__).with_name("templates")


def filled(name: str, /, **gaps: object) -> str:
    """The template for the file ``name``. What goes in a gap is not searched for more."""
    text = (_FOLDER / f"{name}.in").read_text(encoding="utf-8")
    return re.sub(r"\{\{(\w+)\}\}", lambda gap: str(gaps[gap[1]]), text)
