"""``xgcd asic`` around a stand-in for LibreLane: its files, figures, failures and refusals."""

import json
import re
import shlex
import signal
import subprocess
import sys
import time
from functools import cache
from pathlib import Path
from typing import ClassVar
from xml.etree import ElementTree

import pytest

from tests.support import fake_librelane
from tests.support.command import refusal, script
from xgcd.asic.harden import flow, macro
from xgcd.asic.harden.closure import OUTSIDE_NS
from xgcd.asic.harden.flow import harden
from xgcd.asic.harden.librelane import find_view
from xgcd.asic.harden.plan import STAGES, Plan
from xgcd.asic.harden.progress import router_progress
from xgcd.asic.pdk import LIBRARY
from xgcd.asic.tiny_tapeout.top import top_verilog
from xgcd.host.flows.folder import open_folder
from xgcd.host.flows.report import Report, worst_cycles
from xgcd.host.sim.netlist import netlist
from xgcd.host.tools import installed
from xgcd.model import Design
from xgcd.rtl import verilog

DESIGN = Design(engine="sict", width=8, inverse_only=True)
WORDS = ("--engine=sict", "--width=8", "--inverse-only")
VDF = Design(engine="vdf", width=64)
VDF_WORDS = ("--engine=vdf", "--width=64")
OUT = Path("out")

generate_once = cache(lambda **options: macro.generate(Plan(**options)))
count_once = cache(worst_cycles)


def generate(plan):
    return generate_once(design=plan.design, bus=plan.bus, top=plan.top, tiles=plan.tiles)


class Fake:
    """Steers ``fake_librelane.py``."""

    def __init__(self, home):
        self.script, self._calls = home / "script.json", home / "calls"
        self.set({})

    def set(self, settings):
        self.script.write_text(json.dumps(settings))
        self._calls.write_text("")

    @property
    def calls(self):
        return [json.loads(line) for line in self._calls.read_text().splitlines()]

    @property
    def stages(self):
        return tuple(call["stage"] for call in self.calls)


class FakeMeter:
    """Stands in for the simulation of the netlist, which has tests of its own."""

    measured: ClassVar = []

    def __init__(self, plan, macro, tools):
        self._checked = {"simulated_jobs": plan.simulate} if plan.simulate else {}
        self.measured.clear()

    def measure(self, folder, state, clock_ns, notify):
        self.measured.append((find_view(folder.path, state, "nl").read_text(), clock_ns))
        power = {"power_mw": 2, "energy_nj": 3.5, "activity_jobs": 16, "activity_cycles": 1600}
        return power | self._checked


@pytest.fixture(autouse=True)
def fake(tmp_path, monkeypatch):
    home = tmp_path / "tools"
    cells = home / "sky130A" / "libs.ref" / LIBRARY
    for name in ("lib/{}__tt_025C_1v80.lib", "techlef/{}__nom.tlef", "lef/{}.lef"):
        file = cells / name.format(LIBRARY)
        file.parent.mkdir(parents=True)
        file.touch()
    command = [sys.executable, "-IS", str(fake_librelane.__file__)]
    script(home / "librelane", f'exec {shlex.join(command)} "$@"')

    fake = Fake(home)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PDK_ROOT", str(home))
    monkeypatch.setenv("FAKE_LIBRELANE", str(fake.script))
    monkeypatch.setattr(installed, "find_tool", lambda name: home / name)
    monkeypatch.setattr(flow, "generate", generate)
    monkeypatch.setattr(flow, "NetlistMeter", FakeMeter)
    monkeypatch.setattr(flow, "worst_cycles", count_once)
    return fake


@pytest.fixture
def asic(xgcd):
    return lambda *words, design=WORDS: xgcd("asic", *design, "-o", str(OUT), *words)


def report(folder=OUT):
    return Report.read(folder / "report.json")


def config():
    return json.loads((OUT / "config.json").read_text())


