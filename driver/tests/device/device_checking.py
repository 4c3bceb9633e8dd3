# amaranth: UnusedElaboratable=no
"""A peripheral with the self-check, as a Verilated model behind upset_harness.cpp."""

from functools import cache
from pathlib import Path

from c_tools import tool
from device_cores import SHARED_OBJECT, load_master
from device_library import READ, WAIT, WRITE, Port

from xgcd.host.sim.declarations import declared
from xgcd.host.tools.harness_build import compile_harness
from xgcd.model import Design
from xgcd.model import spi_protocol as spi
from xgcd.model.registers import GCD_REGISTERS
from xgcd.rtl import make_peripheral, verilog

# Each number has two words, so that a fault can fall between them.
DESIGNS = {
    "full": Design(engine="jump", width=34, steps=2, with_scale=True, self_check=True),
    "built-in": Design(engine="jump", modulus=2**33 + 13, steps=2, self_check=True),
    "curve": Design(engine="jump", width=225, steps=1, inverse_only=True, self_check=True),
    "p25519": Design(engine="jump", modulus="p25519", steps=1, self_check=True),
}


class CheckingCore:
    """One of ``DESIGNS`` on ``bus``, or else the Verilog ``text``. It can stand for ``Cores``.

    Attributes:
        flip_flops: The name of each, and the first two arguments by which the master strikes it.
    """

    def __init__(self, name, bus, text=None):
        tool("verilator")
        self.designs, self.bus, design = {name: DESIGNS[name]}, bus, DESIGNS[name]
        text = text or verilog(design, bus=bus)
        paths = {each.path: each.width for each in declared(text) if each.is_register}
        self.flip_flops = {
            f"{path}[{place}]": (target, place)
            for target, (path, width) in enumerate(paths.items())
            for place in range(width)
        }
        harness = Path(__file__).with_name("upset_harness.cpp").read_text(encoding="utf-8")
        library = compile_harness(
            {"core.v": _strikable(text, paths), "harness.cpp": _macros(design, bus) + harness},
            title="a core with the self-check",
            prefix="Vtop",
            compiler_flags=["-O0"],
            link_flags=SHARED_OBJECT,
        )
        self.master = load_master(library)

    def choose(self, name):
        """The master, with the core freshly reset."""
        self.master.reset()
        return self.master

    def port(self, *, interrupt):
        """A port with no Python in it."""
        port = Port(read=READ(("port_read", self.master)), write=WRITE(("port_write", self.master)))
        if interrupt:
            port.wait = WAIT(("port_wait", self.master))
        return port


checking_core = cache(CheckingCore)


def _strikable(text, paths):
    """At a rise of ``strike``, bit ``place`` of register number ``target`` flips."""
    ports = "input strike, input [15:0] target, place,"
    cases = "".join(f"{at}: {path} <= {path} ^ (1'b1 << place);\n" for at, path in enumerate(paths))
    process = f"always @(posedge strike) case (target)\n{cases}endcase\nendmodule"
    return text.replace("module xgcd(", f"module xgcd({ports}", 1).replace("endmodule", process, 1)


def _macros(design, bus):
    adapter, command = make_peripheral(design, bus), GCD_REGISTERS["command"]
    values = {
        bus.upper().replace("-", "_"): 1,
        **{name: getattr(adapter, name) for name in ("CLOCK", "RESET", "RESET_LEVEL")},
        **{name: getattr(spi, f"{name}_CLOCKS") for name in ("HALF_PERIOD", "HOLD", "IDLE")},
        "SPI_WRITE": spi.WRITE,
        "SPI_OK": int(spi.SpiStatus.OK),
        "COMMAND": command.offset,
        "RECEIPT": GCD_REGISTERS["receipt"].offset,
        "ACKNOWLEDGE": command["acknowledge"].mask,
        "MAX_CYCLES": adapter.peripheral.binding.max_cycles(),
    }
    return "".join(f"#define {name} {value}\n" for name, value in values.items())
