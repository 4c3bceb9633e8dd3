"""``xgcd asic`` with the real LibreLane and PDK. Without them, these tests are skipped."""

import re
import shutil
import subprocess
from collections import Counter
from dataclasses import replace

import pytest

from xgcd.asic.harden.flow import harden
from xgcd.asic.harden.plan import Plan
from xgcd.asic.pdk import LIBRARY
from xgcd.host import ToolError
from xgcd.host.flows.report import Report
from xgcd.model import Design

DESIGN = Design(engine="sict", width=8, inverse_only=True)
NARROW = Design(engine="sict", width=16, inverse_only=True)
SYNTHESIS = Plan(design=DESIGN, top="mine", stop_after="synthesis", simulate=200)


@pytest.fixture(scope="module")
def synthesised(librelane, tmp_path_factory):
    folder = tmp_path_factory.mktemp("harden") / 'a b; [c] $d "e"'
    harden(SYNTHESIS, folder, threads=1)
    return folder


def test_synthesis_agrees_with_its_netlist_its_paths_and_the_model(synthesised, librelane):
    report = Report.read(synthesised / "report.json")
    figures = report.figures
    assert (report.ok, report.stage, figures["simulated_jobs"]) == (True, "synthesis", 200)
    assert {"librelane", "yosys"} <= set(report.tools)

    cells = Counter(re.findall(rf"{LIBRARY}__\w+", (synthesised / "mine.nl.v").read_text()))
    pattern = r'\bcell\s*\("?(\w+)"?\).*?\barea\s*:\s*([0-9.]+)'
    areas = dict(re.findall(pattern, librelane.pdk.liberty.read_text(), re.DOTALL))
    assert figures["cells"] == cells.total()
    area = sum(float(areas[cell]) * count for cell, count in cells.items())
    assert figures["area_um2"] == pytest.approx(area, abs=1)

    assert 1 < figures["period_fast_ns"] < figures["period_typical_ns"] < report.period_ns
    paths = (synthesised / "paths.txt").read_text()
    edge = max(map(float, re.findall(r"([0-9.]+) +clock core \(rise edge\)", paths)))
    slack = min(map(float, re.findall(r"(-?[0-9.]+) +slack", paths)))
    assert report.period_ns == pytest.approx(edge - slack, abs=0.002)
    assert 0.05 < figures["power_mw"] < 5


@pytest.mark.slow
def test_the_simulation_catches_a_wrong_gate(synthesised, tmp_path):
    folder = shutil.copytree(synthesised, tmp_path / "copy")
    (netlist,) = folder.glob("runs/*/*-yosys-synthesis/mine.nl.v")
    good = netlist.read_text()
    netlist.write_text(good.replace("__xnor2_1 ", "__nand2_1 ", 1))
    assert netlist.read_text() != good
    with pytest.raises(ToolError, match="disagrees with the model"):
        harden(SYNTHESIS, folder, resume=True)


@pytest.mark.slow
def test_a_wide_core_has_its_pins_in_order_and_a_clock_that_repair_has_tightened(
    librelane, tmp_path
):
    plan = Plan(design=Design(engine="sict", width=65, inverse_only=True), stop_after="placement")
    placed = harden(plan, tmp_path)
    routed = harden(replace(plan, stop_after="global-routing"), tmp_path, resume=True)
    assert routed.period_ns < routed.clock_ns < 1.1 * placed.period_ns

    layout = (tmp_path / "runs/xgcd-placement/final/def/xgcd.def").read_text()
    pins = re.findall(r"(?s)- result_x\[(\d+)\] \+ NET.*?PLACED \( (\d+) (\d+)", layout)
    places = sorted(tuple(map(int, pin)) for pin in pins)
    assert len(places) == 65 and len({y for *_, y in places}) == 1
    assert places == sorted(places, key=lambda place: place[1])


@pytest.mark.slow
def test_a_macro_passes_every_check_and_plain_librelane_repeats_it(librelane, tmp_path):
    folder = tmp_path / "macro"
    report = harden(Plan(design=NARROW, simulate=2000), folder)
    assert report.ok and report.figures["lvs_errors"] == report.figures["magic_drc_errors"] == 0
    assert {"librelane", "yosys", "openroad", "magic", "netgen"} <= set(report.tools)
    assert (folder / "layout.png").read_bytes().startswith(b"\x89PNG")
    assert (folder / "xgcd.gds").read_bytes().startswith(b"\0\6\0\2")
    pins = re.findall(r"^ *PIN (\S+)", (folder / "xgcd.lef").read_text(), re.MULTILINE)
    assert len(pins) == report.figures["pins"] + len(["VPWR", "VGND"])
    assert report.period_ns < report.clock_ns <= report.period_ns + 0.051

    options = ["--manual-pdk", "--pdk-root", librelane.pdk.root, "--run-tag", "mine"]
    command = [librelane.program.path, *options, "--to", "OpenROAD.STAMidPNR-1", "config.json"]
    subprocess.run(command, cwd=folder, check=True)
    plain, staged = (
        folder / "runs" / run / "final/def/xgcd.def" for run in ("mine", "xgcd-global-routing")
    )
    assert plain.read_bytes() == staged.read_bytes()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"period": 1.0, "stop_after": "synthesis"}, "the clock of 1 ns is missed"),
        ({"utilisation": 95, "stop_after": "placement"}, "does not fit"),
    ],
)
def test_an_impossible_build_says_why(librelane, tmp_path, options, cause):
    with pytest.raises(ToolError, match=cause):
        harden(Plan(design=DESIGN, **options), tmp_path)