def files():
    return {path.name for path in OUT.iterdir()}


def test_a_whole_build_reports_the_worst_wires_and_leaves_the_macro(asic, fake):
    status, out, err = asic("--json")
    assert (status, err, fake.stages) == (0, "", STAGES)
    result = report()
    assert json.loads(out) == result.to_json()
    assert (result.stage, result.ok, result.failure) == ("gds", True, None)
    assert result.command == "xgcd asic --engine sict --width 8 --constant-time --inverse-only"
    assert (result.period_ns, result.clock_ns, config()["CLOCK_PERIOD"]) == (8.5, 8.55, 8.55)

    figures = result.figures
    assert (figures["period_typical_ns"], figures["period_fast_ns"]) == (4.5, 3.5)
    assert figures["inner_period_typical_ns"] == 3.5
    assert (figures["cells"], figures["area_um2"]) == (1000, 10000)
    assert figures["latency_typical_us"] == pytest.approx(result.cycles * 4.5 / 1000)
    assert figures["lvs_errors"] == 0 and "klayout_drc_errors" not in figures

    assert (OUT / "xgcd.v").read_text() == verilog(DESIGN)
    assert (OUT / "xgcd.slow.lib").read_text() == "max_ss_100C_1v60 after gds"
    assert (OUT / "paths.txt").read_text().endswith("after gds")
    assert {"xgcd.gds", "xgcd.lef", "xgcd.nl.v", "layout.png", "routing.log"} <= files()


@pytest.mark.parametrize("stage", STAGES)
def test_each_stage_can_be_the_last_and_claims_only_what_it_knows(asic, fake, stage):
    status, out, _ = asic("--stop-after", stage)
    assert status == 0 and fake.stages[-1] == report().stage == stage
    assert (OUT / "xgcd.nl.v").read_text() == f"nl after {stage}"
    assert ("hold slack" in out) == ("global-routing" in fake.stages)
    assert ("antenna" in out) == ("routing" in fake.stages)
    assert ("LVS" in out) == ("xgcd.gds" in files()) == (stage == "gds")
    assert bool(re.search("not run +KLayout DRC\n", out)) == (stage == "gds")
    assert "warnings" not in out
    assert report().period_ns < report().clock_ns <= report().period_ns + 0.051


def aims(call):
    return {name: float(ns) for name, ns in re.findall(r"set (\w+)_aim_ns (.*)", call["layout"])}


def test_the_tools_aim_from_the_last_stage_and_the_clock_follows_what_they_reach(asic, fake):
    slack = {"timing__setup__ws__corner:min_ss_100C_1v60": -0.95}
    fake.set({"placement": {"metrics": slack}})
    assert asic().status == 0
    _, placement, repair, _, gds = fake.calls
    assert aims(placement)["placement"] == pytest.approx(8 * 1.17)
    assert aims(repair) == aims(gds) == aims(placement) | {"repair": 9}
    # The routes miss the clock that they were timed at, and the checks get one that they meet.
    assert [call["clock"] for call in fake.calls[1:]] == [8.05, 9.05, 8.05, 8.55]


def test_a_given_period_is_the_clock_throughout_and_the_aims_are_shorter(asic, fake):
    assert asic("--period", "10").status == 0
    for call in fake.calls:
        assert (call["clock"], aims(call)) == (10, {"placement": 8.5, "repair": 9.5, "outside": 2})


@pytest.fixture
def vdf_rtl(monkeypatch):
    """The squarer's Verilog comes from the cache."""
    text = netlist(VDF).verilog
    monkeypatch.setattr("xgcd.rtl.verilog", lambda design, **options: text)


def test_a_vdf_core_has_no_latency_and_its_command_repeats_the_build(asic, vdf_rtl):
    status, out, err = asic(design=VDF_WORDS)
    assert (status, err, "latency" in out) == (0, "", False)
    result = report()
    assert (result.ok, result.design, result.cycles, result.latency_us) == (True, VDF, None, None)
    assert "latency_typical_us" not in result.figures
    assert asic(design=shlex.split(result.command)[2:]) == (0, out, "")


