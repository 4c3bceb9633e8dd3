"""``xgcd asic --estimate``. The tests that take ``toolchain`` need OpenROAD and the PDK."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import pytest

from tests.support.command import refusal
from xgcd.asic.estimate import STAGES
from xgcd.asic.pdk import LIBRARY, find_pdk
from xgcd.host import ToolError
from xgcd.host.tools import installed
from xgcd.model import Design
from xgcd.rtl import verilog

# Every awkward thing at once: an included file, signed ports, a kept hierarchy, a constant, a
# latch, a clock that is one bit of a port, and a register on another clock.
ACCUMULATOR = """\
`include "width.vh"
module accumulator(input [1:0] tick, input signed [`W-1:0] d, output reg signed [`W-1:0] q,
                   output reg held, output reg other, output one);
    wire [`W-1:0] next;
    adder sum(q, d, next);
    always @(posedge tick[0]) q <= next;
    always @(posedge tick[1]) other <= ~other;
    always @* if (d[0]) held = d[1];
    assign one = 1;
endmodule
"""
ADDER = """\
(* keep_hierarchy *) module adder(input [7:0] a, b, output [7:0] sum);
    assign sum = a + b;
endmodule
"""
MAC = """\
module mac(input clk, input [7:0] d, output reg [15:0] q);
    reg [7:0] a, b;
    always @(posedge clk) begin a <= d; b <= a; q <= q + a * b; end
endmodule
"""
BLACK_BOX = "(* blackbox *) module ram(input a, output b); endmodule\n"
REGISTER = "module hold(input clk, d, output reg q); always @(posedge clk) q <= d; endmodule\n"


@pytest.fixture(autouse=True)
def register(folder):
    Path("hold.v").write_text(REGISTER)


@pytest.fixture
def asic(xgcd):
    return lambda *words: xgcd("asic", *words)


@pytest.fixture
def figures(asic, toolchain):
    def run(*words):
        status, out, err = asic("--estimate", "--json", *words)
        assert status == 0, err
        return json.loads(out)

    return run


@pytest.fixture
def empty_pdk(folder, monkeypatch):
    """A PDK that has every file, with nothing in them."""
    cells = folder / "pdk" / "sky130A" / "libs.ref" / LIBRARY
    for name in ("lib/{}__tt_025C_1v80.lib", "techlef/{}__nom.tlef", "lef/{}.lef"):
        file = cells / name.format(LIBRARY)
        file.parent.mkdir(parents=True)
        file.touch()
    monkeypatch.setenv("PDK_ROOT", str(folder / "pdk"))
    return find_pdk()


def library_areas(liberty):
    pattern = r'\bcell\s*\("?(\w+)"?\).*?\barea\s*:\s*([0-9.]+)'
    return {name: float(area) for name, area in re.findall(pattern, liberty.read_text(), re.DOTALL)}


def worst_slack(report):
    return min(map(float, re.findall(r"(-?[0-9.]+) +slack", Path(report).read_text())))


def test_a_core_agrees_with_its_netlist_its_paths_and_its_own_file(figures, toolchain):
    design = ("--engine=pm", "--width=8", "--inverse-only", "--constant-time")
    core = figures(*design, "--stage", "placed", "--keep", "new/reports")
    cells = Counter(re.findall(rf"{LIBRARY}__\w+", Path("new/reports/netlist.v").read_text()))
    areas = library_areas(toolchain.pdk.liberty)
    assert core["cells"] == cells.total()
    assert core["area_um2"] == pytest.approx(sum(areas[c] * n for c, n in cells.items()), abs=1)
    assert core["flip_flops"] == cells[f"{LIBRARY}__dfxtp_1"] > 100
    assert not [cell for cell in cells if re.search("__(lpflow|dly|edf|sdf)", cell)]
    assert core["untimed_registers"] == 0

    assert 1 < core["period_ns"] < core["placed_period_ns"] < 8
    assert core["placed_area_um2"] == pytest.approx(core["area_um2"], rel=0.15)
    assert core["placed_cells"] != core["cells"]
    for stage, period in (("synthesis", core["period_ns"]), ("placed", core["placed_period_ns"])):
        report = Path(f"new/reports/paths-{stage}.txt")
        assert worst_slack(report) == 0
        assert re.search(rf"{period:.3f} +clock core \(rise edge\)", report.read_text())

    # The file's name and place change nothing, and an earlier run's report does not linger.
    Path("zz.v").write_text(verilog(Design(width=8, inverse_only=True, constant_time=True)))
    unplaced = dict.fromkeys(("placed_cells", "placed_area_um2", "placed_period_ns"))
    again = figures("zz.v", "--stage", "synthesis", "--keep", "new/reports")
    assert again == core | unplaced | {"stage": "synthesis"}
    kept = {file.name for file in Path("new/reports").iterdir()}
    assert kept == {"netlist.v", "yosys.log", "openroad.log", "paths-synthesis.txt"}


@pytest.mark.slow
def test_repair_trades_area_for_period_as_far_as_it_is_asked(figures):
    Path("mac.v").write_text(MAC)
    usual = figures("mac.v", "--keep", "reports")
    gentle = figures("mac.v", "--repair-share", "0.95")
    assert (usual["stage"], usual["repair_share"], gentle["repair_share"]) == (
        "repaired",
        0.78,
        0.95,
    )
    assert usual["repaired_period_ns"] < gentle["repaired_period_ns"] < usual["placed_period_ns"]
    assert usual["repaired_area_um2"] > gentle["repaired_area_um2"] > usual["placed_area_um2"]
    assert worst_slack("reports/paths-repaired.txt") == 0

    placed = figures("mac.v", "--stage", "placed", "--keep", "reports")
    assert placed == usual | {key: None for key in usual if "repair" in key} | {"stage": "placed"}
    assert not Path("reports/paths-repaired.txt").exists()


def test_the_method_is_the_one_that_measured_the_published_rtl(figures):
    """Another implementation of the method gave these figures, and those of the manual's peers."""
    Path("mac.v").write_text(MAC)
    result = figures("mac.v")
    if result["tools"] != {"yosys": "Yosys 0.69+", "openroad": "OpenROAD Python wheel 0.0.1"}:
        pytest.skip("other versions of the tools give other figures")
    stages = ("", "placed_", "repaired_")
    assert [result[f"{stage}area_um2"] for stage in stages] == [3353, 3228, 3630]
    assert [result[f"{stage}period_ns"] for stage in stages] == [3.366, 3.719, 3.268]


