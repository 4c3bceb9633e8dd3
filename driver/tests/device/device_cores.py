"""The peripherals that the driver is tested on, as one Verilated model behind harness.cpp."""

import ctypes
from pathlib import Path

from peripheral import peripheral_verilog

from xgcd.host.tools.harness_build import compile_harness
from xgcd.model import Design
from xgcd.model.registers import ADDRESS_BITS
from xgcd.tb.peripheral.datasheet import longest_wait

SMALL_CORES = {
    "full": Design(engine="jump", width=70, steps=2),
    "inverter": Design(engine="jump", width=64, steps=1, constant_time=True, inverse_only=True),
    "variable": Design(engine="pm", width=20, even=2, odd=2),
    "scaled": Design(engine="jump", width=32, steps=1, with_scale=True, with_step_count=True),
    # The quickest to build of the cores that are wide enough for xgcd_invert_p25519.
    "sict": Design(engine="sict", width=255, inverse_only=True),
    "limb": Design(engine="limb", width=100, with_scale=True),
}
# Numbers of eight words have code of their own in the driver. This core does them in few cycles.
CURVE_CORES = {
    "curve": Design(
        engine="jump", width=256, steps=1, constant_time=True, inverse_only=True, with_scale=True
    ),
    "curve-limb": Design(engine="limb", width=256),
}

# Python may already have loaded a C++ library that is older than this compiler's.
SHARED_OBJECT = ("-shared", "-static-libstdc++", "-static-libgcc", "-Wl,--exclude-libs,ALL")


def load_master(path):
    """The bus master that a harness has been compiled into."""
    master = ctypes.CDLL(str(path))
    master.transfer.argtypes = [ctypes.c_int, ctypes.c_uint32, ctypes.c_uint32]
    master.transfer.restype = ctypes.c_int64
    master.cycles.restype = ctypes.c_uint64
    return master


class Cores:
    """``designs``, by name, and the bus master that reaches one of them at a time."""

    def __init__(self, designs, verilog=peripheral_verilog):
        self.designs = designs
        harness = Path(__file__).with_name("harness.cpp").read_text(encoding="utf-8")
        sources = {"cores.v": _top(len(designs)), "harness.cpp": harness}
        for index, design in enumerate(designs.values()):
            sources[f"core{index}.v"] = verilog(design, f"core{index}")
        path = compile_harness(
            sources,
            title="the cores",
            top="cores",
            prefix="Vtop",
            compiler_flags=["-O0"],
            link_flags=SHARED_OBJECT,
        )
        self._master = load_master(path)

    def choose(self, name):
        """The master, with the core ``name`` on its bus and freshly reset."""
        self._master.choose(list(self.designs).index(name), longest_wait(self.designs[name]))
        self._master.reset()
        return self._master


def _top(count):
    instances = "".join(
        f"""
    core{index} at{index}(
        .wb_clk_i(clocks[{index}]), .wb_rst_i(rst), .wb_cyc_i(stb), .wb_stb_i(stb), .wb_we_i(we),
        .wb_adr_i(adr[{ADDRESS_BITS - 1}:0]), .wb_sel_i(4'hf), .wb_dat_i(write_data),
        .wb_dat_o(words[{index}]), .wb_ack_o(acks[{index}]), .wb_err_o(errs[{index}]),
        .irq(irqs[{index}]));"""
        for index in range(count)
    )
    return f"""
module cores(
    input [{count - 1}:0] clocks, input [7:0] chosen, input rst, stb, we,
    input [31:0] adr, write_data, output [31:0] read_data, output ack, err, irq);
    wire [31:0] words[0:{count - 1}];
    wire [{count - 1}:0] acks, errs, irqs;
    wire stray = adr[31:{ADDRESS_BITS}] != 0 || adr[1:0] != 0;
    assign read_data = words[chosen], ack = acks[chosen], irq = irqs[chosen];
    assign err = errs[chosen] || stray;
    {instances}
endmodule
"""
