"""Building the system of litex_soc.py."""

from collections.abc import Mapping
from importlib.metadata import PackageNotFoundError, version
from importlib.resources import files
from pathlib import Path
from typing import Any

from board import FIRMWARE, HERE, Board

from xgcd.host.errors import ToolError
from xgcd.host.sim.netlist import generator_sources
from xgcd.host.tools.cache import cached
from xgcd.host.tools.harness_build import compile_harness
from xgcd.model import Design

TITLE = "VexRiscv (full, rv32im, cold caches) in LiteX"

_PACKAGES = ("litex", "migen", "pythondata-cpu-vexriscv")


def build(
    design: Design, others: Mapping[str, Mapping[str, Any]] | None = None, **options: Any
) -> Board:
    """The system with a core of ``design``. The other arguments are those of ``ExampleSoc``."""
    try:
        versions = [version(name) for name in _PACKAGES]
    except PackageNotFoundError as error:
        raise ToolError(f"{error.name} was not found: `make setup` installs it") from None

    def generate(folder: Path, log: Path) -> None:
        from litex_soc import ExampleSoc, write_system  # LiteX and Amaranth are slow to import

        write_system(ExampleSoc(design, others or {}, **options), folder)

    wrapper = sorted(Path(str(files("xgcd.fpga")), "litex").glob("*.py"))
    scripts = [path.read_bytes() for path in (HERE / "litex_soc.py", *wrapper)]
    inputs = [repr((design, others, options)), *versions, *scripts, *generator_sources()]
    folder = cached("litex", inputs, generate)

    paths = (*sorted(folder.glob("*.v")), HERE / "main.cpp")
    sources = {path.name: path.read_text(encoding="utf-8") for path in paths}
    return Board(
        simulator=compile_harness(sources, title="the system", top="soc", prefix="Vtop"),
        sources=FIRMWARE / "litex",
        includes=(folder,),
        word_bytes=options.get("bus_data_width", 32) // 8,
    )
