"""A peripheral's Verilog: its text, its ports, and the tools that must read it."""

import os
import re
import subprocess
import sys
from dataclasses import replace
from functools import cache

import pytest

from xgcd.model import Design, DesignError
from xgcd.rtl import BUSES, verilog
from xgcd.tb.lib.marks import slow
from xgcd.tb.lib.verilog import registers

OPTIONS = {"with_scale": True, "with_step_count": True, "with_raw_state": True}
DESIGNS = {
    "wishbone": Design(engine="jump", width=8, steps=1, **OPTIONS),
    "axi4-lite": Design(width=9, even=2, odd=2, inverse_only=True),
    "apb": Design(engine="sict", width=33, inverse_only=True),
    "spi": Design(engine="sict", width=8, inverse_only=True),
}
TOPS = {"wishbone": "xgcd", "axi4-lite": "second", "apb": "third", "spi": "fourth"}

# Each bus's clock and reset, then its other inputs and its outputs, with any width above 1.
PORTS = {
    "wishbone": (
        "wb_clk_i wb_rst_i wb_cyc_i wb_stb_i wb_we_i wb_adr_i:14 wb_sel_i:4 wb_dat_i:32",
        "wb_dat_o:32 wb_ack_o wb_err_o irq",
    ),
    "axi4-lite": (
        (
            "aclk aresetn s_axi_awvalid s_axi_awaddr:14 s_axi_awprot:3 s_axi_wvalid s_axi_wdata:32 "
            "s_axi_wstrb:4 s_axi_bready s_axi_arvalid s_axi_araddr:14 s_axi_arprot:3 s_axi_rready"
        ),
        (
            "s_axi_awready s_axi_wready s_axi_bvalid s_axi_bresp:2 s_axi_arready s_axi_rvalid "
            "s_axi_rdata:32 s_axi_rresp:2 irq"
        ),
    ),
    "apb": (
        "pclk presetn psel penable pwrite paddr:14 pprot:3 pstrb:4 pwdata:32",
        "prdata:32 pready pslverr irq",
    ),
    "spi": ("clk rst spi_sck spi_cs_n spi_mosi", "spi_miso irq"),
}
ACTIVE_HIGH = ("wishbone", "spi")


def widths(listing):
    return {name: int(bits or 1) for name, bits in re.findall(r"(\w+)(?::(\d+))?", listing)}


@cache
def text_on(bus):
    return verilog(DESIGNS[bus], TOPS[bus], bus=bus, debug=bus != "axi4-lite")


def declared(text):
    """The width of each input and output in ``text``."""
    found = re.findall(r"(?m)^(?://)? +(in|out)put +(?:wire )?(?:\[(\d+):0\] +)?(\w+)", text)
    return tuple(
        {name: int(top or 0) + 1 for flow, top, name in found if flow == wanted}
        for wanted in ("in", "out")
    )


@pytest.mark.parametrize("bus", BUSES)
def test_the_ports_are_those_of_the_first_release(bus):
    header, top, *_ = text_on(bus).split("\nmodule ")
    assert declared(top) == declared(header) == tuple(map(widths, PORTS[bus]))
    assert ("active-high" if bus in ACTIVE_HIGH else "active-low") in header
    assert str(DESIGNS[bus]) in header


def test_the_header_lists_the_registers_that_are_there():
    assert "0x0400   2 A\n" in text_on("apb")
    assert "DEBUG_SELECT: 0 f, 1 g, 2 d, 3 e, 4 m, 5 n." in text_on("wishbone")
    assert not re.search("DEBUG|SCALE|RAW_|GCD\n", text_on("axi4-lite").split("\nmodule ")[0])


def test_the_debug_mode_is_off_by_default_and_needs_a_bus():
    assert verilog(DESIGNS["axi4-lite"], "second", bus="axi4-lite") == text_on("axi4-lite")
    with pytest.raises(DesignError, match="needs a bus"):
        verilog(DESIGNS["apb"], debug=True)


@pytest.mark.parametrize("bus", [bus if bus == "axi4-lite" else slow(bus) for bus in BUSES])
def test_the_self_check_keeps_the_ports_and_passes_lint(tool, bus):
    design = replace(DESIGNS["wishbone"], self_check=True)
    text = verilog(design, bus=bus, debug=bus == "apb")
    assert declared(text.split("\nmodule ")[1]) == tuple(map(widths, PORTS[bus]))
    tool(text, "verilator", "--lint-only", "-Wall", "-Wno-DECLFILENAME", "core.v")


def test_an_unknown_bus_is_refused():
    with pytest.raises(DesignError, match="wishbone, axi4-lite, apb, spi, not 'ahb'"):
        verilog(DESIGNS["apb"], bus="ahb")


