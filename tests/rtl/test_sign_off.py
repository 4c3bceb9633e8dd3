"""What a chip team's lint and review ask of the Verilog."""

import re
from pathlib import Path

import pytest
from pyslang import Bag, DiagnosticEngine, TimeScale, ast, syntax

from tests.support.cores import KINDS, VARIANTS, core_text, options
from xgcd.model import MAX_WIDTH, PRESETS, Design
from xgcd.rtl import verilog
from xgcd.rtl.writer.export import top_level
from xgcd.rtl.writer.hierarchy import hierarchy
from xgcd.rtl.writer.signals import Wire
from xgcd.tb.lib.verilog import memories

LARGE = {
    **{design: name for name, design in PRESETS.items()},
    **{Design(engine=name, width=MAX_WIDTH): name for name in ("jump", "pm", "sict")},
    **{Design(engine="limb", width=MAX_WIDTH, multipliers=n): f"limb-{n}" for n in (8, 42, 82)},
    Design(engine="vdf", width=2048): "vdf",
    Design(engine="jump", width=64, steps=8): "eight-steps",
    Design(engine="jump", modulus=3**2584, steps=2, carry_spacing=32): "longest-modulus",
    Design(engine="jump", modulus=3, width=33, with_scale=True): "shortest-modulus",
    Design(engine="poly", ring="2:" + "+".join(f"x^{n}" for n in range(200, -1, -1))): "dense",
}


def slang(*texts, timescale=None):
    """All that slang has to say of some files, with every warning on."""
    settings = ast.CompilationOptions()
    settings.defaultTimeScale = timescale and TimeScale.fromString(timescale)
    compilation = ast.Compilation(Bag([settings]))
    for text in texts:
        compilation.addSyntaxTree(syntax.SyntaxTree.fromText(text))
    return DiagnosticEngine.reportAll(compilation.sourceManager, compilation.getAllDiagnostics())


def review(text, level):
    """Fails unless ``text`` can be read, and leans on nothing that a house rule forbids."""
    code = re.sub(r"//.*", "", text)
    assert text.isascii() and "\\" not in text and "`" not in re.sub("`ifndef|`endif", "", text)
    assert max(map(len, text.splitlines())) <= 200
    assert not re.search(r"\binitial\b|\breg\b[^;,]*=|'[bdh]\w*[xz]|/\*", code)
    assert not re.search(r"(?i)// *(verilator|synopsys|synthesis|pragma|cadence)\b", text)
    assert len(re.findall(r"(?m)^//.*\nmodule ", text)) == code.count("endmodule")
    ports = re.findall(r"(?m)^ *(?:input|output) .*", text)
    assert not [port for port in ports if not re.fullmatch(r".* (wire|reg) .*\w,? +// \S.*", port)]

    scopes = hierarchy(level.elaborate(), "xgcd", level.signals).walk()
    named = [
        {name: each for each, name in scope.names.items() if isinstance(each, Wire)}
        for scope in scopes
    ]
    wires = [pair for module in named for pair in module.items()]
    # The writer names a nested sum after what it feeds. Count that, and its dropped bits, as none.
    nameless = [name for name, wire in wires if wire.signal is None]
    assert 2 * len(nameless) <= 0.15 * len(wires)
    assert not [name for name, _ in wires if name.startswith("_") or name.endswith("_")]


@pytest.mark.parametrize(("kind", "bus", "reset"), VARIANTS)
def test_a_core_passes_lint_and_review(lint, kind, bus, reset):
    text = core_text(kind, bus, reset)
    lint(text)
    assert slang(text) == ""
    review(text, top_level(KINDS[kind], **options(kind, bus, reset)))


@pytest.mark.slow
@pytest.mark.parametrize("design", LARGE, ids=LARGE.get)
@pytest.mark.parametrize("how", [{}, {"bus": "axi4-lite", "reset": "async-low"}], ids=len)
def test_so_does_each_preset_and_the_widest_core(lint, design, how):
    text = verilog(design, **how)
    lint(text)
    assert slang(text) == ""
    review(text, top_level(design, **how))


@pytest.mark.parametrize(
    ("old", "new", "warning"),
    [("unused_x_result", "spare", "UNUSEDSIGNAL"), ("b_is_odd <= 1'b0", "b_is_odd <= 2", "WIDTH")],
)
def test_the_linters_would_see_a_fault(lint, old, new, warning):
    text = core_text("sict").replace(old, new)
    with pytest.raises(AssertionError, match=warning):
        lint(text)
    assert warning != "WIDTH" or "warning: implicit conversion" in slang(text)


