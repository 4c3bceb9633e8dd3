"""The order of the pins around a datapath that is as wide as its operands."""

import re
from collections.abc import Sequence

from .macro import Macro

# A wider port is a whole operand, and each of its bits goes to a slice of its own.
_WIDEST_STREAM = 64


def is_bit_sliced(macro: Macro) -> bool:
    """Whether pins in the order of their bits serve it better than pins that follow the logic."""
    return any(width > _WIDEST_STREAM for width in macro.ports.values())


def pin_order(macro: Macro, die: Sequence[float]) -> str:
    """LibreLane's list of the pins on each edge.

    It starts in the middle of the bottom edge with the narrow ports, which puts the clock's pin
    nearest to the root of its tree. The operands follow anticlockwise, bit by bit. Each slice
    then has its pins side by side, and draws all of its rows together.
    """
    places = [
        (bit if width > _WIDEST_STREAM else -1, f"{name}[{bit}]" if width > 1 else name)
        for name, width in macro.ports.items()
        for bit in range(width)
    ]
    pins = [re.escape(name) for _, name in sorted(places, key=lambda place: place[0])]

    width, height = die
    ends = (width / 2, width / 2 + height, 3 * width / 2 + height, 3 * width / 2 + 2 * height)
    right, top, left, bottom = (round(len(pins) * end / (2 * (width + height))) for end in ends)
    # Each edge's pins run from left to right, or upwards.
    edges = {
        "S": pins[bottom:] + pins[:right],
        "E": pins[right:top],
        "N": pins[top:left][::-1],
        "W": pins[left:bottom][::-1],
    }
    return "".join(f"#{edge}\n" + "".join(f"{p}\n" for p in each) for edge, each in edges.items())