def test_the_netlist_is_measured_once_at_the_last_stage_and_the_final_clock(asic):
    status, out, _ = asic("--simulate=7", "--stop-after=routing")
    assert status == 0 and FakeMeter.measured == [("nl after routing", report().clock_ns)]
    assert re.search(r"energy +3.5 nJ a job\n", out) and "agrees with the model on 7 jobs" in out


def test_slow_edges_are_a_warning(asic, fake):
    fake.set({"routing": {"metrics": {"design__max_slew_violation__count": 7}}})
    status, out, _ = asic("--stop-after", "routing")
    assert status == 0 and re.search("warnings +7 slew violations\n", out)


def test_the_options_reach_the_configuration_and_the_command(asic, fake):
    options = "--bus apb --top mine --period 12.5 --die 300x200 --stop-after placement"
    assert asic(*options.split(), "-j", "3").status == 0
    assert report().command.endswith(options)
    settings = config()
    assert (settings["DESIGN_NAME"], settings["CLOCK_PORT"]) == ("mine", "pclk")
    assert (settings["CLOCK_PERIOD"], settings["DIE_AREA"]) == (12.5, [0, 0, 300, 200])
    named = re.findall(r'"dir::(.*?)"', json.dumps(settings))
    assert "mine.v" in named and set(named) <= files()
    assert "--override-config=DRT_THREADS=3" in fake.calls[-1]["arguments"]


def test_the_picture_is_drawn_with_the_metals_alone(asic, fake):
    assert asic().status == 0
    (file,) = re.findall(r"KLAYOUT_PROPERTIES=(.*)", "\n".join(fake.calls[-1]["arguments"]))
    layers = [name.text for name in ElementTree.parse(file).iter("name")]
    assert layers == ["met1", "met2", "met3", "met4"]


@pytest.mark.parametrize("bus", ["none", "wishbone", "axi4-lite", "apb", "spi", "tiles"])
def test_the_clock_and_the_pins_are_those_of_the_verilog(bus):
    made = generate(Plan(design=DESIGN, **({"tiles": "1x2"} if bus == "tiles" else {"bus": bus})))
    module = re.search(rf"(?ms)^module {made.top}\(.*?^endmodule", made.verilog)[0]
    ports = re.findall(
        r"^  (?:in|out)put +wire (?:signed )?(?:\[(\d+):0\] )?(\w+)", module, re.MULTILINE
    )
    assert made.ports == {name: int(top or 0) + 1 for top, name in ports}
    assert "clk" in made.clock and ("", made.clock) in ports


def test_tiles_give_the_project_its_name_and_their_outline(asic):
    assert asic("--tiles", "1x2", "--top", "mine").status == 0
    settings = config()
    assert (settings["DESIGN_NAME"], settings["DIE_AREA"]) == ("tt_um_mine", [0, 0, 161, 225.76])
    assert (settings["LEFT_MARGIN_MULT"], settings["TOP_MARGIN_MULT"]) == (6, 1)
    assert (OUT / "tt_um_mine.v").read_text() == top_verilog(DESIGN, "mine")
    assert "tt_um_mine.gds" in files() and report().command.endswith("--top mine --tiles 1x2")


