"""NOT_CONVERGED, from a bound and from the watchdog."""

import pytest

from xgcd.host.sim.netlist import TOP
from xgcd.model import Design
from xgcd.rtl import verilog
from xgcd.tb.lib.launch import run_bench
from xgcd.tb.lib.marks import slow
from xgcd.tb.lib.names import short_name
from xgcd.tb.pm.short_budget import short_budget

DESIGNS = [
    Design(width=12, even=2, odd=4, inverse_only=True),
    slow(Design(width=12, even=4, odd=2)),
]


@pytest.mark.parametrize("design", DESIGNS, ids=short_name)
def test_a_job_that_runs_out_of_iterations_is_flagged(design):
    with short_budget():
        text = verilog(design, top=TOP)
    run_bench("xgcd.tb.pm.bench_short_budget", design, jobs=10, verilog=text)
