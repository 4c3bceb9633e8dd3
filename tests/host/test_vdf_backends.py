"""What long jobs need of both backends, against a toy core that only counts."""

import signal
import subprocess
import time
from dataclasses import replace
from functools import cache

import pytest
from amaranth.back import verilog
from amaranth.hdl import Module, Signal, signed
from amaranth.lib import data, stream, wiring

from xgcd.host import ToolError
from xgcd.host.sim.amaranth_backend import open_amaranth
from xgcd.host.sim.netlist import Netlist, PayloadField
from xgcd.host.sim.verilator_backend import open_verilator, verilate
from xgcd.model.top_level import TOP
from xgcd.tb.lib.marks import needs_verilator

MAX_CYCLES = 20
ECHOED = (PayloadField("narrow", 33, signed=True), PayloadField("wide", 65, signed=True))
REQUEST = (PayloadField("steps", 64), PayloadField("gap", 8), PayloadField("tail", 8), *ECHOED)
RESULT = (PayloadField("count", 64), *ECHOED)
FOR_EVER = 2**64 - 1


def layout(fields):
    return data.StructLayout({f.name: signed(f.width) if f.signed else f.width for f in fields})


class Counter(wiring.Component):
    """Counts to ``steps``, once in ``gap`` cycles, and answers ``tail`` cycles after that."""

    request: wiring.In(stream.Signature(layout(REQUEST)))
    result: wiring.Out(stream.Signature(layout(RESULT)))
    progress: wiring.Out(64)
    max_cycles = MAX_CYCLES

    def elaborate(self, platform):
        m = Module()
        request, result = self.request, self.result
        busy, waited, job = Signal(), Signal(8), Signal(request.p.shape())
        counted = result.p.count == job.steps
        m.d.comb += [
            request.ready.eq(~busy),
            result.valid.eq(busy & counted & (waited == job.tail)),
        ]
        m.d.comb += [result.p.narrow.eq(job.narrow), result.p.wide.eq(job.wide)]
        m.d.comb += self.progress.eq(result.p.count)
        m.d.sync += waited.eq(waited + 1)
        with m.If(request.ready & request.valid):
            m.d.sync += [busy.eq(1), job.eq(request.p), result.p.count.eq(0), waited.eq(0)]
        with m.Elif(result.valid):
            m.d.sync += busy.eq(0)
        with m.Elif(busy & ~counted & (waited + 1 == job.gap)):
            m.d.sync += [result.p.count.eq(result.p.count + 1), waited.eq(0)]
        return m


@cache
def counter_netlist():
    m = Module()
    m.submodules.counter = counter = Counter()
    ports = [counter.progress]
    for prefix, fields in (("request", REQUEST), ("result", RESULT)):
        bundle = getattr(counter, prefix)
        pins = {"valid": bundle.valid, "ready": bundle.ready}
        for name, pin in (pins | {f.name: bundle.p[f.name] for f in fields}).items():
            ports.append(port := Signal(pin.shape(), name=f"{prefix}_{name}"))
            is_input = (prefix == "request") != (name == "ready")
            m.d.comb += pin.eq(port) if is_input else port.eq(pin)
    return Netlist(
        title="counter",
        verilog=verilog.convert(m, name=TOP, ports=ports, emit_src=False),
        request=REQUEST,
        result=RESULT,
        max_cycles=MAX_CYCLES,
        has_progress=True,
    )


def compiled(**changes):
    return open_verilator(replace(counter_netlist(), **changes), None, lambda message: None)


@pytest.fixture(params=[pytest.param("verilator", marks=needs_verilator), "amaranth"])
def core(request):
    amaranth = request.param == "amaranth"
    with open_amaranth(Counter(), None) if amaranth else compiled() as backend:
        yield backend


def job(steps, gap=1, tail=0, narrow=0, wide=0):
    return {"steps": steps, "gap": gap, "tail": tail, "narrow": narrow, "wide": wide}


def test_signed_fields_reach_the_core(core):
    for narrow, wide in [(-1, -1), (-(2**32), -(2**64)), (2**32 - 1, 2**64 - 1), (-12345, 54321)]:
        answer, _ = core.exchange(job(0, narrow=narrow, wide=wide))
        assert answer == {"count": 0, "narrow": narrow, "wide": wide}


def test_each_step_gives_the_core_its_bound_again(core):
    gap = MAX_CYCLES - 1
    for steps in (50, 3):
        answer, cycles = core.exchange(job(steps, gap, tail=MAX_CYCLES))
        assert (answer["count"], cycles) == (steps, steps * gap + MAX_CYCLES + 1)


@pytest.mark.parametrize("late", [job(5, gap=MAX_CYCLES), job(5, tail=MAX_CYCLES + 1)])
def test_a_step_or_a_result_one_cycle_late_is_an_error(core, late):
    with pytest.raises(ToolError, match=f"within its bound of {MAX_CYCLES} cycles"):
        core.exchange(late)


def test_progress_is_reported_in_order_from_the_first_step(core):
    for _ in range(2):
        seen = []
        core.exchange(job(100, tail=1), seen.append)
        assert seen[0] == 1
        assert seen == sorted(set(seen))
        assert seen[-1] <= 100


@needs_verilator
def test_reports_keep_coming_at_most_ten_a_second_until_an_interrupt_ends_the_harness():
    seen = []

    def report(count):
        seen.append(count)
        if len(seen) == 4:
            raise KeyboardInterrupt

    with compiled() as core:
        start = time.monotonic()
        with pytest.raises(KeyboardInterrupt):
            core.exchange(job(FOR_EVER), report)
        assert time.monotonic() - start >= 0.3
        assert core._process.wait(timeout=10) == -signal.SIGKILL
        with pytest.raises(ToolError, match="stopped in the middle of a request"):
            core.finish()


@needs_verilator
def test_the_harness_does_not_outlive_its_reader():
    program = verilate(counter_netlist(), trace=False, notify=lambda message: None)
    command = [program, str(MAX_CYCLES)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as harness:
        try:
            harness.stdin.write(f"1 {FOR_EVER:x} 1 0 0 {0:024}\n".encode())
            harness.stdin.close()
            assert harness.stdout.readline() == b"progress 1\n"
            harness.stdout.close()
            assert harness.wait(timeout=10) == -signal.SIGPIPE
        finally:
            harness.kill()


@needs_verilator
def test_a_bound_may_have_more_than_32_bits():
    with compiled(max_cycles=2**32 + 1) as core:
        assert core.exchange(job(2, gap=100))[1] == 201
