"""Short names that tell the designs of one sweep apart."""

from collections.abc import Sequence

from ...model import Design
from .space import SWEPT_OPTIONS

#: The options that are on or off, and the default of each.
SWITCHES = {name: option.default for name, option in SWEPT_OPTIONS.items() if option.is_switch}
_LONGEST_MODULUS = 20


def tuning(design: Design) -> str:
    """The engine's own numbers, as a label."""
    return own.label.format(**vars(design)) if (own := design.description.tuning) else ""


def modulus_words(design: Design) -> str:
    """The built-in modulus as a label, which has room for any name but not for every number."""
    text = str(design.modulus)
    return f"mod {text}" if len(text) <= _LONGEST_MODULUS else f"mod {text[:8]}...{text[-8:]}"


def traits(design: Design, among: Sequence[Design], *, leave_out: Sequence[str] = ()) -> list[str]:
    """The width, the modulus and the switches of ``design``, where they differ ``among`` these."""
    words = []
    if "width" not in leave_out and any(other.width != design.width for other in among):
        words.append(f"{design.width} bits")
    moduli_differ = any(other.modulus != design.modulus for other in among)
    if design.modulus and moduli_differ and "modulus" not in leave_out:
        words.append(modulus_words(design))
    for name, default in SWITCHES.items():
        value = getattr(design, name)
        differs = any(getattr(other, name) != value for other in among)
        if value != default and differs and name not in leave_out:
            words.append("no " * (not value) + name.replace("_", " "))
    return words


def short_name(design: Design, among: Sequence[Design]) -> str:
    """A name that no other design ``among`` these has."""
    return ", ".join([f"{design.engine} {tuning(design)}".strip(), *traits(design, among)])
