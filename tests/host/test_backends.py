"""Both backends against a toy core, whose answers and timing are plain to see."""

import os
import shutil
import signal
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
from amaranth.back import verilog
from amaranth.hdl import Module, Mux, Signal, signed
from amaranth.lib import data, stream, wiring

from xgcd.host import InputError
from xgcd.host.errors import ToolError
from xgcd.host.sim.amaranth_backend import open_amaranth
from xgcd.host.sim.backend import Waveform
from xgcd.host.sim.netlist import Netlist, PayloadField
from xgcd.host.sim.verilator_backend import open_verilator, verilate
from xgcd.host.tools.cache import cache_folder
from xgcd.model.signed import to_signed
from xgcd.model.top_level import TOP
from xgcd.tb.lib.marks import needs_verilator

# Verilator stores ports differently up to 8, 16, 32 and 64 bits, and beyond.
WIDTHS = (1, 8, 9, 32, 33, 64, 65, 96, 4097)
MAX_CYCLES = 20
REQUEST = (
    PayloadField("delay", 8),
    PayloadField("rest", 8),
    *(PayloadField(f"in{w}", w) for w in WIDTHS),
)
RESULT = (
    *(PayloadField(f"unsigned{w}", w) for w in WIDTHS),
    *(PayloadField(f"signed{w}", w, signed=True) for w in WIDTHS),
)


def layout(fields):
    return data.StructLayout({f.name: signed(f.width) if f.signed else f.width for f in fields})


class Echo(wiring.Component):
    """Returns its inputs after ``delay`` idle cycles, then takes no request for ``rest`` more."""

    request: wiring.In(stream.Signature(layout(REQUEST)))
    result: wiring.Out(stream.Signature(layout(RESULT)))
    max_cycles = MAX_CYCLES

    def elaborate(self, platform):
        m = Module()
        request, result = self.request, self.result
        busy, delay, rest = Signal(), Signal(8), Signal(8)
        m.d.comb += request.ready.eq(~busy & (rest == 0))
        m.d.comb += result.valid.eq(busy & (delay == 0))
        with m.If(request.ready & request.valid):
            m.d.sync += [busy.eq(1), delay.eq(request.p.delay), rest.eq(request.p.rest)]
            for w in WIDTHS:
                m.d.sync += result.p[f"unsigned{w}"].eq(request.p[f"in{w}"])
                m.d.sync += result.p[f"signed{w}"].eq(request.p[f"in{w}"])
        with m.Elif(result.valid):
            m.d.sync += busy.eq(~result.ready)
        with m.Elif(busy):
            m.d.sync += delay.eq(delay - 1)
        with m.Else():
            m.d.sync += rest.eq(Mux(rest, rest - 1, 0))
        return m


@cache
def echo_netlist():
    m = Module()
    m.submodules.echo = echo = Echo()
    ports = []
    for prefix, bundle, fields in (
        ("request", echo.request, REQUEST),
        ("result", echo.result, RESULT),
    ):
        pins = {"valid": bundle.valid, "ready": bundle.ready}
        for name, pin in (pins | {f.name: bundle.p[f.name] for f in fields}).items():
            port = Signal(pin.shape(), name=f"{prefix}_{name}")
            is_input = (prefix == "request") != (name == "ready")
            m.d.comb += pin.eq(port) if is_input else port.eq(pin)
            ports.append(port)
    text = verilog.convert(m, name=TOP, ports=ports, emit_src=False)
    return Netlist(
        title="echo", verilog=text, request=REQUEST, result=RESULT, max_cycles=MAX_CYCLES
    )


def ignore(message):
    pass


@pytest.fixture(params=[pytest.param("verilator", marks=needs_verilator), "amaranth"])
def open_echo(request):
    if request.param == "verilator":
        return lambda waveform=None: open_verilator(echo_netlist(), waveform, ignore)
    return lambda waveform=None: open_amaranth(Echo(), waveform)


def fields(value=lambda width: 0, delay=0, rest=0):
    return {"delay": delay, "rest": rest, **{f"in{w}": value(w) for w in WIDTHS}}


def test_fields_of_every_size_keep_their_value_and_sign(open_echo):
    patterns = [
        lambda w: 2**w - 1,
        lambda w: 0,
        lambda w: 1,
        lambda w: 2 ** (w - 1),
        lambda w: 2 ** (w - 1) - 1,
        lambda w: 3**5000 % 2**w,
    ]
    with open_echo() as core:
        assert core.request_widths == {field.name: field.width for field in REQUEST}
        for pattern in patterns:
            answer, _ = core.exchange(fields(pattern))
            for w in WIDTHS:
                assert answer[f"unsigned{w}"] == pattern(w)
                assert answer[f"signed{w}"] == to_signed(pattern(w), w)