@pytest.mark.parametrize(
    ("stage", "metric", "value", "cause"),
    [
        ("routing", "timing__setup__ws__corner:max_ss_100C_1v60", -0.25, "slow corner needs 10.25"),
        (
            "routing",
            "timing__setup__ws__corner:min_ff_n40C_1v95",
            -1e-5,
            "fast corner needs 10.001",
        ),
        ("routing", "timing__hold__ws__corner:min_ff_n40C_1v95", -1e-5, "hold is missed by 0.001"),
        ("routing", "timing__hold__ws__corner:max_tt_025C_1v80", -0.5, "at the typical corner"),
        ("routing", "antenna__violating__nets", 2, "antenna errors: 2"),
        ("routing", "route__drc_errors", 1, "router DRC errors: 1"),
        ("routing", "timing__unannotated_net_filtered__count", 7, "wire extraction errors: 7"),
        ("gds", "magic__drc_error__count", 3, "Magic DRC errors: 3"),
        ("gds", "klayout__drc_error__count", 4, "KLayout DRC errors: 4"),
        ("gds", "design__lvs_error__count", 5, "LVS errors: 5"),
        ("gds", "design__xor_difference__count", 6, "GDS XOR errors: 6"),
        ("gds", "design__lvs_error__count", None, "did not measure design__lvs_error__count"),
        ("placement", "timing__setup__ws__corner:min_ss_100C_1v60", 1e39, "did not measure"),
    ],
)
def test_a_fault_fails_the_build_even_if_librelane_passes(asic, fake, stage, metric, value, cause):
    fake.set({each: {"metrics": {metric: value}} for each in (stage, "gds")})
    line = refusal(asic("--period", "10"), 3)
    assert cause in line and cause in report().failure and not report().ok
    assert Path(re.search(r"\(log: (.*)\)", line)[1]).is_file()
    assert "xgcd.gds" not in files()


def test_the_last_check_does_not_move_the_clock_to_pass(asic, fake):
    fake.set({"gds": {"metrics": {"timing__setup__ws__corner:max_ss_100C_1v60": -1}}})
    assert "the clock of 8.55 ns is missed" in refusal(asic(), 3)
    assert report().clock_ns == config()["CLOCK_PERIOD"] == 8.55


def test_the_clock_is_judged_at_the_last_stage_only(asic, fake):
    fake.set({"placement": {"metrics": {"timing__setup__ws__corner:min_ss_100C_1v60": -1}}})
    assert asic("--period", "10").status == 0
    line = refusal(asic("--period", "10", "--stop-after", "placement"), 3)
    assert "the clock of 10 ns is missed" in line
    assert (report().stage, report().period_ns) == ("placement", 11)


@pytest.mark.parametrize(
    ("wishes", "reached", "cause"),
    [
        ({"error": "[DPL-0036] Detailed placement failed.", "early": 1}, "synthesis", "not fit"),
        ({"error": "no /home/me/x.lef\nmore", "early": 1}, "synthesis", "status 1: no x.lef (log"),
        ({"error": "", "early": 1}, "synthesis", "in the step first-step"),
        ({"early": 1}, "synthesis", "ended before it had finished placement"),
        ({"error": "3 power grid violations"}, "placement", "3 power grid violations"),
    ],
)
def test_a_failing_stage_says_why_and_is_not_resumed(asic, fake, wishes, reached, cause):
    fake.set({"placement": wishes})
    line = refusal(asic(), 3)
    assert cause in line and "out/placement.log" in line
    assert (report().stage, report().ok) == (reached, False)
    fake.set({})
    assert asic("--resume").status == 0 and fake.stages == STAGES[1:]


@pytest.mark.parametrize(
    ("die", "cells", "cause"), [("90x90", 9000, "cells need 9,000 µm²"), ("50x50", 90, "pins need")]
)
def test_a_die_that_is_too_small_fails_before_placement(asic, fake, die, cells, cause):
    fake.set({"synthesis": {"metrics": {"design__instance__area": cells}}})
    line = refusal(asic("--die", die, "--width", "48"), 3)
    assert "does not fit" in line and cause in line
    assert fake.stages == ("synthesis",) == (report().stage,)


