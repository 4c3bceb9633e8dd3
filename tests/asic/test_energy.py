"""The gate simulator, the jobs that it runs, and the power and energy that follow from them."""

import re
import shutil
from contextlib import contextmanager
from itertools import islice
from random import Random
from types import SimpleNamespace

import pytest

from tests.support import toy_cells
from xgcd.asic.gates.bench import MOST_JOBS, TILES, GateBench, ordinary_jobs
from xgcd.asic.gates.saif import pin_count, saif_text
from xgcd.asic.gates.sdf import SdfDelays
from xgcd.asic.gates.simulator import GateClock, open_gates
from xgcd.asic.harden import gates as meter
from xgcd.asic.harden.flow import harden
from xgcd.asic.harden.macro import generate
from xgcd.asic.harden.plan import Plan
from xgcd.asic.harden.power import power_figures, read_power_mw
from xgcd.host import InputError, ToolError
from xgcd.host.flows.folder import open_folder
from xgcd.host.flows.report import Report, worst_cycles
from xgcd.host.tools.processes import run_process
from xgcd.host.tools.programs import find_tool
from xgcd.model import Design, Request
from xgcd.model.engines import ENGINES

SICT = Design(engine="sict", width=8, inverse_only=True)
POLY = Design(engine="poly", ring="7:x^5-x-1")
EXTRAS = ("with_scale", "with_step_count", "with_raw_state")
PERIOD_PS, INPUT_PS = 20_000, 2000


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@contextmanager
def simulating(netlist, folder, delays=None, clock="clk"):
    sdf = toy_cells.sdf(netlist, delays or toy_cells.random_delays(netlist))
    clocking = GateClock(port=clock, period_ps=PERIOD_PS, input_ps=INPUT_PS)
    with open_gates(netlist, SdfDelays(sdf), clocking, folder / "log") as gates:
        yield gates


@contextmanager
def bench_for(plan, verilog, folder):
    netlist = toy_cells.read(verilog, folder, plan.module)
    with simulating(netlist, folder, clock=generate(plan).clock) as gates:
        yield (
            gates,
            GateBench(gates, plan.design, TILES if plan.tiles else plan.bus, folder / "log"),
        )


@pytest.fixture(scope="module")
def core(tmp_path_factory):
    return toy_cells.synthesise(Plan(design=SICT), tmp_path_factory.mktemp("core"))


# The simulator

# Each change of `a` reaches the XOR twice, so `y` has a pulse as long as the buffer's delay.
HAZARD = """
module xgcd(input clk, input a, output y, output q);
  wire late, leaf;
  BUF detour(.A(a), .Y(late));
  XOR both(.A(a), .B(late), .Y(y));
  BUF tree(.A(clk), .Y(leaf));
  INV dummy_load(.A(leaf));
  DFF register(.C(leaf), .D(a), .Y(q));
endmodule
"""


