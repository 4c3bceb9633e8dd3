"""The cocotb benches, on each arrangement of the multipliers. A design has one build."""

import pytest

from xgcd.model import Design
from xgcd.tb.gcd.short_budget import run_short_of_iterations
from xgcd.tb.lib.launch import run_bench
from xgcd.tb.lib.marks import short_name, slow
from xgcd.tb.lib.verilog import Location

WRITE_PORT = [Location(("engine", "number_ram"), "write_*")]
BENCHES = ["gcd.bench_results", "limb.bench_lockstep", "limb.bench_limb_streams"]


def core(width, multipliers, with_scale=True):
    return Design(engine="limb", width=width, multipliers=multipliers, with_scale=with_scale)


# The operands fill their limbs, or end within a limb and a line.
QUICK = [core(48, 12), core(35, 4), core(72, 22, with_scale=False)]
# At 208 bits the passes of 12 multipliers follow each other with no gap.
OTHERS = [core(8, 8), core(112, 8), core(96, 4), core(208, 12), core(129, 42), core(256, 82)]


@pytest.mark.parametrize("design", [*QUICK, *map(slow, OTHERS)], ids=short_name)
def test_results(design):
    benches = ",".join(f"xgcd.tb.{bench}" for bench in BENCHES)
    run_bench(benches, design, jobs=2, probes=WRITE_PORT)


@pytest.mark.parametrize("design", [QUICK[0], *map(slow, QUICK[1:])], ids=short_name)
def test_streams(design):
    run_bench("xgcd.tb.gcd.bench_streams", design, jobs=1, probes=WRITE_PORT)


def test_a_job_that_runs_out_of_iterations_is_flagged():
    run_short_of_iterations(QUICK[0], jobs=2)
