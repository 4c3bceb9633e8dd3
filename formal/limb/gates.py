"""A limb core as single gates, with its subtractions and products."""

from collections.abc import Mapping, Sequence

from ...host.sim.netlist import netlist
from ...model import Design
from ..lib.circuit import FlatCircuit, Net, cell_operands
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
        a, b = cell_operands(parameters, ports)
        if kind == "sub":
            inverted = [self.gate((name, "not", at), "not", net) for at, net in enumerate(b)]
            total = self._sum(name, a, inverted, "1")
        else:
            total = ["0"] * width
            for shift, bit in enumerate(b):
                if bit != "0":
                    row = [
                        "0" if net == "0" else self.gate((name, shift, "and", at), "and", bit, net)
                        for at, net in enumerate(a[: width - shift])
                    ]
                    total[shift:] = self._sum((name, shift), total[shift:], row, "0")
        for net, found in zip(ports["Y"], total, strict=True):
            self.gate(net, "same", found)

    def _sum(self, name: Net, first: Sequence[Net], second: Sequence[Net], carry: Net) -> list[Net]:
        total: list[Net] = []
        for at, (a, b) in enumerate(zip(first, second, strict=True)):
            reads = [net for net in (a, b, carry) if net != "0"]
            if len(reads) < 2:
                total.append(reads[0] if reads else "0")
                carry = "0"
            else:
                total.append((name, "sum", at))
                carry = self.full_adder(total[-1], a, b, carry)
        return total