def instances(text):
    return {name.replace("__", ".") for name in re.findall(r"(?m)^module xgcd__(\w+)", text)}


def test_the_hierarchy_is_the_one_in_the_manual():
    page = (Path(__file__).parents[2] / "docs/designing/sign-off.md").read_text(encoding="utf-8")
    rows = dict(re.findall(r"(?m)^\| \[`(\w+)`\].*? \| (.*) \|$", page))
    found = {design.engine: set() for design in KINDS.values()}
    for kind, design in KINDS.items():
        inside = (path.split(".")[1:] for path in instances(core_text(kind)))
        found[design.engine] |= {".".join(path) for path in inside if 1 <= len(path) <= 2}
    assert {name: set(re.findall(r"`([\w.]+)`", row)) for name, row in rows.items()} == found


USER = """
module user (input wire clk, rst, output wire [1:0] ready);
  first one (.clk(clk), .rst(rst), .request_ready(ready[0]));
  second other (.clk(clk), .rst_n(!rst), .request_ready(ready[1]));
endmodule
"""


@pytest.mark.parametrize("timescale", ["", "`timescale 1ns / 1ps\n"])
@pytest.mark.parametrize("files", [("user.v", "core.v"), ("core.v", "user.v")])
def test_it_mixes_with_other_code(tool, tmp_path, timescale, files):
    strict = "`default_nettype none\n"
    first, second = (core_text("poly-paged", "none", *each) for each in TWO_CORES)
    text = strict + first + second
    (tmp_path / "user.v").write_text(timescale + strict + USER, encoding="utf-8")
    tool(text, "iverilog", "-g2005", "-o", "both", *files)
    tool(text, "yosys", "-q", "-p", f"read_verilog {' '.join(files)}; hierarchy -check -top user")
    # Verilator wants to be told the unit of any module that comes before the first `timescale.
    unit = ["--timescale", "1ns/1ps"] if timescale and files[0] == "core.v" else []
    flags = ["--lint-only", "-Wno-PINMISSING", "--default-language", "1364-2005", *unit]
    tool(text, "verilator", *flags, *files)
    # slang reads each file on its own, so it wants to be told in either order.
    report = slang(text, timescale + strict + USER, timescale="1ns/1ps" if timescale else None)
    assert "error" not in report and "time scale" not in report


TWO_CORES = [("sync", "first"), ("async-low", "second")]


def test_each_ram_is_a_module_with_the_manuals_ports():
    text = core_text("poly-paged")
    rams = [ram.module for ram in memories(text)]
    assert rams == ["xgcd__engine__rows__upper", "xgcd__engine__rows__lower"]
    for ram in rams:
        module = re.search(rf"(?s)module {ram}\(.*?endmodule", text)[0]
        assert re.findall(r"(?m)^  (?:in|out)put .*?(\w+),? +//", module) == [
            *("clk", "write_enable", "write_address", "write_data", "read_address", "read_data")
        ]


@pytest.mark.parametrize("reset", ["sync", pytest.param("async-low", marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("family", "cell"),
    [
        ("ecp5", "*DP16KD*"),
        pytest.param("ice40", "SB_RAM40_4K", marks=pytest.mark.slow),
        pytest.param("xilinx", "RAMB*", marks=pytest.mark.slow),
    ],
)
def test_an_fpga_tool_makes_block_ram_of_it(tool, family, cell, reset):
    design = Design(engine="poly", ring="2:x^2100+1", lanes=16)
    script = f"read_verilog core.v; synth_{family} -top xgcd -run :map_ffram"
    tool(
        verilog(design, reset=reset),
        "yosys",
        "-q",
        "-p",
        f"{script}; select -assert-min 2 t:{cell}",
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "multipliers", "dsp", "ram"),
    [
        ("synth_ecp5", 12, "MULT18X18D", "*DP16KD"),
        ("synth_xilinx -flatten", 12, "DSP48E1", "RAMB*"),
        ("synth_ice40 -dsp", 4, "SB_MAC16", "SB_RAM40_4K"),
        ("synth_ice40 -dsp", 8, "SB_MAC16", "SB_RAM40_4K"),
    ],
)
def test_each_of_limbs_multipliers_is_one_dsp_block(tool, command, multipliers, dsp, ram):
    design = Design(engine="limb", width=4096, multipliers=multipliers)
    counts = f"select -assert-count {multipliers} t:{dsp}; select -assert-min 2 t:{ram}"
    tool(
        verilog(design), "yosys", "-q", "-p", f"read_verilog core.v; {command} -top xgcd; {counts}"
    )
