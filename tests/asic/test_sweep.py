"""``xgcd sweep``, on narrow cores. Only the test that takes ``toolchain`` needs a PDK."""

import csv
import json
import os
import pty
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest

from xgcd import cli
from xgcd.asic import Circuit
from xgcd.asic.circuit import VerilogFile
from xgcd.asic.estimate import Estimate
from xgcd.asic.pdk import Pdk
from xgcd.asic.sweep import measure, space
from xgcd.asic.sweep.cycles import Workload, count_cycles
from xgcd.asic.sweep.names import short_name
from xgcd.asic.sweep.point import Point
from xgcd.asic.sweep.table import write_csv
from xgcd.asic.toolchain import EstimateTools
from xgcd.cli import sweep as command
from xgcd.host import Core, CoreError, ToolError
from xgcd.host.sim.session import Simulator
from xgcd.host.tools.installed import Tool
from xgcd.model import PRESETS, Design, pm
from xgcd.model.engines import engines_for
from xgcd.model.jobs import GCD
from xgcd.tb.lib.sources import SOURCES

pytestmark = pytest.mark.usefixtures("folder")

SMALL = Design(width=8, inverse_only=True)
QUICK = "--width 8 --inverse-only --samples 3 --simulator amaranth"


@pytest.fixture
def sweep(xgcd):
    return lambda line: xgcd(f"sweep {line}")


@pytest.fixture
def no_pdk(monkeypatch):
    monkeypatch.setenv("PDK_ROOT", "nowhere")


class Bench:
    """Quick stand-ins for the generator, the simulator and the estimate, which note their calls."""

    def __init__(self, folder):
        self.revision = "first"
        self.trouble = lambda even: None
        self.liberty = folder / "cells.lib"
        self.liberty.write_text("cells")
        self.version = "1"
        self._calls = folder / "calls"
        self._calls.touch()

    def calls(self):
        """The calls since this was last asked. They are made in other processes."""
        lines = sorted(self._calls.read_text().splitlines())
        self._calls.write_text("")
        return lines

    def note(self, line):
        with self._calls.open("a") as calls:
            print(line, file=calls)

    def circuit(self, design):
        return Circuit(sources=(VerilogFile(f"{design.even} {design} {self.revision}".encode()),))

    def count_cycles(self, design, workload, **options):
        self.note(f"cycles {design.even}")
        cycles = {2: 100, 4: 50, 8: 60}[design.even]
        return {"cycles": cycles, "cycles_min": 1, "cycles_max": 999, "iterations": cycles - 9}

    def estimate(self, circuit, tools, *, stage, notify):
        even = int(circuit.sources[0].text[:1])
        self.note(f"estimate {even}")
        self.trouble(even)
        figures = Estimate(
            top="xgcd",
            stage=stage,
            cells=7,
            flip_flops=5,
            area_um2=1000 * even,
            period_ns=2.0,
            untimed_registers=0,
        )
        if stage != "synthesis":
            figures = replace(
                figures, placed_cells=8, placed_area_um2=1050 * even, placed_period_ns=4.0
            )
        if stage == "repaired":
            figures = replace(
                figures, repaired_cells=9, repaired_area_um2=1100 * even, repaired_period_ns=3.0
            )
        return figures

    def toolchain(self):
        pdk = Pdk(self.liberty.parent, {"cells.lib": self.liberty})
        program = Tool(Path("tool"), self.version)
        return EstimateTools(yosys=program, openroad=program, pdk=pdk)


@pytest.fixture
def bench(folder, monkeypatch):
    bench = Bench(folder)
    monkeypatch.setenv("XGCD_CACHE", str(folder / "cache"))
    monkeypatch.setattr(Circuit, "from_design", bench.circuit)
    monkeypatch.setattr(measure, "count_cycles", bench.count_cycles)
    monkeypatch.setattr(measure, "estimate", bench.estimate)
    monkeypatch.setattr(command, "find_toolchain", bench.toolchain)
    return bench


def rows(name="sweep.csv"):
    with Path(name).open(newline="") as file:
        return list(csv.DictReader(file))


def column(name):
    return [row[name] for row in rows()]