@pytest.mark.slow
def test_any_verilog_under_any_name(asic, toolchain):
    home = Path('a b; [c] $d "e"')
    home.mkdir()
    files = {"top;.v": ACCUMULATOR, "-{x}\n.sv": ADDER}
    for name, text in {**files, "width.vh": "`define W 8\n"}.items():
        (home / name).write_text(text)
    sources = [str(home / name) for name in files]

    status, out, err = asic("--estimate", *sources, "--clock", "tick[0]", "--keep", str(home))
    assert status == 0, err
    assert out.startswith("accumulator: 9 flip-flops\n")
    assert [line.split()[0] for line in out.splitlines()[1:]] == ["stage", *STAGES]
    assert "tick[0] does not clock: 2" in err
    assert f"{LIBRARY}__dlxtp" in (home / "netlist.v").read_text()

    whole_port = asic("--estimate", *sources, "--clock", "tick", "--stage", "synthesis")
    assert "tick is not one bit" in refusal(whole_port)


@pytest.mark.slow
def test_a_path_between_opposite_edges_has_half_a_period(figures):
    periods = {}
    for edge in ("posedge", "negedge"):
        Path("two.v").write_text(
            "module two(input clk, input [5:0] d, output reg [5:0] q); reg [5:0] r;"
            f"always @(posedge clk) r <= d; always @({edge} clk) q <= r * r * r; endmodule"
        )
        periods[edge] = figures("two.v", "--stage", "synthesis")["period_ns"]
    assert periods["negedge"] == pytest.approx(2 * periods["posedge"], rel=0.15)


