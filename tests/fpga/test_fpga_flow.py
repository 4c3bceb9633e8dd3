"""``xgcd fpga`` with stand-ins for its tools: options, reports and each way to fail."""

import json
import re
import sys
from pathlib import Path

import pytest

from tests.support.command import script
from xgcd import cli
from xgcd.cli.arguments import Parser
from xgcd.cli.design_options import add_design_options, named_design
from xgcd.fpga.ecp5.boards import BOARDS, DEVICES
from xgcd.fpga.ecp5.figures import read_figures
from xgcd.fpga.ecp5.targets import Bare, OnBoard
from xgcd.fpga.flow import build
from xgcd.host import ToolError
from xgcd.host.flows.report import Report, command_line
from xgcd.host.tools import installed
from xgcd.model import PRESETS, Design
from xgcd.model.poly import schedule

DESIGN = Design(engine="sict", width=8)
FPGA = "fpga --engine sict --width 8"
OUT = Path("build/fpga")

# Each is the body of a shell script. nextpnr's copies figures.json to its --report.
PROGRAMS = {
    "yosys": """
        echo 'Yosys 0.1 (git sha1 0)'
        empty='{"ports": {}, "cells": {}}'
        [ $1 = --version ] || echo '{"modules": {"top": '$empty', "xgcd": '$empty'}}' > netlist.json
    """,
    "nextpnr-ecp5": """
        echo 'Next Generation Place and Route (Version nextpnr-0.2-3)'
        while [ $# -gt 0 ]; do [ $1 = --report ] && cp ${0%/*}/figures.json $2; shift; done
    """,
    "ecppack": "echo 'Project Trellis ecppack Version 1.4'; [ $# = 1 ] || echo bits > draft.bit",
}


def nextpnr_report(cells=1000, megahertz=(80,)):
    used = {"TRELLIS_COMB": cells, "TRELLIS_FF": 600, "MULT18X18D": 2, "DP16KD": 1, "DCCA": 1}
    return {
        "utilization": {kind: {"used": count, "available": 24288} for kind, count in used.items()},
        "fmax": {f"clock{index}": {"achieved": each} for index, each in enumerate(megahertz)},
    }


class Tools:
    """A folder of stand-ins."""

    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        for name, text in PROGRAMS.items():
            self.install(name, text)
        self.measure()

    def install(self, name, text):
        script(self.folder / name, text)

    def break_(self, name, text):
        self.install(name, f'[ "$1" = --version ] && exit 0\n{text}')

    def measure(self, **figures):
        (self.folder / "figures.json").write_text(json.dumps(nextpnr_report(**figures)))

    def find(self, name):
        return path if (path := self.folder / name).exists() else None


@pytest.fixture(autouse=True)
def tools(tmp_path, monkeypatch):
    made = Tools(tmp_path / "tools")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(installed, "find_tool", made.find)
    for target in (Bare, OnBoard):
        monkeypatch.setattr(target, "sources", lambda self, design: {"xgcd.v": ""})
    return made


def stored():
    return Report.read(OUT / "report.json")


def test_a_board_runs_at_the_plls_clock_and_says_how_to_load_it(xgcd):
    status, out, err = xgcd(f"{FPGA} --board ULX3S-25F --clock 77 --baud 115200 -o 'a b'")
    assert (status, err) == (0, "")
    assert "openFPGALoader -b ulx3s 'a b/xgcd.bit'" in out
    assert "--port /dev/ttyUSB0 --baud 115200" in out
    assert re.search(r"runs at +76\.79 MHz", out)
    assert Path("a b/xgcd.bit").read_text() == "bits\n"
    report = Report.read("a b/report.json")
    assert (report.ok, report.stage, report.failure) == (True, "bitstream", None)
    assert report.tools == {"yosys": "0.1", "nextpnr-ecp5": "0.2-3", "ecppack": "1.4"}
    assert (report.clock_ns, report.period_ns) == (13.0233, 12.5)
    assert report.figures == {
        "clock_mhz": pytest.approx(537.5 / 7),
        "max_mhz": 80,
        "baud": 115200,
        "trellis_comb": 1000,
        "trellis_comb_available": 24288,
        "flip_flops": 600,
        "dsp_blocks": 2,
        "block_rams": 1,
    }


def test_a_bare_core_needs_no_ecppack_and_has_no_clock_to_miss(xgcd, tools):
    (tools.folder / "ecppack").unlink()
    tools.measure(megahertz=[2])
    status, out, _ = xgcd(f"{FPGA} --bare --device 45k --speed 7 --seed 5 --json")
    assert status == 0
    assert json.loads(out) == stored().to_json()
    assert (stored().stage, stored().clock_ns, stored().period_ns) == ("routing", None, 500)
    command = (OUT / "routing.log").read_text()
    assert all(each in command for each in ("--45k", "--speed 7", "--seed 5", "--out-of-context"))


@pytest.mark.parametrize("options", ["--bare --clock 33.3", "--board ecpix5-45f --baud 9600"])
def test_the_reports_command_repeats_the_build(xgcd, options):
    first = xgcd(f"{FPGA} {options} --seed 3 --json")
    assert xgcd(f"{stored().command.removeprefix('xgcd')} --json") == first