def listed(sweep, line):
    status, out, _ = sweep(f"{line} --list")
    assert status == 0
    return out.splitlines()


def test_the_default_sweep_has_every_engine_and_the_255_bit_presets():
    designs, _ = space.designs({})
    assert {design.engine for design in designs} == set(engines_for(GCD))
    assert {(design.width, design.constant_time) for design in designs} == {(255, True)}
    assert {PRESETS["pm255"], PRESETS["p25519-pm"], PRESETS["p25519-fixed"]} <= set(designs)
    assert len({short_name(design, designs) for design in designs}) == len(designs)


def test_each_engine_takes_only_its_own_options(sweep):
    expected = [
        *(Design(engine="pm", width=16, even=even) for even in (2, 8)),
        *(Design(engine="jump", width=16, steps=steps) for steps in (1, 2, 3, 6)),
    ]
    options = "--width 16 --even 2,8,2 --steps 1..3 --steps 6"
    assert listed(sweep, options) == list(map(str, expected))
    with_sict = listed(sweep, f"{options} --engine pm,jump,sict")
    assert with_sict == [*map(str, expected), str(Design(engine="sict", width=16))]


def test_a_shared_option_goes_with_the_engine_that_another_calls_for(sweep):
    def engines(options):
        return {line.split()[0] for line in listed(sweep, f"--width 16 --with-scale {options}")}

    assert engines("--steps 2") == {"jump"}
    assert engines("--multipliers 8") == {"limb"}
    assert engines("") == engines("--steps 2 --multipliers 8") == {"jump", "limb"}


def test_options_vary_a_preset_unless_they_make_designs_of_their_own(sweep):
    preset = PRESETS["pm255"]
    varied = listed(sweep, "--preset pm255 --vary late-selects")
    assert varied == [str(preset), str(replace(preset, late_selects=False))]
    beside = listed(sweep, "--preset pm255 --width 8 --even 8")
    assert beside == [str(Design(width=8, even=8)), str(preset)]


def test_a_modulus_sets_the_width_and_leaves_the_usual_tunings_to_try(sweep):
    usual = listed(sweep, "--engine jump --width 256 --inverse-only")
    assert listed(sweep, "--modulus P-256") == [f"{line}, modulo p256" for line in usual]
    assert len(usual) > 1

    preset = PRESETS["p256"]
    both = listed(sweep, "--preset p256 --modulus none,p256,2^256-2^224+2^192+2^96-1")
    assert both == [str(preset), str(replace(preset, modulus="p256"))]


def test_a_core_with_a_modulus_inverts_the_same_numbers_modulo_that(sweep):
    design = Design(engine="jump", steps=1, modulus=201)
    values = [a for a, _ in Workload(samples=3).operands(SMALL)]
    assert list(Workload(samples=3).operands(design)) == [(a, 201) for a in values]

    status, out, err = sweep(f"{QUICK} --steps 1 --modulus none,201 --stage cycles")
    assert status == 0, err
    assert column("modulus") == ["", "201"]
    assert "jump 1/12, mod 201" in out


