"""The Verilog of a Wishbone peripheral, through the cache."""

from pathlib import Path

from xgcd.host.sim.netlist import generator_sources
from xgcd.host.tools.cache import cached
from xgcd.model import Design


def peripheral_verilog(design: Design, name: str) -> str:
    """The module ``name``. The generator runs only if the cache lacks it."""

    def build(folder: Path, log: Path) -> None:
        from xgcd.rtl import verilog  # Amaranth is slow to import

        (folder / "core.v").write_text(verilog(design, name, bus="wishbone"), encoding="utf-8")

    folder = cached("peripheral", [repr(design), name, *generator_sources()], build)
    return (folder / "core.v").read_text(encoding="utf-8")