def test_a_vdf_core_is_routed_bare_and_has_no_latency(xgcd):
    status, out, _ = xgcd("fpga --engine vdf --width 64 --bare")
    assert (status, "80.00 MHz\n" in out) == (0, True)
    report = stored()
    assert (report.ok, report.design) == (True, Design(engine="vdf", width=64))
    assert (report.cycles, report.latency_us) == (None, None)
    assert xgcd(report.command.removeprefix("xgcd"))[:2] == (0, out)


@pytest.mark.parametrize("options", ["--ring 7:x^5-x-1 --lanes 2", "--preset sntrup761-rq"])
def test_a_poly_core_is_routed_bare_with_dsp_blocks(xgcd, options):
    status, out, _ = xgcd(f"fpga {options} --bare")
    report = stored()
    assert (status, report.ok, report.design.engine) == (0, True, "poly")
    assert report.cycles == schedule.cycles(report.design)
    assert re.search(rf"multipliers +2\n +block RAMs +1\n.* {report.cycles:,} cycles", out)
    assert "-nodsp" not in (OUT / "synthesis.ys").read_text()
    assert xgcd(report.command.removeprefix("xgcd"))[:2] == (0, out)
    xgcd(f"{FPGA} --bare")
    assert "-nodsp" in (OUT / "synthesis.ys").read_text()


@pytest.mark.parametrize(
    ("design", "command"),
    [("--engine vdf --width 64", "vdf"), ("--ring 7:x^5-x-1", "poly-invert")],
)
def test_every_kind_of_core_is_given_a_board(xgcd, design, command):
    status, out, _ = xgcd(f"fpga {design}")
    assert (status, (OUT / "xgcd.bit").exists()) == (0, True)
    assert f"xgcd {command} --port /dev/ttyUSB0 " in out


@pytest.mark.parametrize(
    "design",
    [
        PRESETS["p25519-pm"],
        Design(width=9, even=8, late_selects=False),
        Design(engine="jump", width=9, steps=3, carry_spacing=12),  # Not the usual one for 3 steps.
        Design(engine="poly", ring="bike1", lanes=512),
        Design(engine="jump", width=9, steps=2, inverse_only=True, with_scale=True),
    ],
    ids=str,
)
def test_a_command_line_gives_its_design_back(design):
    parser = Parser()
    add_design_options(parser)
    assert named_design(parser.parse_args(command_line("x", design, {}).split()[2:])) == design


def test_the_report_is_written_after_each_stage():
    seen = []
    build(DESIGN, OnBoard(), OUT, notify=lambda text: seen.append((text, stored())))
    stages = ["generation", "synthesis", "packing", "routing", "timing", "bitstream"]
    assert [text.partition(",")[0] for text, _ in seen] == stages
    assert [report.stage for _, report in seen] == [None, *stages[:-1]]
    assert not any(report.ok or report.failure for _, report in seen)


FAILURES = {
    "missed clock": (
        lambda tools: tools.measure(megahertz=[90, 24.99]),
        "misses its clock of 25 MHz, and is routed for 24.99 MHz",
        "routing",
        "routing.log",
    ),
    "misfit": (
        lambda tools: tools.measure(cells=24289),
        "does not fit the LFE5U-85F, grade 6: it needs 24,289 logic cells of 24,288",
        "synthesis",
        "packing.log",
    ),
    "nothing timed": (
        lambda tools: tools.measure(megahertz=[]),
        "timed no clock",
        "packing",
        "routing.log",
    ),
    "no figures": (
        lambda tools: tools.break_("nextpnr-ecp5", "true"),
        "cannot read nextpnr's packing.json",
        "synthesis",
        "packing.log",
    ),
    "tool's own error": (
        lambda tools: tools.break_("yosys", "echo 'xgcd.v:1: ERROR: no luck'; exit 1"),
        "cannot synthesise the design: yosys exited with status 1: no luck",
        "generation",
        "synthesis.log",
    ),
    "no netlist": (
        lambda tools: tools.break_("yosys", "true"),
        "cannot read the netlist.json",
        "generation",
        "synthesis.log",
    ),
    "half a bitstream": (
        lambda tools: tools.break_("ecppack", "echo bi > draft.bit; exit 1"),
        "cannot write the bitstream",
        "timing",
        "bitstream.log",
    ),
    "no bitstream": (
        lambda tools: tools.break_("ecppack", "true"),
        "wrote no bitstream",
        "timing",
        "bitstream.log",
    ),
}


@pytest.mark.parametrize(("spoil", "message", "stage", "log"), FAILURES.values(), ids=FAILURES)
def test_a_failure_says_so_and_leaves_no_bitstream(xgcd, tools, spoil, message, stage, log):
    assert xgcd(FPGA)[0] == 0
    spoil(tools)
    status, out, err = xgcd(FPGA)
    assert (status, out) == (3, "")
    assert message in err
    assert err.endswith(f" (log: {OUT / log})\n")
    assert (OUT / log).exists()
    assert not list(OUT.glob("*.bit"))
    assert (stored().ok, stored().stage) == (False, stage)
    assert message in stored().failure
    assert str(OUT) not in stored().failure


