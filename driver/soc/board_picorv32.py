"""Building the system of soc.v."""

from importlib.resources import files

from board import FIRMWARE, HERE, Board
from peripheral import peripheral_verilog

from xgcd.host.errors import ToolError
from xgcd.host.tools.harness_build import compile_harness
from xgcd.model import Design

TITLE = "PicoRV32 (rv32im) on Wishbone"


def build(design: Design) -> Board:
    """The system with a core of ``design``."""
    try:
        cpu = files("pythondata_cpu_picorv32") / "verilog" / "picorv32.v"
    except ModuleNotFoundError:
        raise ToolError("PicoRV32 was not found: `make setup` installs it") from None
    paths = (cpu, HERE / "soc.v", HERE / "main.cpp")
    sources = {path.name: path.read_text(encoding="utf-8") for path in paths}
    sources["xgcd.v"] = peripheral_verilog(design, "xgcd")
    simulator = compile_harness(sources, title="the system", top="soc", prefix="Vtop")
    return Board(simulator=simulator, sources=FIRMWARE / "picorv32")
