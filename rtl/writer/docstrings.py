"""The Verilog's comments, from the docstrings of the components."""

import inspect
import re
from collections.abc import Iterable, Sequence

from amaranth.hdl import Elaboratable

# Not every tool reads more than ASCII, even in a comment.
_SPELLINGS = str.maketrans(
    {
        "−": "-",
        "·": "*",
        "×": "*",
        "÷": "/",
        "±": "+/-",
        "≤": "<=",
        "≥": ">=",
        "≡": "==",
        "←": "<-",
        "→": ">",
        "δ": "delta",
        "η": "eta",
        "⌊": "floor(",
        "⌋": ")",
        "²": "^2",
        "─": "-",
        "│": "|",
        "–": "-",
        **dict.fromkeys("┬┐└├┤┘", "+"),
    }
)


def plain(text: str) -> str:
    """``text`` in ASCII, and without the marks of reStructuredText."""
    text = re.sub(r":\w+:`(?:~[\w.]*\.)?([^`]*)`", r"\1", text).replace("``", "").replace("::", ":")
    return text.translate(_SPELLINGS).encode("ascii", "namereplace").decode()


def module_comment(origins: Iterable[Elaboratable]) -> str:
    """The prose of the component among a fragment's ``origins``, without its sections."""
    for kind in map(type, origins):
        if not kind.__module__.startswith("amaranth.hdl"):
            return re.split(r"(?m)^\w+(?::|\n-+)$", inspect.getdoc(kind) or "")[0].strip()
    return ""


def port_comment(component: object, path: Sequence[str]) -> str:
    """What a ``Ports:`` section says of a member or a field, or else of the nearest around it."""
    entries = _entries(type(component))
    for length in range(len(path), 0, -1):
        if sentence := entries.get(".".join(path[:length])):
            rest = ".".join(path[length:])
            return f"{sentence.removesuffix('.')}: {rest}." if rest else sentence
    return ""


def _entries(kind: type) -> dict[str, str]:
    """The sentence for each name in the ``Ports:`` sections of a class and of its bases."""
    found: dict[str, str] = {}
    for base in reversed(kind.__mro__):
        section = inspect.cleandoc(base.__doc__ or "").partition("\nPorts:\n")[2].split("\n\n")[0]
        for entry in re.split(r"\n {4}(?=\S)", section) if section else ():
            names, _, sentence = " ".join(entry.split()).partition(": ")
            found |= dict.fromkeys(names.split(", "), sentence)
    return found
