"""Requests through the RTL, by way of ``open_simulator``."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from xgcd.host import ToolError
from xgcd.host.simulator import open_simulator
from xgcd.model import Design, Request, Status, jump
from xgcd.rtl import make_engine
from xgcd.tb.lib.marks import needs_verilator
from xgcd.tb.lib.sources import copy_package

# The design that `xgcd gcd` picks for small operands, so that it is compiled only once.
DESIGN = Design(engine="jump", width=64)
TINY = Design(width=8)


def python(code, **variables):
    return subprocess.check_output(
        [sys.executable, "-c", code], env=os.environ | variables, text=True
    )


@pytest.mark.parametrize("backend", [pytest.param("verilator", marks=needs_verilator), "amaranth"])
def test_every_field_reaches_the_core_and_comes_back(backend):
    engine = make_engine(DESIGN)
    requests = [
        Request(2**64 - 1, 2**64 - 59),
        Request(240, 45),
        Request(4, 6),
        Request(200, 77, constant_time=True, operand_bits=8),
        Request(300, 77, operand_bits=8),
    ]
    with open_simulator(DESIGN, backend=backend) as simulator:
        assert simulator.backend == backend
        for request in requests:
            run = simulator.run(request)
            assert run.result == jump.run(DESIGN, request)
            assert isinstance(run.result.status, Status)
            if run.result.status is not Status.BAD_OPERANDS:
                assert run.cycles in engine.cycles(run.result.iterations)


def test_what_the_ports_cannot_carry_is_refused():
    with open_simulator(DESIGN) as simulator:
        with pytest.raises(ValueError, match="b has 65 bits"):
            simulator.run(Request(1, 2**64))
        with pytest.raises(ValueError, match="a is negative"):
            simulator.run(Request(-1, 3))
        assert simulator.run(Request(3, 7)).result.x == 5


def test_threads_get_their_own_answers():
    requests = [Request(a, 101) for a in range(1, 101)]
    with open_simulator(DESIGN) as simulator, ThreadPoolExecutor(4) as pool:
        inverses = [run.result.x for run in pool.map(simulator.run, requests)]
    assert inverses == [pow(request.a, -1, 101) for request in requests]


def test_an_interrupted_request_never_answers_the_next(monkeypatch):
    def interrupted(*job):
        raise KeyboardInterrupt

    with open_simulator(TINY, backend="amaranth") as simulator:
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(simulator._core, "exchange_many", interrupted)
            simulator.run(Request(3, 7))
        with pytest.raises(ToolError, match="in the middle of a request"):
            simulator.run(Request(2, 7))


def test_without_verilator_amaranth_stands_in_and_says_so(monkeypatch):
    monkeypatch.setattr("xgcd.host.tools.programs._search_path", list)
    messages = []
    with open_simulator(TINY, notify=messages.append) as simulator:
        assert (simulator.backend, simulator.run(Request(3, 7)).result.x) == ("amaranth", 5)
    assert len(messages) == 1
    assert "Verilator was not found" in messages[0]
    with pytest.raises(ToolError, match="Verilator was not found"):
        open_simulator(DESIGN, backend="verilator").__enter__()


def test_an_unknown_backend_is_refused():
    with pytest.raises(ValueError, match="not 'icarus'"):
        open_simulator(TINY, backend="icarus").__enter__()


@pytest.mark.parametrize(("error", "kept"), [(ValueError, True), (KeyboardInterrupt, False)])
def test_the_waveform_survives_an_error_but_not_an_interrupt(tmp_path, error, kept):
    trace = tmp_path / "run.vcd"
    with pytest.raises(error), open_simulator(TINY, trace=trace, backend="amaranth") as simulator:
        simulator.run(Request(3, 7))
        raise error
    assert list(tmp_path.iterdir()) == [trace] * kept


@needs_verilator
def test_a_warm_start_runs_neither_the_generator_nor_the_compiler():
    open_and_run = f"""
import sys
from xgcd.host import Core
from xgcd.host.sim import netlist
from xgcd.host.tools import harness_build
from xgcd.model import Design
netlist.run_tool = harness_build.run_tool = None
with Core({DESIGN!r}) as core:
    print(core.invert(3, 7).inverse, "amaranth" in sys.modules)
"""
    with open_simulator(DESIGN):
        assert python(open_and_run) == "5 False\n"


def test_a_change_to_the_generator_is_never_served_from_the_cache(tmp_path):
    package = copy_package(tmp_path)
    show = f"""
from xgcd.host.sim.netlist import netlist
from xgcd.model import Design
print(netlist({TINY!r}).verilog)
"""
    variables = {"PYTHONPATH": str(tmp_path), "XGCD_CACHE": str(tmp_path / "cache")}
    assert "module xgcd" in python(show, **variables)
    with (package / "rtl" / "__init__.py").open("a") as source:
        source.write("\ndef verilog(design, top): return 'edited'\n")
    assert python(show, **variables) == "edited\n"