def test_a_space_in_tmpdir_does_not_reach_abc(figures, folder, monkeypatch):
    (folder / "a b").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder / "a b"))
    monkeypatch.setattr("tempfile.tempdir", None)
    Path("and.v").write_text("module m(input clk, a, b, output y); assign y = a & b; endmodule")
    assert figures("and.v", "--stage", "synthesis")["cells"] == 1


def test_no_path_between_registers_gives_no_period(figures):
    result = figures("hold.v", "--stage", "synthesis")
    assert (result["flip_flops"], result["period_ns"]) == (1, None)


def test_with_no_path_between_registers_repair_changes_nothing(asic, toolchain):
    Path("mac.v").write_text(MAC.replace("q + a * b", "d * d"))
    status, out, err = asic("--estimate", "mac.v")
    assert status == 0, err
    placed, repaired = (line.split(maxsplit=1) for line in out.splitlines()[-2:])
    assert repaired == ["repaired", placed[1]]
    assert placed[1].endswith("no path")


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("module m(input clk);\n  oops oops oops;\nendmodule", [], "mine.v:2: syntax error"),
        ("", [], "no module"),
        (REGISTER, ["--top", "other"], "no module other: the Verilog has hold"),
        (REGISTER, ["--clock", "q"], "no input q to use as its clock: it has clk, d"),
        (REGISTER + ADDER, [], "any of adder, hold"),
        ("module m(input clk, output q); gone u(clk, q); endmodule", [], "`gone'"),
        ("module m(input clk, d, output q); assign q = d; endmodule", [], "no logic"),
        (
            BLACK_BOX + "module m(input clk, output q); ram u(clk, q); endmodule",
            [],
            "m needs ram",
        ),
    ],
    ids=["syntax", "empty", "top", "clock", "two tops", "missing", "no logic", "black box"],
)
def test_bad_verilog_is_named_and_leaves_nothing(asic, toolchain, text, options, cause):
    Path("mine.v").write_text(text)
    assert cause in refusal(asic("--estimate", "mine.v", "--keep", "new/reports", *options))
    assert not Path("new").exists()


@pytest.mark.parametrize("keep", [".", "new/.."])
def test_the_reports_never_replace_a_source(asic, toolchain, keep):
    Path("netlist.v").write_text(REGISTER)
    assert "would overwrite" in refusal(asic("--estimate", "netlist.v", "--keep", keep))
    Path("top.v").write_text('`include "netlist.v"\n')
    assert "would overwrite" in refusal(asic("--estimate", "top.v", "--keep", keep))
    assert Path("netlist.v").read_text() == REGISTER and not Path("new").exists()


@pytest.mark.slow
def test_a_byte_order_mark_and_a_message_cost_nothing(figures, toolchain):
    Path("plain.v").write_text(REGISTER)
    chatty = REGISTER.replace("endmodule", 'always @(posedge clk) $display("tick");\nendmodule')
    Path("chatty.v").write_text(chatty, encoding="utf-8-sig")
    assert figures("chatty.v", "--stage=synthesis") == figures("plain.v", "--stage=synthesis")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--estimate", "--width", "8", "--period", "5"], "not for --estimate"),
        (["--estimate"], "say what to estimate"),
        (["--estimate", "--width", "7"], "not 7"),
        (["--estimate", "--width", "8", "hold.v"], "not both"),
        (["--estimate", "--width", "8", "--top", "core"], "for Verilog files"),
        (["--estimate", "gone.v"], "cannot read gone.v"),
        (["--estimate", "."], "cannot read ."),
        (["--estimate", "hold.v", "--repair-share", "78"], "at most 1, like 0.5, not 78"),
        (["--estimate", "hold.v", "--repair-share", "0"], "above 0"),
        (["--estimate", "hold.v", "--repair-share", "nan"], "not nan"),
        (["--estimate", "hold.v", "--repair-share", "0,5"], "'0,5'"),
        (["--estimate", "hold.v", "--repair-share=0.5", "--stage=placed"], "repairs nothing"),
        (["--width", "8", "--repair-share", "0.5"], "--repair-share is for --estimate"),
        (["--estimate", "hold.v", "--keep", ""], "--keep"),
        (["--estimate", "hold.v", "--top", "hold; stat"], "not a plain Verilog name"),
        (["--estimate", "hold.v", "--top", "hold\n"], "not a plain Verilog name"),
        (["--estimate", "hold.v", "--clock", "[pwd]"], "not a plain Verilog name"),
        (["--estimate", "hold.v", "--clock", "cl*"], "not a plain Verilog name"),
    ],
)
def test_bad_options_are_refused_before_any_tool_is_needed(asic, monkeypatch, words, cause):
    monkeypatch.setenv("PDK_ROOT", "nowhere")
    assert cause in refusal(asic(*words))