@pytest.mark.parametrize("option", ["--constant-time", "--mode constant"])
def test_impossible_combinations_are_left_out_and_counted(sweep, option):
    status, out, err = sweep(f"--even 2,4,8 --odd 2,4 {option} --list")
    assert (status, out.count(", 4)"), out.count(", 2)")) == (0, 3, 0)
    assert "leaving out 3 of the combinations: constant time needs odd factor" in err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--even 2,3", "not 3"),
        ("--width 16,7", "not 7"),
        ("--width 16,", "'' is not a whole number"),
        ("--steps 4..1", "'4..1' is empty"),
        ("--width 8..4096 --steps 1..4", "16,356 designs"),
        ("--engine pm,fast", "'fast' is not one of"),
        ("--engine vdf --width 64", "GCD engines, not vdf"),
        ("--engine jump,vdf", "GCD engines, not vdf"),
        ("--engine poly", "GCD engines, not poly"),
        ("--preset pm255,sntrup761-rq", "GCD engines, not poly"),
        ("--preset p1", "'p1' is not one of"),
        ("--engine pm --steps 2", "jump engine, which is not swept"),
        ("--preset pm255 --steps 2", "jump engine, which is not swept"),
        ("--modulus p256,100", "odd and at least 3, not 100"),
        ("--modulus p257", "'p257' is not"),
        ("--modulus p256 --width 255", "for this modulus, not 255"),
        ("--modulus p256 --engine pm", "jump engine, which is not swept"),
        ("--odd 2 --constant-time", "no iteration bound"),
        ("--odd 2 --mode constant", "no iteration bound"),
        ("--constant-time --mode variable", "contradicts"),
        ("--inverse-only --vary inverse-only", "contradicts"),
        ("--samples 0", "less than 1"),
        ("--parallel -1", "less than 1"),
        ("--reference mine,1", "'mine,1' is not a label"),
        ("--reference mine,nan,1", "is not a label"),
        ("-o gone/sweep.csv", "its folder does not exist"),
        ("-o -", "needs a file"),
        ("--plot gone/sweep.svg", "its folder does not exist"),
        ("--plot sweep.gif", ".svg or .png"),
        ("-o sweep.svg", "would overwrite"),
        ("--stage cycles --plot sweep.svg", "no plot"),
        ("--redraw sweep.csv --width 8", "measures nothing"),
        ("--redraw sweep.csv --reference Old,0,5,1,2", "is not a label"),
        ("--redraw sweep.csv --reference a\udcff,1,1", "is not a label"),
        ("--redraw gone.csv", "cannot read gone.csv"),
    ],
)
def test_bad_options_are_refused_before_any_work(sweep, bench, folder, line, cause):
    before = set(folder.iterdir())
    status, out, err = sweep(line)
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert cause in err
    assert set(folder.iterdir()) == before


def test_without_a_pdk_the_cycles_are_those_of_the_rtl(sweep, no_pdk):
    status, out, err = sweep(f"{QUICK} --even 4 --seed 5")
    assert status == 0
    assert "measuring cycles only" in err and "ciel enable" in err
    assert not Path("sweep.svg").exists()

    pairs = list(Workload(samples=3, seed=5).operands(SMALL))
    with Core(SMALL, simulator="amaranth") as core:
        cycles = [core.invert(*pair).cycles for pair in pairs]
    (row,) = rows()
    assert (row["mode"], row["area_um2"], row["pareto"]) == ("variable", "", "")
    assert float(row["cycles"]) == pytest.approx(sum(cycles) / 3)
    assert int(row["cycles_min"]) == min(cycles) < max(cycles) == int(row["cycles_max"])
    iterations = [pm.iterations(a, b, 4, 4) for a, b in pairs]
    assert float(row["iterations"]) == pytest.approx(sum(iterations) / 3)
    assert f"{sum(cycles) / 3:.1f}" in out

    assert sweep(f"{QUICK} --even 4 --mode constant").status == 0
    assert column("cycles") == column("cycles_min") == column("cycles_max")
    assert int(rows()[0]["cycles"]) > max(cycles)


def test_without_a_pdk_measured_areas_are_not_replaced(sweep, no_pdk):
    figures = {"cycles": 9, "stage": "placed", "area_um2": 5, "period_ns": 2}
    write_csv(
        [Point(design=SMALL, mode="variable", samples=1, seed=1, **figures)], Path("sweep.csv")
    )
    status, _, err = sweep(f"{QUICK} --even 4")
    assert (status, "would lose" in err, column("area_um2")) == (2, True, ["5"])
    assert sweep(f"{QUICK} --even 4 --stage cycles").status == 0


def test_a_stage_that_is_asked_for_needs_its_pdk(sweep, no_pdk):
    status, _, err = sweep(f"{QUICK} --even 4 --stage synthesis")
    assert status == 3 and "ciel enable" in err
    assert not Path("sweep.csv").exists()