@pytest.mark.parametrize(("detour_ps", "pulses"), [(150, 4), (50, 0)])
def test_a_glitch_counts_unless_it_is_shorter_than_the_gate(tmp_path, detour_ps, pulses):
    netlist = toy_cells.read(HAZARD, tmp_path)
    delays = {"detour": detour_ps, "both": 100, "tree": 5000, "dummy_load": 10, "register": 300}
    with simulating(netlist, tmp_path, delays) as gates:
        gates.run(3)
        for level in (1, 0, 1, 0):
            gates.inputs["a"] = level
            gates.run(counted=True)
            assert gates["q"] != level  # The slow clock tree must not let it through early.
        gates.run(3)
        text = saif_text(netlist, gates.activity())

    def entry(instance, pin):
        found = re.search(rf"INSTANCE {instance}\n.*?\({pin} ([^\n]*)", text, re.DOTALL)
        return tuple(map(int, re.findall(r" (\d+)\)", found[1])))

    whole = 4 * PERIOD_PS
    assert f"(DURATION {whole})" in text
    assert entry("both", "Y") == (whole - pulses * detour_ps, pulses * detour_ps, 2 * pulses)
    assert entry("dummy_load", "Y") == entry("register", "C") == (whole // 2, whole // 2, 8)
    assert entry("register", "Y") == (2 * PERIOD_PS + 300, 2 * PERIOD_PS - 300, 3)
    assert text.count("(TC ") == pin_count(netlist) == 16


def test_sdf_gives_each_edge_its_delay():
    delays = SdfDelays(
        """(INSTANCE)
        (INTERCONNECT a.Y b\\[0\\].A (0.004::0.004) (0.002::0.002))
        (INSTANCE b\\[0\\])
        (IOPATH A Y (0.100::0.120) (0.040::0.040))
        (IOPATH A Y (0.130:0.130:0.130) (0.060:0.060:0.060))
        (IOPATH (posedge C) Y (0.300::0.300))"""
    )
    assert delays.through_cell("b[0]", "A", "Y") == pytest.approx((50, 120))
    assert delays.through_cell("b[0]", "C", "Y") == pytest.approx((300, 300))
    assert delays.along_wire("b[0]", "A") == pytest.approx(3)
    with pytest.raises(ToolError, match="no delay from B to Y"):
        delays.through_cell("b[0]", "B", "Y")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("DFF register(.C", "LATCH register(.G", "cannot simulate the cell LATCH"),
        ("XOR both", "OTHER both", "cannot simulate the cell OTHER"),
        (".Y(late)", ".Y()", "drives the pin B of both"),
        (".Y(q)", ".Y()", "drives a bit of the port q"),
        ("load(.A(leaf)", "load(.A(leaf), .Y(late)", "has another driver"),
        ("load(.A(leaf)", "load(.A(leaf), .Y(a)", "pin Y of dummy_load has another driver"),
        ("module xgcd", "module other", "has no module xgcd"),
    ],
)
def test_a_netlist_that_would_be_misread_is_refused(tmp_path, old, new, message):
    with pytest.raises(ToolError, match=message):
        toy_cells.read(HAZARD.replace(old, new), tmp_path)


def test_the_diodes_fill_and_ties_of_a_routed_netlist_are_simulated(tmp_path, monkeypatch):
    cells = """cell(ANTENNA) { pin(DIODE) { direction: input; } }
        cell(TIE) { pin(HI) { direction: output; function: "1"; }
                    pin(LO) { direction: output; function: "0"; } } }"""
    monkeypatch.setattr(toy_cells, "LIBERTY", toy_cells.LIBERTY.removesuffix("}") + cells)
    routed = """module xgcd(input clk, input a, output [1:0] y);
      wire net1;
      FILL filler();
      ANTENNA diode(.DIODE(y[0]));
      INV flip(.A(a), .Y(y[0]));
      TIE tie(.HI(net1));
      assign y[1] = net1;
    endmodule"""
    netlist = toy_cells.read(routed, tmp_path)
    with simulating(netlist, tmp_path) as gates:
        gates.run()
        for level in (1, 0, 1):
            gates.inputs["a"] = level
            gates.run(counted=True)
            assert gates["y"] == 3 - level
        text = saif_text(netlist, gates.activity())
    assert re.search(r"\(DIODE .*\(TC 3\)", text) and "filler" not in text
    assert text.count("(TC ") == pin_count(netlist) == 9


def test_a_loop_that_oscillates_ends_the_simulation(tmp_path):
    netlist = toy_cells.read(HAZARD.replace(".A(a), .Y(late)", ".A(y), .Y(late)"), tmp_path)
    with simulating(netlist, tmp_path) as gates, pytest.raises(ToolError, match="exited"):
        gates.inputs["a"] = 1
        gates.run()
    assert "does not settle" in (tmp_path / "log").read_text()


