"""A limb core as single gates, with its subtractions and products."""

from collections.abc import Mapping, Sequence

from ...host.sim.netlist import netlist
from ...model import Design
from ..lib.circuit import FlatCircuit, Net
from .jobs import RAMS


class LimbCircuit(FlatCircuit):
    """A product is a row of adders for each bit of a factor, as in long multiplication."""

    def __init__(self, design: Design) -> None:
        super().__init__(netlist(design).verilog, cut=RAMS)

    def _add(
        self, name: str, kind: str, parameters: Mapping[str, str], ports: Mapping[str, list[Net]]
    ) -> None:
        if kind not in ("sub", "mul"):
            super()._add(name, kind, parameters, ports)
            return
        width = len(ports["Y"])
        a, b = (
            (ports[p] + [ports[p][-1] if "1" in parameters[f"{p}_SIGNED"] else "0"] * width)[:width]
            for p in "AB"
        )
        if kind == "sub":
            inverted = [self._gate((name, "not", at), "not", net) for at, net in enumerate(b)]
            total = self._sum(name, a, inverted, "1")
        else:
            total = ["0"] * width
            for shift, bit in enumerate(b):
                if bit != "0":
                    row = [
                        "0" if net == "0" else self._gate((name, shift, "and", at), "and", bit, net)
                        for at, net in enumerate(a[: width - shift])
                    ]
                    total[shift:] = self._sum((name, shift), total[shift:], row, "0")
        for net, found in zip(ports["Y"], total, strict=True):
            self._gate(net, "same", found)

    def _sum(self, name: Net, first: Sequence[Net], second: Sequence[Net], carry: Net) -> list[Net]:
        total = []
        for at, (a, b) in enumerate(zip(first, second, strict=True)):
            reads = [net for net in (a, b, carry) if net != "0"]
            if len(reads) < 2:
                total.append(reads[0] if reads else "0")
                carry = "0"
            else:
                out = self._gate((name, "carry", at), "carry", a, b, carry)
                total.append(self._gate((name, "sum", at), "sum", a, b, carry, out))
                carry = out
        return total

    def _gate(self, net: Net, kind: str, *reads: Net) -> Net:
        self.gates[net] = (kind, reads)
        return net