@pytest.mark.slow
def test_with_a_pdk_the_figures_are_the_estimates(sweep, toolchain, capsys):
    assert sweep(f"{QUICK} --even 4 --stage synthesis").status == 0
    design = ("--engine=pm", "--width=8", "--inverse-only")
    cli.run(["asic", "--estimate", *design, "--stage=synthesis", "--json"])
    figures = json.loads(capsys.readouterr().out)
    (row,) = rows()
    for name in ("cells", "flip_flops", "area_um2", "period_ns"):
        assert float(row[name]) == figures[name]
    assert "(4, 4)" in Path("sweep.svg").read_text()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda run, n: replace(run, result=replace(run.result, x=run.result.x ^ 1)), "check out"),
        (lambda run, n: replace(run, cycles=run.cycles + (n == 3)), "in constant time took from"),
    ],
    ids=["wrong", "uneven"],
)
def test_a_faulty_core_gets_no_count(monkeypatch, spoil, cause):
    sound, runs = Simulator.run, []

    def faulty(self, request):
        runs.append(sound(self, request))
        return spoil(runs[-1], len(runs))

    monkeypatch.setattr(Simulator, "run", faulty)
    with pytest.raises(CoreError, match=cause):
        count_cycles(SMALL, Workload(samples=3, constant_time=True), simulator="amaranth")


def test_the_table_has_each_stages_figures_and_the_front(sweep, bench):
    status, out, _ = sweep("--even 2,4,8 --parallel 2")
    assert status == 0
    assert column("area_um2") == ["2200", "4400", "8800"]
    assert column("synthesis_area_um2") == ["2000", "4000", "8000"]
    assert column("placed_area_um2") == ["2100", "4200", "8400"]
    last = ("stage", "cells", "period_ns", "synthesis_period_ns", "placed_period_ns")
    assert [rows()[0][name] for name in last] == ["repaired", "9", "3", "2", "4"]
    assert column("latency_us") == ["0.3", "0.15", "0.18"]
    assert column("pareto") == ["true", "true", "false"]
    assert column("steps") == [""] * 3
    assert [line.endswith("yes") for line in out.splitlines()[1:]] == [True, True, False]

    assert sweep("--even 2 --stage placed --no-plot").status == 0
    assert (column("area_um2"), column("latency_us")) == (["2100"], ["0.4"])
    assert sweep("--even 2 --stage synthesis --no-plot").status == 0
    assert (column("area_um2"), column("latency_us")) == (["2000"], ["0.2"])
    assert "sweep.svg is left from an earlier sweep" in sweep("--even 2 --stage cycles").err


def test_a_result_is_reused_until_something_that_decides_it_changes(sweep, bench):
    def measured(options=""):
        assert sweep(f"--even 2 --no-plot {options}").status == 0
        return [call.split()[0] for call in bench.calls()]

    assert measured() == ["cycles", "estimate"]
    assert measured() == measured("--stage cycles") == measured("-o other.csv") == []
    for options in ("--samples 7", "--seed 0", "--mode constant"):
        assert measured(options) == ["cycles"]
    assert measured("--stage synthesis") == ["estimate"]
    bench.version = "2"
    assert measured() == ["estimate"]
    bench.liberty.write_text("other cells")
    assert measured() == ["estimate"]
    bench.revision = "second"
    assert measured() == ["cycles", "estimate"]
    for stored in Path("cache").glob("cycles-*/figures.json"):
        stored.write_text(stored.read_text().replace("100", "10"))
    assert (measured(), column("cycles")) == (["cycles"], ["100"])


def test_each_pattern_in_the_cache_key_names_some_code():
    for pattern in (pattern for patterns in measure._CODE.values() for pattern in patterns):
        assert list(SOURCES.glob(pattern)), pattern


def fail(error):
    raise error


@pytest.mark.parametrize(
    ("trouble", "cause"),
    [
        (lambda: fail(ToolError("the placer gave up")), "the placer gave up"),
        (lambda: fail(KeyError("defect")), "KeyError: 'defect' (log: "),
        (lambda: os.kill(os.getpid(), signal.SIGKILL), "killed by signal 9"),
    ],
    ids=["tool", "defect", "killed"],
)
def test_a_failure_costs_one_point_and_is_retried(sweep, bench, trouble, cause):
    bench.trouble = lambda even: even == 4 and trouble()
    status, out, err = sweep("--even 2,4,8")
    assert status == 3
    assert cause in err and "1 of 3 designs failed" in err
    assert out.count("failed") == 1
    assert column("cycles") == ["100", "50", "60"]
    assert column("area_um2") == ["2200", "", "8800"]
    assert cause in column("error")[1]
    assert Path("sweep.svg").exists()

    bench.calls()
    bench.trouble = lambda even: None
    assert sweep("--even 2,4,8 --no-plot").status == 0
    assert bench.calls() == ["estimate 4"]