@pytest.mark.skipif(not find_tool("iverilog"), reason="Icarus is not installed")
def test_icarus_counts_the_same_toggles(core, tmp_path):
    """The same netlist, delays and job, with Verilog's own delays on continuous assignments."""
    netlist = toy_cells.read(core, tmp_path)
    # Two inputs of a gate that change at the same instant are a race, which these make rare.
    delays = {cell.name: Random(cell.name).randint(30, 900) for cell in netlist.cells}
    job = {"request_a": 200, "request_b": 251, "request_valid": 1, "result_ready": 1, "rst": 0}
    phases = [({"rst": 1}, 4), (job, worst_cycles(SICT))]
    with simulating(netlist, tmp_path, delays) as gates:
        for inputs, cycles in phases:
            gates.inputs |= inputs
            gates.run(cycles, counted=inputs is job)
        ours = gates.activity().toggles

    (clock,) = netlist.inputs["clk"]
    lines = ["module bench; wire n0 = 0, n1 = 1; integer counting = 0;"]
    lines += [f"reg n{net} = 0;" for nets in netlist.inputs.values() for net in nets]
    driven = [cell.pins["Y"] for cell in netlist.cells]
    for net in driven:
        lines.append(f"wire n{net}; integer t{net} = 0; always @(n{net}) t{net} += counting;")
    instances = re.findall(r"^ +(\w+) (\w+) \($", core, re.MULTILINE)
    for kind, name in instances:
        (cell,) = (each for each in netlist.cells if each.name == name)
        net = cell.pins["Y"]
        if kind == "DFF":
            lines.append(f"reg r{net} = 0; always @(posedge n{clock}) r{net} <= n{cell.pins['D']};")
            value = f"r{net}"
        else:
            nets = {ord(pin): f"n{each}" for pin, each in cell.pins.items()}
            value = toy_cells.LOGIC[kind][1].translate(nets)
        lines.append(f"assign #{delays[name]} n{net} = {value};")
    period = 5 * PERIOD_PS  # Icarus does not wait for a long path.
    lines.append(f"initial forever begin n{clock} <= 1; #{period // 2} n{clock} <= 0;")
    lines.append(f"#{period // 2}; end initial begin")
    for inputs, cycles in phases:
        lines.append(f"counting = {int(inputs is job)}; #{INPUT_PS};")
        for name, value in inputs.items():
            lines += [f"n{net} = {value >> at & 1};" for at, net in enumerate(netlist.inputs[name])]
        lines.append(f"#{cycles * period - INPUT_PS};")
    lines += [*(f"$display(t{net});" for net in driven), "$finish(0); end endmodule"]
    (tmp_path / "bench.v").write_text("\n".join(lines))
    built = run_process([find_tool("iverilog"), "-g2012", "bench.v"], cwd=tmp_path)
    assert not built.returncode, built.stderr
    theirs = run_process([find_tool("vvp"), "a.out"], cwd=tmp_path).stdout.split()

    differences = [abs(ours[net] - int(count)) for net, count in zip(driven, theirs, strict=True)]
    assert sum(differences) < 0.01 * sum(map(int, theirs))


# Jobs


@pytest.mark.parametrize(
    "design",
    [SICT, Design(engine="pm", width=64), Design(engine="jump", modulus="65521", with_scale=True)],
    ids=str,
)
def test_ordinary_jobs_are_whole_inversions_in_constant_time(design):
    jobs = list(islice(ordinary_jobs(design, Random(1)), 30))
    assert len(set(jobs)) > 25
    for job in jobs:
        assert job.b.bit_length() == design.width and job.a * pow(job.a, -1, job.b) % job.b == 1
        assert design.model(job).iterations == design.worst_case()


def test_each_kind_of_job_has_ordinary_ones():
    designs = [SICT, Design(engine="poly", ring="3:x^3-x-1"), Design(engine="vdf", width=64)]
    assert {design.job for design in designs} == {engine.job for engine in ENGINES.values()}
    *_, squarings = (list(islice(ordinary_jobs(design, Random(1)), 5)) for design in designs)
    assert all(job.iterations and job.a > 3 for job in squarings)


@pytest.mark.parametrize(
    ("design", "options"),
    [
        (SICT, {}),
        (SICT, {"bus": "wishbone"}),
        (SICT, {"tiles": "2x2"}),
        *(slow(SICT, {"bus": bus}) for bus in ("apb", "axi4-lite", "spi")),
        slow(Design(engine="pm", width=8), {}),
        slow(Design(engine="pm", width=36), {"bus": "apb"}),
        slow(Design(engine="jump", modulus="251", inverse_only=True), {"bus": "axi4-lite"}),
        slow(Design(engine="jump", width=8, **dict.fromkeys(EXTRAS, True)), {"bus": "wishbone"}),
        slow(POLY, {}),
    ],
    ids=str,
)
def test_activity_is_counted_from_start_to_done(design, options, tmp_path):
    plan = Plan(design=design, **options)
    with bench_for(plan, toy_cells.synthesise(plan, tmp_path), tmp_path) as (gates, bench):
        jobs = bench.exercise(6000)
        # On a bus, one more edge takes the result into the registers.
        assert jobs and gates.counted == jobs * (worst_cycles(design) + bool(options))
        bench.check(4 if plan.tiles else 60)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("design", "bus"),
    [
        (Design(engine="vdf", width=64), "none"),
        *((Design(engine="limb", width=40, multipliers=4), bus) for bus in ("none", "spi")),
    ],
    ids=str,
)
def test_the_other_engines_run_too(design, bus, tmp_path):
    plan = Plan(design=design, bus=bus)
    with bench_for(plan, toy_cells.synthesise(plan, tmp_path), tmp_path) as (_, bench):
        assert bench.exercise(2000) >= 1
        bench.check(4)


