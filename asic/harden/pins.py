"""The order of the pins along a datapath that is as wide as its operands."""

import re

from .macro import Macro

# A wider port is a whole operand, and each of its bits goes to a slice of its own.
_WIDEST_STREAM = 64
# Two tracks of met2 for each pin, and some to spare at the corners.
_ORDERED_PITCH_UM = 1.0


def is_bit_sliced(macro: Macro) -> bool:
    """Whether pins in the order of their bits serve it better than pins that follow the logic."""
    return any(width > _WIDEST_STREAM for width in macro.ports.values())


def ordered_width(macro: Macro) -> float:
    """The least width in µm of a die that has room for ``pin_order``."""
    return _ORDERED_PITCH_UM * max(map(len, _edges(macro).values()))


def pin_order(macro: Macro) -> str:
    """LibreLane's list of the pins on each edge, from left to right.

    The operands enter at the bottom and the results leave at the top, both from bit 0 on. That
    draws each slice's rows together, and keeps the wires of the results' selects short.
    """
    lines = [line for edge, pins in _edges(macro).items() for line in (edge, *map(re.escape, pins))]
    return "\n".join(lines) + "\n"


def _edges(macro: Macro) -> dict[str, list[str]]:
    """The narrow ports are at the bottom's middle, which is nearest to the clock tree's root."""
    wide = {name: width for name, width in macro.ports.items() if width > _WIDEST_STREAM}
    narrow = [
        f"{name}[{bit}]" if width > 1 else name
        for name, width in macro.ports.items()
        for bit in range(width)
        if name not in wide
    ]
    bits = range(max(wide.values()))
    sliced = [f"{name}[{bit}]" for bit in bits for name, width in wide.items() if bit < width]
    results = [pin for pin in sliced if pin.startswith("result_")]
    operands = [pin for pin in sliced if not pin.startswith("result_")]
    middle = len(operands) // 2
    return {"#S": operands[:middle] + narrow + operands[middle:], "#N": results}
