"""The generated Verilog: its text, the tools that must read it, and how far its logic reaches."""

import json
import os
import re
import subprocess
import sys
from functools import cache

import pytest

from xgcd.model import PRESETS, Design, DesignError
from xgcd.rtl import make_engine, ports, verilog
from xgcd.rtl.lib import adder
from xgcd.tb.lib.marks import slow

SMALL = Design(width=20)
DESIGNS = [
    SMALL,
    Design(width=8, even=2, odd=2, inverse_only=True),
    Design(width=31, even=8, odd=8, constant_time=True, precomputed_control=False),
    Design(width=32, even=8, odd=2, late_selects=False),
    Design(width=33, even=2, odd=8, inverse_only=True, late_selects=False),
    Design(engine="jump", width=8, steps=5),
    Design(
        engine="jump", width=15, steps=1, carry_spacing=1, constant_time=True, inverse_only=True
    ),
    Design(
        engine="jump", width=70, steps=2, with_scale=True, with_step_count=True, with_raw_state=True
    ),
]
POLY = [
    Design(engine="poly", ring="3:x^4-x-1"),  # Rows in registers.
    Design(engine="poly", ring="2:x^5+1", lanes=1),  # Rows in RAM, with a word of one bit.
    Design(engine="poly", ring="5:x^2+2"),  # Multipliers, and one word to a row.
    Design(engine="poly", ring="2:x^5+1", lanes=4, pass_steps=2),  # A chain of steps.
    slow(Design(engine="poly", ring="3:x^5+1", lanes=3, pass_steps=3)),
    slow(Design(engine="poly", ring="2:x^2+x+1")),
    slow(Design(engine="poly", ring="8191:x^160+1", lanes=5)),  # Block RAM.
]
# The accumulator's top segment has one bit.
VDF = Design(engine="vdf", width=91)

verilog_once = cache(verilog)


@pytest.mark.parametrize("design", [*DESIGNS, *POLY, VDF, slow(PRESETS["p25519-pm"])], ids=str)
def test_verilator_finds_nothing_to_warn_of(lint, design):
    lint(verilog_once(design))


@pytest.mark.parametrize("design", [*DESIGNS, *POLY, VDF], ids=str)
def test_yosys_finds_one_clock_and_no_latch(tool, design):
    script = """
        read_verilog core.v; hierarchy -check -top xgcd; proc; flatten; opt_clean; check -assert
        select -assert-none t:$*latch* t:$adff* t:$aldff* t:$sr
        select -assert-none t:$dff w:clk %a %co1:+[CLK] %d
    """
    tool(verilog_once(design), "yosys", "-q", "-p", script.strip().replace("\n", ";"))


@pytest.mark.parametrize("standard", ["2005", "2012"])
@pytest.mark.parametrize("engine", ["pm", "jump"])
def test_icarus_runs_two_cores_side_by_side(icarus, engine, standard):
    bench = """
    module bench;
      reg clk = 0, rst = 1;
      wire valid, other_valid;
      wire [19:0] x, other_x;
      always #1 clk = !clk;
      initial #2 rst = 0;
      initial #1000 $finish;
      first one (
        .clk(clk), .rst(rst), .request_valid(!rst), .request_a(20'd2), .request_b(20'd1000003),
        .request_constant_time(1'b0), .request_operand_bits(5'd0),
        .result_valid(valid), .result_ready(1'b0), .result_x(x));
      second other (
        .clk(clk), .rst(rst), .request_valid(!rst), .request_a(20'd3), .request_b(20'd65537),
        .request_operand_bits(5'd17),
        .result_valid(other_valid), .result_ready(1'b0), .result_x(other_x));
      initial #990 $display("%0d %0d %0d %0d", valid, x, other_valid, other_x);
    endmodule
    """
    tuning = {"odd": 8} if engine == "pm" else {"steps": 3}
    second = Design(engine=engine, width=20, constant_time=True, inverse_only=True, **tuning)
    text = (
        verilog_once(Design(engine=engine, width=20), top="first")
        + verilog_once(second, top="second")
        + bench
    )
    printed = icarus(text, standard).splitlines()[0]
    assert printed == f"1 {pow(2, -1, 1000003)} 1 {pow(3, -1, 65537)}"


def test_the_text_is_the_same_in_any_process_and_folder(tmp_path):
    code = "from xgcd import model, rtl; print(rtl.verilog(model.Design(width=20)), end='')"
    other = subprocess.check_output(
        [sys.executable, "-c", code], cwd=tmp_path, env=os.environ | {"PYTHONHASHSEED": "7"}
    )
    assert other == verilog_once(SMALL).encode("ascii")
    assert not re.search(rb"\.py|/\w+/", other)