def test_the_budget_sets_the_jobs_and_then_cuts_one_short(core, tmp_path):
    job = worst_cycles(SICT)
    for budget, jobs in [(10**6, MOST_JOBS), (7 * job // 2, 3), (job, 1), (job - 1, 0)]:
        with bench_for(Plan(design=SICT), core, tmp_path) as (gates, bench):
            assert bench.exercise(budget) == jobs
            assert gates.counted == (jobs * job or budget)


def test_a_wrong_gate_fails_the_measured_jobs(core, tmp_path):
    with bench_for(Plan(design=SICT), core.replace(" XOR ", " NOR ", 3), tmp_path) as (_, bench):
        with pytest.raises(ToolError, match="disagrees with the model"):
            bench.exercise(10**6)
    assert re.search(r"Request\(a=.*\nnetlist: .*\nmodel: Result", (tmp_path / "log").read_text())


def test_a_simulator_that_is_killed_is_not_blamed_on_the_netlist(core, tmp_path):
    with bench_for(Plan(design=SICT), core, tmp_path) as (gates, bench):
        gates._process.kill()
        with pytest.raises(ToolError, match=r"^the gate simulator .*\(log: "):
            bench.check(1)


def test_a_job_on_a_bus_that_cannot_be_driven_is_refused():
    assert Plan(design=SICT, tiles="2x2", simulate=1).runs_jobs and Plan(design=POLY).runs_jobs
    assert not Plan(design=POLY, bus="apb").runs_jobs
    with pytest.raises(InputError, match="not on a bus"):
        Plan(design=POLY, bus="apb", simulate=1)


# Figures

POWER_REPORT = """\
saif         2685
unannotated     3
Unannotated pins:
 ANTENNA_1/DIODE
 VGND
 VPWR
Group                    Internal    Switching      Leakage        Total
Sequential           1.025646e-03 8.779061e-05 9.862071e-10 1.113438e-03  64.5%
Total                1.282964e-03 4.445836e-04 3.339585e-09 1.727551e-03 100.0%
                            74.3%        25.7%         0.0%
"""


def test_power_is_taken_only_if_every_pin_has_its_activity():
    assert read_power_mw(POWER_REPORT, 2685) == pytest.approx(1.727551)
    for old, new, message in [
        ("2685", "2684", "2,684 of 2,685 pins"),
        ("saif ", "vcd ", "0 of 2,685 pins"),
        (" VGND", " _12_/A", "no activity for the pin _12_/A"),
        ("1.727551e-03", "nan", "did not measure"),
    ]:
        with pytest.raises(ToolError, match=message):
            read_power_mw(POWER_REPORT.replace(old, new), 2685)


def test_part_of_a_job_never_passes_for_a_whole_one():
    whole = power_figures(2.0, 5.0, jobs=4, cycles=1200, job_cycles=300)
    assert whole == {"power_mw": 2, "energy_nj": 3, "activity_jobs": 4, "activity_cycles": 1200}
    part = power_figures(2.0, 5.0, jobs=0, cycles=100, job_cycles=300)
    assert "energy_nj" not in part and part["extrapolated_energy_nj"] == 3


@pytest.mark.parametrize(
    ("design", "cell_cycles", "energy"),
    [
        (SICT, 10**5, {"energy_nj"}),
        (SICT, 10**4, {"extrapolated_energy_nj"}),
        slow(Design(engine="vdf", width=64), 10**8, set()),
    ],
    ids=str,
)
def test_the_energy_has_a_name_that_says_what_ran(
    core, tmp_path, monkeypatch, design, cell_cycles, energy
):
    plan = Plan(design=design)
    netlist = toy_cells.read(
        core if design is SICT else toy_cells.synthesise(plan, tmp_path), tmp_path
    )

    def analyse(name, stage, home, state, log):
        run = home / "runs" / f"xgcd-{name}"
        (run / "delays.sdf").write_text(toy_cells.sdf(netlist, toy_cells.random_delays(netlist)))
        (run / "power.rpt").write_text(POWER_REPORT.replace("2685", str(pin_count(netlist))))

    tools = SimpleNamespace(analyse=analyse, pdk=SimpleNamespace(liberty=tmp_path / "toy.lib"))
    monkeypatch.setattr(meter, "CELL_CYCLES", cell_cycles)
    with open_folder(tmp_path, meter.NETLIST_NAMES) as folder:
        made = meter.NetlistMeter(plan, generate(plan), tools)
        figures = made.measure(folder, {"nl": "gates.v"}, 10.0, print)
    assert set(figures) == {"power_mw", "activity_jobs", "activity_cycles", *energy}
    for name in energy:
        assert figures[name] == pytest.approx(1.727551 * worst_cycles(design) / 100, rel=0.001)


def test_a_missing_tool_is_named_before_the_build(monkeypatch):
    monkeypatch.setattr("xgcd.host.tools.installed.find_tool", lambda name: None)
    plan = Plan(design=SICT)
    with pytest.raises(ToolError, match="yosys is not on PATH: `make setup` installs it"):
        meter.NetlistMeter(plan, generate(plan), None)


# With LibreLane and the PDK

SYNTHESIS = Plan(design=SICT, top="mine", stop_after="synthesis")


@pytest.fixture(scope="module")
def built(librelane, tmp_path_factory):
    folder = tmp_path_factory.mktemp("energy") / 'a b; [c] $d "e"'
    harden(SYNTHESIS, folder, threads=1)
    return folder


def measured_again(built, folder):
    shutil.copytree(built, folder)
    steps = []
    report = harden(SYNTHESIS, folder, resume=True, threads=1, notify=steps.append)
    assert "synthesis" not in steps
    return report


@pytest.mark.slow
def test_a_build_reports_the_energy_of_whole_jobs(built):
    report = Report.read(built / "report.json")
    figures = report.figures
    assert figures["activity_cycles"] == figures["activity_jobs"] * report.cycles > 0
    expected = figures["power_mw"] * report.cycles * report.clock_ns / 1000
    assert figures["energy_nj"] == pytest.approx(expected, rel=0.002)


@pytest.mark.slow
def test_an_idle_core_spends_what_liberty_gives_for_its_clock_pins(
    built, librelane, tmp_path, monkeypatch
):
    def idle(bench, cycles):
        bench._gates.run(100, counted=True)
        return 100

    monkeypatch.setattr(GateBench, "exercise", idle)
    cycle_pj = 1000 * measured_again(built, tmp_path / "idle").figures["energy_nj"]

    liberty, expected_pj = librelane.pdk.liberty.read_text(), 0
    for cell in re.findall(r"\w+__dfxtp_\d", (built / "mine.nl.v").read_text()):
        pin = liberty.split(f'cell ("{cell}")')[1].split('pin ("CLK")')[1]
        for edge in ("rise_power", "fall_power"):  # The energy hardly depends on the slew.
            expected_pj += float(re.search(rf'{edge}.*?values ?\("([\d.]+)', pin, re.DOTALL)[1])
    assert cycle_pj == pytest.approx(expected_pj, rel=0.03)

    busy = Report.read(built / "report.json")
    assert busy.figures["power_mw"] * busy.clock_ns > 1.2 * cycle_pj


@pytest.mark.slow
def test_trivial_operands_cost_less(built, tmp_path, monkeypatch):
    jobs = [Request(1, 1)] * MOST_JOBS
    monkeypatch.setattr("xgcd.asic.gates.bench.ordinary_jobs", lambda *_: jobs)
    trivial = measured_again(built, tmp_path / "trivial").figures["energy_nj"]
    assert trivial < 0.95 * Report.read(built / "report.json").figures["energy_nj"]


@pytest.mark.slow
def test_activity_that_opensta_cannot_place_fails_the_build(built, tmp_path, monkeypatch):
    def misnamed(*arguments):
        return saif_text(*arguments).replace("(INSTANCE _", "(INSTANCE x", 1)

    monkeypatch.setattr(meter, "saif_text", misnamed)
    with pytest.raises(ToolError, match="OpenSTA took the activity of"):
        measured_again(built, tmp_path / "misnamed")
    report = Report.read(tmp_path / "misnamed" / "report.json")
    assert not report.ok and "power_mw" not in report.figures
