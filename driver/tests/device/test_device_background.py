"""Integer jobs that are started, polled and collected."""

import pytest
from device_bench import answer
from device_library import OBJECT_BYTES, Path, Status
from rv32 import number
from test_device_faults import NeverDone
from test_device_results import PROTOCOLS, expected_reason, pairs

X, M = 3**19, 2**32 - 5


class Job:
    """``xgcd_<name>_start``, whose numbers are overwritten as soon as it returns."""

    def __init__(self, bench, name="invert", a=X, b=M, bits=32, dividend=None):
        self.bench, self.bits, self.memory = bench, bits, bytearray(OBJECT_BYTES)
        self.expected = answer(name, a, b, bits, dividend)
        numbers = [number(each, bits) for each in (dividend, a, b) if each is not None]
        assert bench.invoke(f"{name}_start", bench.device, self.memory, *numbers, bits) is Status.OK
        for each in numbers:
            each[:] = bytes(len(each))

    def poll(self):
        return self.bench.invoke("poll", self.memory)

    def collect(self):
        return self.bench.enter(self.bench.library.collect, self.memory, self.bits)

    def finish(self):
        """Polls and collects, and checks the answer."""
        while self.poll() is Status.BUSY:
            self.bench.master.idle(10)
        outcome = self.collect()
        self.bench.check_outcome(outcome, self.expected, "a job in the background")
        return outcome


@pytest.mark.parametrize("name", ["invert", "divide", "gcd"])
@pytest.mark.parametrize("core", ["full", "inverter", "variable", "scaled", "limb"])
@PROTOCOLS
def test_each_kind_on_each_core(connect, core, name, calls):
    bench = connect(core, calls=calls)
    bits = bench.design.width - 1
    for a, b in [*pairs(name, bits, count=1), (2**bits, 7)]:
        job = Job(bench, name, a, b, bits, b // 3 if name == "divide" else None)
        assert job.finish().reason is expected_reason(bench.design, name, bits)
        assert bench.is_wiped()


def test_the_processor_is_free_meanwhile(connect):
    bench = connect("scaled")
    job = Job(bench)
    assert bench.values("status") == [0], "it reads STATUS only to confirm the wipe"
    assert (job.poll(), len(bench.log)) == (Status.BUSY, 1)
    assert job.collect()[:3] == (Status.BUSY, None, Path.NONE)
    bench.master.idle(bench.device.max_cycles)
    assert job.collect()[:3] == (*job.expected, Path.HARDWARE)
    assert job.poll() is job.collect().status is Status.BAD_ARGUMENT


def test_its_end_raises_the_interrupt(connect):
    bench = connect("scaled", interrupt=True)
    job = Job(bench)
    assert bench.bus.wait(bench) == 0
    assert job.collect()[:3] == (*job.expected, Path.HARDWARE)


@pytest.mark.parametrize(
    "other",
    [
        {"a": X + 1},
        {"b": M - 2},
        {"name": "divide", "dividend": 2},
        {"name": "divide", "dividend": 2**31},
        {"a": 3, "b": 7, "bits": 31},
    ],
    ids=str,
)
@pytest.mark.parametrize("seen_done", [False, True])
def test_the_result_of_a_job_that_took_its_place_is_not_taken(connect, other, seen_done):
    bench = connect("scaled")
    first = Job(bench)
    if seen_done:
        bench.master.idle(200)
        assert first.poll() is Status.OK
    second = Job(bench, **other)
    assert first.finish().reason is Status.DEVICE_ERROR
    second.finish()
    assert bench.is_wiped()


def test_nor_that_of_the_same_job_while_it_runs(connect):
    bench = connect("scaled")
    first = Job(bench)
    bench.master.idle(200)
    assert first.poll() is Status.OK
    Job(bench)
    assert first.finish().reason is Status.DEVICE_ERROR


@pytest.mark.parametrize("event", ["reset", "call", "prepare"])
def test_software_finishes_a_job_that_was_lost(connect, event):
    bench = connect("scaled")
    job = Job(bench, "divide", dividend=12345)
    if event == "reset":
        bench.master.reset()
    else:
        bench.call("invert", 3, 7) if event == "call" else bench.prepare(M)
    assert job.finish().reason is Status.DEVICE_ERROR
    assert bench.is_wiped()


def test_a_job_that_never_ends_times_out(connect):
    bench = connect("scaled", max_polls=5)
    bench.bus = NeverDone(bench.master)
    job = Job(bench)
    assert [job.poll() for _ in range(5)] == [*[Status.BUSY] * 4, Status.OK]
    assert bench.is_wiped()
    assert job.finish().reason is Status.TIMEOUT


@pytest.mark.parametrize("end", ["abort", "collect"])
def test_its_end_leaves_no_number(connect, end):
    bench = connect("scaled")
    job = Job(bench, "divide", dividend=3**18)
    secrets = [number(each, 32) for each in (X, M, 3**18)]
    assert all(each in job.memory for each in secrets)
    job.finish() if end == "collect" else bench.invoke("abort", job.memory)
    assert bench.is_wiped()
    assert not any(each in job.memory for each in secrets)
    assert (bench.invoke("abort", job.memory), bench.log) == (Status.OK, [])
