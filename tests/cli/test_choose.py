"""``xgcd choose``."""

import json
import re
import shlex
import subprocess
import sys
from dataclasses import replace

import pytest

from tests.support.command import refusal
from xgcd.cli import generate
from xgcd.cli.arguments import Parser
from xgcd.host.choice.measurements import read_measurements
from xgcd.host.choice.targets import TARGETS
from xgcd.model import PRESETS, Design


def chosen(xgcd, options, status=0):
    outcome = xgcd(f"choose {options} --json")
    assert outcome.status == status
    return json.loads(outcome.out)


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("job", ["", "--gcd"])
@pytest.mark.parametrize("width", [8, 255, 4096])
def test_each_command_names_its_design(xgcd, target, job, width):
    parser = Parser()
    generate.define(parser)
    for offer in chosen(xgcd, f"--width {width} --target {target} {job} --all")["designs"]:
        program, command, *words = shlex.split(offer["command"])
        design = generate.wanted_design(parser.parse_args(words))
        assert (program, command, design) == ("xgcd", "generate", Design(**offer["design"]))
        assert (design.width, design.constant_time, design.inverse_only) == (width, True, not job)
        assert PRESETS.get(offer["preset"], design) == design


@pytest.mark.parametrize("options", ["--width 24", "--width 100 --target ecp5"])
def test_the_cycles_are_those_in_the_verilogs_header(xgcd, folder, options):
    offers = chosen(xgcd, f"{options} --all")["designs"]
    for offer in {each["design"]["engine"]: each for each in reversed(offers)}.values():
        assert xgcd(offer["command"].removeprefix("xgcd")).status == 0
        header = (folder / "xgcd.v").read_text("utf-8").partition("\nmodule ")[0]
        stated = re.search(r"at full width, always .*?= (\d+)|(\d+) at 100 bits", header)
        assert int(stated[1] or stated[2]) == offer["cycles"]
        latency = offer["cycles"] * offer["period_ns"] / 1000
        assert offer["latency_us"] == pytest.approx(latency, rel=1e-3)


def test_the_text_has_the_same_designs_and_admits_to_estimating(xgcd):
    found, text = chosen(xgcd, "--width 256"), xgcd("choose --width 256").out
    assert re.findall("xgcd generate .*", text) == [each["command"] for each in found["designs"]]
    rows = re.findall(r"(?m)^\d .*?  ([\d,]+) +([\d.,]+) +([\d.]+)", text.replace(",", ""))
    for row, offer in zip(rows, found["designs"], strict=True):
        figures = [offer[name] for name in ("cycles", "latency_us", "area_mm2")]
        assert list(map(float, row)) == pytest.approx(figures, rel=0.006)
    prose = " ".join(text.split())
    assert "estimated" in prose and "timing repair" in prose
    stated = [int(share) / 100 for share in re.findall(r"(\d+)%", prose)]
    error = found["estimate_error"]
    names = ("area_mean", "area_worst", "latency_mean", "latency_worst")
    assert stated == pytest.approx([error[name] for name in names], abs=0.006)


def test_it_says_which_engines_the_stage_and_the_error_do_not_cover(xgcd, monkeypatch):
    rows = [replace(row, stage=TARGETS[row.target].last_stage) for row in read_measurements()]
    rows += [replace(row, held_out=True) for row in rows]
    monkeypatch.setattr("xgcd.host.choice.measurements.read_measurements", lambda: rows)
    assert not re.search("other engines|earlier stage", xgcd("choose --width 255").out)
    rows = [
        replace(row, stage="synthesis") if row.design.engine == "sict" else row
        for row in rows
        if not (row.held_out and row.design.engine == "jump")
    ]
    text = xgcd("choose --width 255").out
    assert "other engines than jump." in text and "for sict stopped at an earlier stage" in text


def test_an_extrapolation_is_marked(xgcd):
    assert "*" not in xgcd("choose --width 255").out
    assert re.search(r"(?s)sict \* .*\* Extrapolated: .*sict at", xgcd("choose --width 4096").out)


@pytest.mark.parametrize(
    ("target", "flag", "key"),
    [
        ("sky130", "--max-area", "area_mm2"),
        ("sky130", "--max-latency", "latency_us"),
        ("ecp5", "--max-area", "logic_cells"),
    ],
)
def test_a_limit_leaves_just_the_designs_within_it(xgcd, target, flag, key):
    options = f"--width 256 --target {target} --all"
    values = sorted(each[key] for each in chosen(xgcd, options)["designs"])
    within = chosen(xgcd, f"{options} {flag} {(values[-3] + values[-2]) / 2}")
    assert within["fits"] and sorted(each[key] for each in within["designs"]) == values[:-2]


def test_a_limit_on_dsp_blocks(xgcd):
    def blocks(options):
        offers = chosen(xgcd, f"--width 2048 --target ecp5 --all {options}")["designs"]
        return max(each["dsp_blocks"] for each in offers)

    assert [blocks(options) for options in ("", "--max-dsp 21", "--max-dsp 0")] == [82, 12, 0]


def test_if_nothing_fits_it_gives_the_nearest(xgcd):
    status, out, err = xgcd("choose --width 256 --max-area 0.001 --max-latency 1000")
    assert status == 1
    assert re.fullmatch(r"xgcd: no design fits: .* mm², against a limit of 0.001\n", err)
    assert re.findall(r"--engine (\w+)", out) == ["sict"] and "nearest" in out
    assert not chosen(xgcd, "--width 256 --max-latency 1e-320", status=1)["fits"]


def test_no_ecp5_holds_the_widest_parallel_cores(xgcd):
    for options, status in (("--all", 0), ("--max-latency 1", 1)):
        offers = chosen(xgcd, f"--width 4096 --target ecp5 --gcd {options}", status)["designs"]
        assert [each["design"]["engine"] for each in offers] == ["sict"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "--width"),
        *((f"--width {n}", f"from 8 to 4096 bits, not {n}") for n in (-64, 0, 7, 4097)),
        ("--width 2.5", "not a whole number"),
        *(
            (f"--width 64 {flag} {value}", "is not a number above 0")
            for flag in ("--max-area", "--max-latency")
            for value in ("0", "-1", "-0.5", "nan", "inf", "1e999", "1us", "''")
        ),
        ("--width 64 --target ice40", "sky130"),
        ("--width 64 --max-dsp 0", "is for --target ecp5"),
        ("--width 64 --target ecp5 --max-dsp -1", "0 or more"),
        ("--width 64 --target ecp5 --max-area 0.3", "in logic cells"),
        ("--width 64 --max-area 14000", "add --target ecp5"),
    ],
)
def test_bad_input(xgcd, options, message):
    assert message in refusal(xgcd(f"choose {options}"))


def test_it_starts_no_program_and_needs_no_extra():
    code = """
import sys
sys.modules.update(dict.fromkeys(["numpy", "scipy", "matplotlib", "amaranth_boards"]))
def refuse(event, arguments):
    assert event not in ("subprocess.Popen", "os.exec", "os.posix_spawn", "os.system")
sys.addaudithook(refuse)
from xgcd.cli import run
sys.exit(sum(run(["choose", "--width", "384", "--target", name]) for name in ("sky130", "ecp5")))
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    assert "--engine limb" in done.stdout