def test_a_rerun_drops_the_old_results_and_nothing_else(asic, fake):
    assert asic("--top", "old").status == 0
    mine = [OUT / "notes.log", OUT / "other.gds", OUT / "runs" / "RUN_1"]
    for file in mine:
        file.write_text("mine")
    fake.set({"synthesis": {"error": "no", "early": 1}})
    refusal(asic(), 3)
    inputs = {"config.json", "xgcd.v", "constraints.sdc", "corners.tcl", "excluded.cells"}
    inputs.add("layout.sdc")
    others = {".xgcd-files", "report.json", "synthesis.log", "runs", "notes.log", "other.gds"}
    assert files() == inputs | others
    assert {run.name for run in (OUT / "runs").iterdir()} == {"RUN_1", "xgcd-synthesis"}
    assert (report().stage, report().figures) == (None, {})
    assert all(file.read_text() == "mine" for file in mine)


@pytest.mark.parametrize("name", ["config.json", "xgcd.v", "xgcd.gds", "report.json"])
def test_a_users_file_is_never_replaced(asic, name):
    OUT.mkdir()
    (OUT / name).write_text("mine")
    assert f"{name} is not from" in refusal(asic())
    assert files() == {name} and (OUT / name).read_text() == "mine"


def test_a_damaged_list_deletes_nothing_outside(asic, tmp_path):
    OUT.mkdir()
    Path("mine").touch()
    (OUT / ".xgcd-files").write_text(f"../mine\n{tmp_path}/mine\n.\n")
    assert asic("--stop-after", "synthesis").status == 0
    assert Path("mine").exists()


def test_a_folder_takes_one_build_at_a_time(asic):
    with open_folder(OUT, []):
        assert "another build is running" in refusal(asic())


def test_resuming_repeats_only_what_has_changed(asic, fake):
    def stages_run(*words):
        fake.set({})
        assert asic(*words).status == 0
        return fake.stages

    assert stages_run("--resume", "--stop-after", "placement") == STAGES[:2]
    assert stages_run("--resume") == STAGES[2:]
    whole = report()
    assert stages_run("--resume", "--stop-after", "synthesis") == ()
    assert "xgcd.gds" not in files() and "lvs_errors" not in report().figures
    assert stages_run("--resume") == () and report() == whole
    assert stages_run("--resume", "--hold-margin", "0.3") == STAGES[2:]
    assert '"PL_RESIZER_HOLD_SLACK_MARGIN": 0.3' in (OUT / "config.json").read_text()
    assert stages_run("--resume", "--utilisation", "30") == STAGES[1:]
    assert stages_run("--resume", "--utilisation", "30", "--period", "11") == STAGES
    assert stages_run("--utilisation", "30", "--period", "11") == STAGES


def test_an_awkward_folder_never_reaches_the_tools_and_can_move(asic, fake):
    first, second = Path('a b; [c] $d "é"'), Path("-e {f}")
    assert asic("-o", str(first), "--stop-after", "placement").status == 0
    first.rename(second)
    assert asic(f"--output={second}", "--resume").status == 0
    assert fake.stages == STAGES and report(second).ok
    assert all(re.fullmatch(r"[\w/.=-]+", word) for c in fake.calls for word in c["arguments"])


def test_librelane_finds_the_users_tools_and_not_ours(asic, fake, monkeypatch):
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    assert asic("--stop-after", "synthesis").status == 0
    assert fake.calls[0]["path"] == "/usr/bin:/bin"


def test_progress_names_the_stage_and_its_step(fake):
    fake.set({"synthesis": {"hang": 1.5}})
    heard = []
    harden(Plan(design=DESIGN, stop_after="synthesis"), OUT, notify=heard.append)
    assert "synthesis: first-step" in heard


ROUTER = [
    ("[INFO DRT-0165] Start pin access.", "finding its way to the pins"),
    ("[INFO DRT-0195] Start 0th optimization iteration.", "iteration 0"),
    ("    Completing 90% with 1204 violations.", "iteration 0 at 90%, 1,204 violations so far"),
    ("[INFO DRT-0199]   Number of violations = 1310.", "iteration 0 at 90%, 1,310 violations left"),
    ("[INFO DRT-0195] Start 12th stubborn tiles iteration.", "iteration 12, 1,310 violations left"),
    ("[INFO DRT-0199]   Number of violations = 0.", "iteration 12, 0 violations left"),
    ("[INFO] Running antenna repair iteration 1…", "antenna repair 1, finding its way to the pins"),
    ("[INFO DRT-0195] Start 1st guides tiles iteration.", "antenna repair 1, iteration 1"),
]