@pytest.mark.parametrize("bus", BUSES)
def test_yosys_finds_one_clock_no_latch_and_only_the_flip_flops_that_the_benches_do(tool, bus):
    clock, count = PORTS[bus][0].split()[0], len(registers(text_on(bus)))
    script = f"""
        read_verilog core.v; hierarchy -check -top {TOPS[bus]}; proc
        select -assert-count {count} t:$dff; flatten; opt_clean -purge; check -assert
        select -assert-none t:$*latch* t:$adff* t:$aldff* t:$sr t:$mem*
        select -assert-none t:$dff w:{clock} %a %co1:+[CLK] %d
    """
    tool(text_on(bus), "yosys", "-q", "-p", script.strip().replace("\n", ";"))


# What each bus drives to read ID for ever, and where the answer comes.
READS = {
    "wishbone": ({"wb_cyc_i": "!rst", "wb_stb_i": "!rst"}, "wb_dat_o"),
    "axi4-lite": ({"s_axi_arvalid": "!rst", "s_axi_rready": "1'b1"}, "s_axi_rdata"),
    "apb": ({"psel": "!rst", "penable": "odd"}, "prdata"),
    "spi": ({"spi_cs_n": "ticks < 4", "spi_sck": "ticks[2]"}, "spi_miso"),
}


def instance(bus):
    """A peripheral in the bench below, which reports an unknown output and each identity read."""
    inputs, outputs = map(widths, PORTS[bus])
    (clock, reset, *_), (driven, data), top = inputs, READS[bus], TOPS[bus]
    wires = {name: f"{top}_{name}" for name in outputs}
    pins = {name: f"{bits}'d0" for name, bits in inputs.items()} | driven | wires
    pins |= {clock: "clk", reset: "rst" if bus in ACTIVE_HIGH else "!rst"}
    word = "shifted" if bus == "spi" else wires[data]
    return f"""
      {"".join(f"wire [{bits - 1}:0] {wires[name]};" for name, bits in outputs.items())}
      {top} the_{top} ({", ".join(f".{name}({value})" for name, value in pins.items())});
      always @(posedge clk) if (!rst) begin
        if (^{{{", ".join(wires.values())}}} === 1'bx) $display("unknown");
        if ({word} == "XGCD") $display("{bus}");
      end
    """


@pytest.mark.parametrize("standard", ["2005", "2012"])
def test_icarus_runs_four_side_by_side_with_no_unknown_output_after_reset(icarus, standard):
    cores = "".join(text_on(bus) for bus in BUSES)
    bench = f"""
    module bench;
      reg clk = 0, rst = 1, odd = 1;
      always #1 clk = !clk;
      always @(posedge clk) {{rst, odd}} <= {{1'b0, !odd}};
      reg [31:0] ticks = 0, shifted = 0;
      always @(posedge clk) ticks <= ticks + 1;
      initial #900 $finish;
      {"".join(map(instance, BUSES))}
      always @(posedge ticks[2]) shifted <= {{shifted, fourth_spi_miso}};
    endmodule
    """
    printed = icarus(cores + bench, standard).splitlines()
    assert {line for line in printed if "$finish" not in line} == set(BUSES)


def test_the_text_is_the_same_in_any_process_and_folder(tmp_path):
    options = "--engine sict --width 33 --inverse-only --bus apb --debug --top third -o -"
    other = subprocess.check_output(
        [sys.executable, "-m", "xgcd.cli", "generate", *options.split()],
        cwd=tmp_path,
        env=os.environ | {"PYTHONHASHSEED": "7"},
    )
    assert other == text_on("apb").encode("ascii")


@pytest.mark.parametrize("bus", BUSES)
def test_the_text_has_no_path_and_only_modules_named_after_the_top(bus):
    assert not re.search(r"\.py|/\w+/", text_on(bus))
    names = re.findall(r"(?m)^module (\w+)", text_on(bus))
    assert {name.split("__")[0] for name in names} == {TOPS[bus]}


@pytest.mark.parametrize("bus", BUSES)
def test_a_bad_top_name_is_refused(bus):
    clock = PORTS[bus][0].split()[0]
    for top in ("", "9lives", "a b", "x; endmodule", "module", "x" * 65, "irq", "clk", clock):
        with pytest.raises(DesignError, match="the top name"):
            verilog(DESIGNS[bus], top, bus=bus)


@pytest.mark.slow
@pytest.mark.parametrize(
    "top",
    [
        "verilator_top",
        "unused_pprot",
        "bus",
        "peripheral",
        "wipe",
        "bus_address",
        "sync",
        "_",
        "_0_",
        "a__b",
        "x" * 64,
    ],
)
def test_an_odd_top_name_works(tool, top):
    text = verilog(DESIGNS["apb"], top, bus="apb")
    tool(text, "verilator", "--lint-only", "-Wall", "-Wno-DECLFILENAME", "core.v")
    tool(text, "iverilog", "-s", top, "-o", "core", "core.v")
    tool(text, "yosys", "-q", "-p", f"read_verilog core.v; hierarchy -check -top {top}")