def test_a_missing_pdk_says_how_to_install_it(asic, monkeypatch, folder):
    monkeypatch.setenv("PDK_ROOT", str(folder))
    line = refusal(asic("--estimate", "hold.v"), 3)
    assert str(folder) in line and "ciel enable" in line
    monkeypatch.delenv("PDK_ROOT")
    monkeypatch.setenv("HOME", str(folder))
    assert "PDK_ROOT is not set" in refusal(asic("--estimate", "hold.v"), 3)


def test_ciels_own_folder_is_the_default_and_must_be_whole(empty_pdk, monkeypatch, folder):
    monkeypatch.delenv("PDK_ROOT")
    monkeypatch.setenv("HOME", str(folder))
    empty_pdk.root.rename(".ciel")
    pdk = find_pdk()
    assert pdk.root == folder / ".ciel"
    pdk.files["cells.lef"].unlink()
    with pytest.raises(ToolError, match=rf"lacks .*{LIBRARY}\.lef"):
        find_pdk()


@pytest.mark.parametrize(("name", "command"), [("openroad", "nix "), ("yosys", "make setup")])
def test_a_missing_tool_says_how_to_install_it(asic, empty_pdk, monkeypatch, name, command):
    found = {"openroad": Path("/bin/echo"), "yosys": Path("/bin/echo"), name: None}
    monkeypatch.setattr(installed, "find_tool", found.get)
    line = refusal(asic("--estimate", "hold.v"), 3)
    assert f"{name} is not on PATH" in line and command in line


def test_a_failing_tool_leaves_its_log(asic, empty_pdk, monkeypatch, folder):
    tool = folder / "tool"
    tool.write_text('#!/bin/sh\n[ $# = 1 ] && exit\necho "ERROR: out of memory"; exit 5\n')
    tool.chmod(0o755)
    monkeypatch.setattr(installed, "find_tool", lambda name: tool)
    line = refusal(asic("--estimate", "hold.v"), 3)
    assert "status 5: ERROR: out of memory" in line
    log = Path(re.search(r"\(log: (.*)\)", line)[1])
    assert "out of memory" in log.read_text()
    log.unlink()


@pytest.mark.skipif(not Path(f"/proc/self/task/{os.getpid()}/children").exists(), reason="Linux")
def test_an_interrupt_stops_what_a_tool_has_started():
    script = (
        "from pathlib import Path; from xgcd.host.tools.processes import run_tool\n"
        "import signal; signal.signal(signal.SIGTERM, signal.default_int_handler)\n"
        "run_tool(['sh', '-c', 'sleep 60 & echo $! > new; mv new pid; wait'],"
        " purpose='wait', cwd=Path(), log=Path('log'))"
    )

    def soon(condition):
        deadline = time.monotonic() + 20
        while not condition() and time.monotonic() < deadline:
            time.sleep(0.02)
        return condition()

    def state(pid):
        try:
            return Path(f"/proc/{pid}/stat").read_text().split()[2]
        except OSError:
            return "Z"

    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.DEVNULL) as process:
        assert soon(Path("pid").exists)
        # On a busy machine the tool can get this far before its parent has begun to wait for it.
        assert soon(lambda: state(process.pid) == "S")
        process.send_signal(signal.SIGTERM)
    assert soon(lambda: state(int(Path("pid").read_text())) == "Z")