def test_an_interrupt_is_in_the_report():
    def interrupt(text):
        if text.startswith("routing"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        build(DESIGN, OnBoard(), OUT, notify=interrupt)
    assert (stored().ok, stored().stage, stored().failure) == (False, "packing", "interrupted")


@pytest.mark.parametrize("name", [*PROGRAMS, "amaranth-boards"])
def test_what_is_missing_comes_with_its_command(xgcd, tools, monkeypatch, name):
    if name in PROGRAMS:
        (tools.folder / name).unlink()
    else:
        monkeypatch.setitem(sys.modules, "amaranth_boards", None)
    status, _, err = xgcd(FPGA)
    assert status == 3
    assert name in err
    assert "pip install '.[fpga]'" in err
    assert not OUT.exists()


@pytest.mark.parametrize("name", ["xgcd.v", "top.lpf", "xgcd.bit", "report.json"])
def test_a_users_own_file_is_not_lost(xgcd, name):
    Path(name).write_text("mine")
    status, _, err = xgcd(f"{FPGA} -o .")
    assert (status, Path(name).read_text()) == (2, "mine")
    assert f"{name} is not from a build" in err


def test_nor_one_whose_name_an_earlier_build_had_no_use_for(xgcd):
    build(DESIGN, Bare(), OUT)
    Path(OUT, "top.lpf").write_text("mine")
    status, _, err = xgcd(FPGA)
    assert (status, Path(OUT, "top.lpf").read_text()) == (2, "mine")
    assert "top.lpf is not from a build" in err


def test_two_builds_cannot_share_a_folder(xgcd):
    outcomes = []
    build(DESIGN, Bare(), OUT, notify=lambda text: outcomes.append(xgcd(FPGA)))
    assert all(status == 2 and "another build" in err for status, _, err in outcomes)
    assert stored().target.startswith("bare")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("fpga", "say what to build"),
        ("fpga --width 7", "not 7"),
        (f"{FPGA} --board ulx4", "'ulx4'"),
        (f"{FPGA} --clock fast", "'fast' is not a frequency"),
        (f"{FPGA} --clock nan", "'nan' is not a frequency"),
        (f"{FPGA} --clock -5", "'-5' is not a frequency"),
        (f"{FPGA} --clock 0", "from 10 to 400 MHz, not 0"),
        (f"{FPGA} --clock 25000000", "from 10 to 400 MHz, not 25000000"),
        (f"{FPGA} --clock 10", "lower --baud"),
        (f"{FPGA} --clock 48 --baud 4000000", "nearest rate is 3000000"),
        (f"{FPGA} --clock 50 --baud 2400000", "nearest rate is 2000000"),
        (f"{FPGA} --baud 0", "not 0"),
        (f"{FPGA} --baud 299", "not 299"),
        (f"{FPGA} --seed 0", "not 0"),
        (f"{FPGA} --seed 0x80000000", "not 2147483648"),
        (f"{FPGA} --device 25k", "--device is for --bare"),
        (f"{FPGA} --speed 8", "--speed is for --bare"),
        (f"{FPGA} --bare --board ulx3s-25f", "--board is for a board"),
        (f"{FPGA} --bare --baud 9600", "--baud is for a board"),
        (f"{FPGA} --bare --clock 0", "from 1 to 400 MHz, not 0"),
        (f"{FPGA} --bare --device 99k", "'99k'"),
        (f"{FPGA} --bare --speed 9", "9"),
        (f"{FPGA} --bare --device um5g-85k --speed 6", "has speed grade 8, not 6"),
        (f"{FPGA} -o ''", "needs a name"),
        (f"{FPGA} -o tools/yosys", "it is a file"),
    ],
)
def test_bad_options_are_refused_before_any_work(xgcd, line, message):
    status, out, err = xgcd(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert not OUT.exists()


@pytest.mark.parametrize(
    "text", ["", "[]", '{"fmax": {}, "utilization": {}}', json.dumps(nextpnr_report(1, ["x"]))]
)
def test_figures_that_cannot_be_read_are_a_tools_failure(text):
    Path("routing.json").write_text(text)
    with pytest.raises(ToolError, match=r"cannot read nextpnr's routing\.json"):
        read_figures(Path("routing.json"), Path("routing.log"))


def test_the_manual_has_every_option_board_and_device(capsys):
    with pytest.raises(SystemExit):
        cli.run(["fpga", "--help"])
    own = capsys.readouterr().out.partition("\ndesign:")[0]
    options = set(re.findall(r"--[a-z]+", own.partition("options:")[2])) - {"--help"}
    assert "--bare" in options
    page = (Path(__file__).parents[2] / "docs/builds/fpga.md").read_text(encoding="utf-8")
    assert {*options, *BOARDS, *DEVICES} <= set(re.findall(r"[\w-]+", page))