@pytest.mark.parametrize("design", DESIGNS[:3], ids=str)
def test_the_header_gives_the_design_its_ports_and_its_latency(design):
    header, body = verilog_once(design).split("\nmodule ", 1)
    assert all(line.startswith("//") for line in header.strip().splitlines())
    assert str(design) in header
    assert re.search(rf"\b{make_engine(design).max_cycles}\b", header)
    listed = re.findall(r"(?:in|out)put .* (\w+)$", header, re.MULTILINE)
    assert listed == [port.name for port in ports(design)]
    assert re.findall(r"(?m)^  (?:in|out)put .*?(\w+),? +//", body.split("endmodule")[0]) == listed


def test_the_ports_are_those_of_the_first_release():
    assert [(port.name, port.width, port.output) for port in ports(Design(width=255))] == [
        ("clk", 1, False),
        ("rst", 1, False),
        ("request_valid", 1, False),
        ("request_ready", 1, True),
        ("request_a", 255, False),
        ("request_b", 255, False),
        ("request_constant_time", 1, False),
        ("request_operand_bits", 8, False),
        ("result_valid", 1, True),
        ("result_ready", 1, False),
        ("result_status", 2, True),
        ("result_gcd", 255, True),
        ("result_x", 255, True),
        ("result_y", 256, True),
        ("result_iterations", 16, True),
    ]


@pytest.mark.parametrize(
    ("top", "cause"),
    [
        ("", "ASCII letters"),
        ("9lives", "digit"),
        ("a b", "ASCII letters"),
        ("x\n", "ASCII letters"),
        ("x; endmodule", "ASCII letters"),
        ("größe", "ASCII letters"),
        ("module", "reserved"),
        ("logic", "reserved"),
        ("TOP", "reserved"),
        ("clk", "ports"),
        ("x" * 65, "limit is 64"),
    ],
)
def test_a_bad_top_name_is_refused(top, cause):
    with pytest.raises(DesignError, match=cause):
        verilog(SMALL, top=top)


def test_synthesis_keeps_the_copies_of_the_select_lines(tool):
    text = verilog(Design(engine="jump", width=8, steps=1, inverse_only=True))
    script = "read_verilog core.v; synth -flatten -noabc -top xgcd; select -count t:*DFF*"

    def flip_flops(source):
        return int(re.search(r"(\d+) objects", tool(source, "yosys", "-p", script))[1])

    assert flip_flops(text) > flip_flops(text.replace("(* keep *) ", "")) + 20
    # Vivado, Quartus and Synplify are not at hand, so only their words can be checked.
    marked = re.findall(r"\(\* (.*) \*\)\n +reg .*_copy\d+;", text)
    assert len(marked) == len(re.findall(r"reg .*_copy\d+;", text)) == text.count("(* keep *)")
    assert set(marked) == {'dont_touch = "true", preserve = 1, dont_merge = 1, syn_preserve = 1'}


def widest_cone(tool, folder, design):
    """The most register and input bits that any one gate depends on within a cycle."""
    script = (
        "read_verilog core.v; hierarchy -top xgcd; proc; flatten; techmap; write_json core.json"
    )
    tool(verilog(design), "yosys", "-q", "-p", script)
    gates = {}
    for cell in json.loads((folder / "core.json").read_text())["modules"]["xgcd"]["cells"].values():
        pins = cell["connections"]
        if "Y" in pins:
            gates[pins["Y"][0]] = [bits[0] for pin, bits in pins.items() if pin != "Y"]

    cones = {}

    def cone(net):
        if net not in cones:
            cones[net] = set().union(*map(cone, gates[net])) if net in gates else {net}
        return cones[net]

    return max(len(cone(net)) for net in gates)


WIDE = 112


@pytest.mark.parametrize(
    "options",
    [
        slow({"even": 2, "odd": 8}),
        slow({"odd": 2, "inverse_only": True}),
        {"engine": "jump", "steps": 2},
    ],
)
def test_no_carry_crosses_the_word(tool, tmp_path, options):
    # A carry across the word would depend on two bits from each place. The control's cones, of up
    # to 132 bits, do not grow with the width.
    assert widest_cone(tool, tmp_path, Design(width=WIDE, **options)) < 1.25 * WIDE


@pytest.mark.slow
def test_a_carry_across_the_word_would_be_seen(tool, tmp_path, monkeypatch):
    monkeypatch.setattr(adder, "SEGMENT_BITS", WIDE)
    assert widest_cone(tool, tmp_path, Design(width=WIDE, even=2, inverse_only=True)) > 2 * WIDE
