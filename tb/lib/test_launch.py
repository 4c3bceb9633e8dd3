"""A bench passes only if it has tests and they all pass."""

import pytest

from xgcd.host.sim.netlist import netlist
from xgcd.model import Design
from xgcd.tb.lib.launch import BenchError, run_bench
from xgcd.tb.lib.verilog import registers

DESIGN = Design(engine="sict", width=8, inverse_only=True)

GOOD = """
import os
import cocotb

@cocotb.test
async def good(dut): pass
"""


@pytest.fixture
def run_source(tmp_path, monkeypatch):
    def run(source):
        (tmp_path / "bench_trial.py").write_text(source, encoding="utf-8")
        monkeypatch.syspath_prepend(tmp_path)
        run_bench("bench_trial", DESIGN, jobs=1)

    return run


def test_a_passing_bench_passes(run_source):
    run_source(GOOD)


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        (GOOD + "@cocotb.test\nasync def bad(dut): assert 1 == 2", "bad: failure"),
        (GOOD + "@cocotb.test(skip=True)\nasync def idle(dut): pass", "idle: skipped"),
        (GOOD + "@cocotb.test\nasync def dies(dut): os._exit(3)", "exited with status 3"),
        (GOOD + "@cocotb.test\nasync def quits(dut): os._exit(0)", "no test ran"),
        (GOOD + "import xgcd.tb.absent", "no test ran"),
        ("", "no test ran"),
    ],
    ids=["failing", "skipping", "crashing", "quitting", "unimportable", "empty"],
)
def test_any_other_bench_fails(run_source, source, complaint):
    with pytest.raises(BenchError, match=complaint):
        run_source(source)


def test_a_filter_in_the_environment_hides_no_test(run_source, monkeypatch):
    monkeypatch.setenv("COCOTB_TEST_FILTER", "good")
    with pytest.raises(BenchError, match="bad: failure"):
        run_source(GOOD + "@cocotb.test\nasync def bad(dut): assert 1 == 2")


def test_every_register_is_found():
    verilog = netlist(DESIGN).verilog
    assert len(registers(verilog)) == verilog.count("always @(posedge clk)") > 0