def test_an_interrupted_sweep_stops_its_workers_and_resumes(sweep, bench):
    def interrupt(even):
        if even == 4:
            Path("worker").write_text(str(os.getpid()))
            os.kill(os.getppid(), signal.SIGTERM)
            time.sleep(60)

    Path("sweep.csv").write_text("earlier")
    bench.trouble = interrupt
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            sweep("--even 2,4,8")
    finally:
        signal.signal(signal.SIGTERM, before)
    assert Path("sweep.csv").read_text() == "earlier"
    assert not list(Path("cache").glob("*partial*"))
    with pytest.raises(ProcessLookupError):
        os.kill(int(Path("worker").read_text()), 0)

    bench.calls()
    bench.trouble = lambda even: None
    assert sweep("--even 2,4,8 --no-plot").status == 0
    assert bench.calls() == ["cycles 8", "estimate 4", "estimate 8"]


def test_parallel_designs_overlap_and_keep_their_order(sweep, bench):
    def wait_for_the_last(even):
        Path(f"began-{even}").touch()
        deadline = time.monotonic() + 20
        while not Path("began-8").exists():
            assert time.monotonic() < deadline
            time.sleep(0.01)

    bench.trouble = lambda even: even != 4 and wait_for_the_last(even)
    assert sweep("--even 2,4,8 -j 2 --no-plot").status == 0
    assert column("even") == ["2", "4", "8"]


def test_redrawing_gives_the_same_plot_and_measures_nothing(sweep, bench):
    assert sweep("--even 2,4,8 --constant-time").status == 0
    first = Path("sweep.svg").read_text()
    assert "published RTL" in first
    shutil.rmtree("cache")
    bench.calls()

    assert sweep("--redraw sweep.csv --plot again.svg").status == 0
    assert Path("again.svg").read_text() == first
    assert sweep("--redraw sweep.csv --reference $mine^,too$,0.005,0.2").status == 0
    assert "$mine^,too$" in Path("sweep.svg").read_text()
    assert "published RTL" not in Path("sweep.svg").read_text()
    assert sweep("--redraw sweep.csv --reference none --plot plain.png").status == 0
    assert Path("plain.png").read_bytes().startswith(b"\x89PNG")
    assert bench.calls() == []


def test_redrawing_rows_of_several_stages_says_so(sweep, bench):
    for stage in ("placed", "repaired"):
        assert (
            sweep(f"--even 2 --constant-time --stage {stage} --no-plot -o {stage}.csv").status == 0
        )
    Path("both.csv").write_text(Path("repaired.csv").read_text() + Path("placed.csv").read_text())
    status, _, err = sweep("--redraw both.csv")
    assert status == 0
    assert "from the stages placed and repaired" in err
    plot = Path("both.svg").read_text()
    for words in ("mixed stages", "(2, 4), placed", "(2, 4), repaired", "published RTL, placed"):
        assert words in plot
    assert "warning" not in sweep("--redraw placed.csv").err


@pytest.mark.parametrize("library", ["matplotlib", "textalloc"])
def test_a_missing_library_is_reported_before_any_work(sweep, bench, monkeypatch, library):
    monkeypatch.setitem(sys.modules, library, None)
    status, _, err = sweep("--even 2")
    assert status == 3 and "pip install matplotlib textalloc" in err
    assert bench.calls() == []
    assert sweep("--even 2 --no-plot").status == 0


def test_a_terminal_sees_progress():
    near, far = pty.openpty()
    line = [sys.executable, "-m", "xgcd.cli", "sweep", *QUICK.split(), "--even=4", "--stage=cycles"]
    shown = b""
    with subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=far) as process:
        os.close(far)
        with suppress(OSError):
            while chunk := os.read(near, 4096):
                shown += chunk
    os.close(near)
    assert process.returncode == 0
    assert b"\rxgcd: [0/1] 0:" in shown and b"pm (4, 4): generating" in shown
    assert b" \rxgcd: [1/1] pm (4, 4): " in shown
