"""Measures where the squarer's cycles go, in its simulated RTL, and prints a Markdown table."""

import time
from collections import defaultdict

from amaranth.hdl import Cat, Module, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from xgcd.model import Design, Status
from xgcd.model.notation.markdown import markdown_table
from xgcd.model.vdf import derive_discriminant
from xgcd.rtl.vdf.engine import VdfEngine
from xgcd.tb.lib.units import open_unit

SEED = b"xgcd"
WIDTHS = (1024, 2048)
SQUARINGS = 1000


class Profiled(wiring.Component):
    """A squarer whose result is its status, and the cycles in each section of its first job."""

    def __init__(self, design: Design) -> None:
        self.engine = VdfEngine(design)
        self.sections = defaultdict(list)
        for step, at in self.engine.machine.at.items():
            self.sections[step.section].append(at)
        counts = data.StructLayout({"status": Status, **dict.fromkeys(self.sections, 32)})
        request = stream.Signature(self.engine.request.payload.shape())
        super().__init__({"request": In(request), "result": Out(stream.Signature(counts))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.engine = engine = self.engine
        wiring.connect(m, wiring.flipped(self.request), engine.request)
        m.d.comb += [
            self.result.valid.eq(engine.result.valid),
            self.result.payload.status.eq(engine.result.payload.status),
            engine.result.ready.eq(self.result.ready),
        ]
        for name, steps in self.sections.items():
            count = Signal(32, name=f"in_{name}")
            m.d.sync += count.eq(count + (Cat(steps).any() & ~engine.request.ready))
            m.d.comb += self.result.payload[name].eq(count)
        return m


def profile(width: int) -> dict[str, str]:
    """The table's column for a core of this width, on a discriminant that fills it."""
    request = {"discriminant": -derive_discriminant(SEED, width), "a": 2, "b": 1}
    with open_unit(Profiled(Design(engine="vdf", width=width)), max_cycles=1 << 31) as unit:
        started = time.perf_counter()
        counts, cycles = unit.exchange(request | {"iterations": SQUARINGS})
        seconds = time.perf_counter() - started
    if counts.pop("status") != Status.OK:
        raise RuntimeError(f"the {width}-bit core flagged its job")
    means = {name: f"{n / SQUARINGS:,.1f}" for name, n in (counts | {"all": cycles}).items()}
    return means | {"seconds in all": f"{seconds:.0f}"}


if __name__ == "__main__":
    columns = [profile(width) for width in WIDTHS]
    rows = ([name, *(column[name] for column in columns)] for name in columns[0])
    print(markdown_table([["Section", *(f"{width} bits" for width in WIDTHS)], *rows]))
