"""The squarer's cocotb bench."""

import pytest

from xgcd.model import Design
from xgcd.tb.lib.launch import run_bench
from xgcd.tb.lib.marks import slow


@pytest.mark.parametrize("jobs", [6, slow(150)])
def test_streams(jobs):
    run_bench("xgcd.tb.vdf.bench_vdf_streams", Design(engine="vdf", width=64), jobs=jobs)