def test_the_routers_log_gives_its_iteration_and_the_violations_left():
    log = ""
    for line, shown in ROUTER:
        log += line + "\n"
        assert router_progress(log) == shown


def test_progress_follows_the_router_while_it_runs(fake):
    log = "\n".join(line for line, _ in ROUTER[:3])
    fake.set({"routing": {"hang": 1.5, "step": "openroad-detailedrouting", "log": log}})
    heard = []
    harden(Plan(design=DESIGN, stop_after="routing"), OUT, notify=heard.append)
    assert f"routing: {ROUTER[2][1]}" in heard


def test_an_interrupted_build_says_how_far_it_got(fake, monkeypatch):
    fake.set({"global-routing": {"hang": 60}})
    monkeypatch.setenv("PATH", str(fake.script.parent), prepend=":")
    with subprocess.Popen([sys.executable, "-m", "xgcd.cli", "asic", *WORDS, "-o", OUT]) as process:
        while "global-routing" not in fake.stages and process.poll() is None:
            time.sleep(0.05)
        assert (report().stage, report().ok, report().failure) == ("placement", False, None)
        process.terminate()
    assert process.returncode == -signal.SIGTERM
    assert (report().stage, report().failure) == ("placement", "interrupted")


def test_a_missing_or_old_tool_says_how_to_install_it(asic, fake, monkeypatch):
    monkeypatch.setenv("PDK_ROOT", "nowhere")
    assert "ciel enable" in refusal(asic(), 3)
    fake.set({"version": "2.4.0"})
    assert "2.4.0 is older than 3.0: `nix profile install" in refusal(asic(), 3)
    monkeypatch.setattr(installed, "find_tool", lambda name: None)
    assert "librelane is not on PATH: `nix profile install" in refusal(asic(), 3)
    assert not OUT.exists()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--period", "0"], "--period must be from 1"),
        (["--period", "nan"], "not nan"),
        (["--period", "soon"], "'soon'"),
        (["--utilisation", "100"], "not 100"),
        (["--die", "300"], "such as 400x300"),
        (["--die", "300x0"], "not 0"),
        (["--die", "300x300", "--utilisation", "40"], "either --die or --utilisation"),
        (["--stop-after", "lunch"], "'lunch'"),
        (["--simulate", "0"], "not 0"),
        (["--tiles", "7x7"], "'7x7'"),
        (["--tiles", "2x2", "--die", "300x300"], "takes no --die"),
        (["--tiles", "2x2", "--bus", "apb"], "on SPI and not apb"),
        (["-j", "0"], "at least 1"),
        (["--top", "a; b"], "the top name"),
        (["--top", "../x"], "the top name"),
        (["--top", ""], "the top name"),
        (["-o", ""], "needs a name"),
        (["-o", "tools/librelane"], "it is a file"),
        (["--stage", "placed"], "--stage is for --estimate"),
        (["core.v"], "are for --estimate"),
        (["--estimate"], "--output is for hardening"),
    ],
)
def test_bad_options_are_refused_before_anything_runs(asic, fake, words, cause):
    assert cause in refusal(asic(*words))
    assert not fake.calls and not OUT.exists()


def test_a_design_is_needed(asic):
    assert "say which core" in refusal(asic(design=()))


def test_the_constraints_give_the_outside_the_time_that_the_flow_counts_on():
    constraints = Path(flow.__file__).with_name("constraints.sdc").read_text("utf-8")
    assert f"\nset outside_ns {OUTSIDE_NS}\n" in constraints