def test_cycles_run_from_acceptance_to_the_first_edge_with_a_result(open_echo):
    with open_echo() as core:
        for delay, rest in [(0, 0), (1, 7), (5, 0), (MAX_CYCLES - 1, 3), (0, 0)]:
            assert core.exchange(fields(delay=delay, rest=rest))[1] == delay + 1


def test_a_result_one_cycle_late_is_an_error(open_echo):
    with pytest.raises(ToolError, match=f"within its bound of {MAX_CYCLES} cycles"):
        with open_echo() as core:
            core.exchange(fields(delay=MAX_CYCLES))


def test_a_core_that_takes_no_request_is_an_error(open_echo):
    with open_echo() as core:
        core.exchange(fields(rest=255))
        with pytest.raises(ToolError, match="did not answer"):
            core.exchange(fields())


def test_each_transfer_has_the_bound_and_cycles_count_from_the_last_request(open_echo):
    requests = [*[fields(rest=MAX_CYCLES - 2)] * 3, fields(lambda w: 1, delay=2)]
    with open_echo() as core:
        (answer,), cycles = core.exchange_many(requests, 1)
    assert (answer[f"unsigned{WIDTHS[0]}"], cycles) == (1, 3)


@pytest.mark.parametrize(
    ("requests", "results"),
    [
        # These are more than a pipe holds, so the harness ends while they are still being sent.
        pytest.param([fields(rest=255)] * 5000, 1, id="request"),
        pytest.param([fields()], 2, id="result"),
    ],
)
def test_a_late_second_transfer_is_an_error(open_echo, requests, results):
    with open_echo() as core, pytest.raises(ToolError, match="within its bound"):
        core.exchange_many(requests, results)


def test_the_waveform_holds_the_widest_signals(open_echo, tmp_path):
    value = 3**5000 % 2**4096 + 2**4096
    with open_echo(Waveform(tmp_path / "echo.vcd", "echo")) as core:
        core.exchange(fields(lambda w: value % 2**w))
    waveform = (tmp_path / "echo.vcd").read_text()
    assert "$enddefinitions" in waveform
    assert f"b{value:b} " in waveform


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="no /dev/full")
@pytest.mark.parametrize("jobs", [0, 200], ids=["as it closes", "in a job"])
def test_a_full_disk_fails_the_waveform_even_if_that_is_ignored(open_echo, jobs):
    ignored = []
    with pytest.raises(InputError, match=r"^cannot write echo\.vcd: No space left on device$"):
        with open_echo(Waveform(Path("/dev/full"), "echo.vcd")) as core:
            try:
                for job in range(jobs):
                    core.exchange(fields(lambda w, job=job: (job % 2 << w) - job % 2))
            except InputError as error:
                ignored.append(error)
    assert bool(ignored) == bool(jobs)


@contextmanager
def failure_with_log(message):
    with pytest.raises(ToolError, match=message) as failure:
        yield
    failure.value.log.unlink()


@needs_verilator
def test_a_killed_harness_is_an_error():
    with open_verilator(echo_netlist(), None, ignore) as core:
        core.exchange(fields())
        os.kill(core._process.pid, signal.SIGKILL)
        with failure_with_log("killed by signal 9"):
            core.exchange(fields())


@needs_verilator
def test_a_harness_killed_before_its_waveform_is_complete_is_an_error(tmp_path):
    with failure_with_log("killed by signal 9"):
        with open_verilator(echo_netlist(), Waveform(tmp_path / "w", "w"), ignore) as core:
            core.exchange(fields())
            os.kill(core._process.pid, signal.SIGKILL)


@needs_verilator
def test_a_failed_build_names_a_log_that_gives_the_cause():
    broken = replace(echo_netlist(), verilog=f"module {TOP}; nonsense endmodule\n")
    with pytest.raises(ToolError, match="cannot build the simulator: verilator") as failure:
        verilate(broken, trace=False, notify=ignore)
    assert "syntax error" in failure.value.log.read_text()
    assert str(failure.value.log) in str(failure.value)


@needs_verilator
def test_only_a_build_is_announced_and_any_folders_path_serves(tmp_path, monkeypatch):
    awkward = tmp_path / "a b#$c"
    verilate(echo_netlist(), trace=False, notify=ignore)
    for runtime in cache_folder().glob("runtime-" + "?" * 32):
        shutil.copytree(runtime, awkward / runtime.name)  # spares the test most of its time
    monkeypatch.setenv("XGCD_CACHE", str(awkward))
    monkeypatch.setenv("TMPDIR", str(awkward))
    monkeypatch.setattr("tempfile.tempdir", None)
    messages = []
    for _ in range(2):
        with open_verilator(echo_netlist(), None, messages.append) as core:
            assert core.exchange(fields(delay=2))[1] == 3
        assert len(messages) == 1
    assert "building" in messages[0]
    assert list(awkward.glob("simulator-*/harness"))
