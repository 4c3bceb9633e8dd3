"""Activity as a SAIF file. OpenSTA matches pins and not nets, so every pin has an entry."""

import re
from collections.abc import Iterator, Mapping

from .netlist import GateNetlist
from .simulator import NetActivity


def saif_text(netlist: GateNetlist, activity: NetActivity) -> str:
    """The file, whose outermost instance is called ``macro``."""

    def entries(pins: Mapping[str, int]) -> Iterator[str]:
        yield "(NET"
        for name, net in pins.items():
            high = activity.high_ps[net]
            low = activity.duration_ps - high
            yield f" ({_escaped(name)} (T0 {low}) (T1 {high}) (TC {activity.toggles[net]}))"
        yield ")"

    lines = ["(SAIFILE", '(SAIFVERSION "2.0")', '(DIRECTION "backward")', "(DIVIDER / )"]
    lines += ["(TIMESCALE 1 ps)", f"(DURATION {activity.duration_ps})", "(INSTANCE macro"]
    lines += entries(_port_bits(netlist))
    for cell in netlist.cells:
        lines += [f"(INSTANCE {_escaped(cell.name)}", *entries(cell.pins), ")"]
    return "\n".join([*lines, "))", ""])


def pin_count(netlist: GateNetlist) -> int:
    """The entries in that file."""
    return len(_port_bits(netlist)) + sum(len(cell.pins) for cell in netlist.cells)


def _port_bits(netlist: GateNetlist) -> dict[str, int]:
    return {
        f"{name}[{bit}]" if len(nets) > 1 else name: net
        for name, nets in {**netlist.inputs, **netlist.outputs}.items()
        for bit, net in enumerate(nets)
    }


def _escaped(name: str) -> str:
    return re.sub(r"[][/]", r"\\\g<0>", name)
