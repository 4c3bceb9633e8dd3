"""The xgcd_vdf_ calls: results, refusals, progress, and faults."""

from ctypes import byref
from dataclasses import replace
from random import Random

import pytest
from device_bench import BUSY, ONES, Bus
from device_library import Device, Int, Status
from device_squarer import NO_FORM, SQUARERS, Job, Squarer, filled, numbers, read_form

from xgcd.model.registers import VDF_MAP
from xgcd.model.vdf.contract import VdfRequest
from xgcd.tb.vdf.jobs import both_signs, good, malformed, stuck

SHORT, LONG = (good(SQUARERS["even"], Random(0), squarings, -1) for squarings in (0, 3))
ENDLESS = replace(LONG, iterations=2**64 - 1)
EACH_CORE = pytest.mark.parametrize("name", ["even", pytest.param("odd", marks=pytest.mark.slow)])


class Forged(Bus):
    """Some registers read as a number says, or a function of the word and its true value."""

    def __init__(self, bench, **registers):
        super().__init__(bench.master, VDF_MAP.registers)
        self.forged = registers

    def read(self, register, word=0):
        true = super().read(register, word)
        if callable(forged := self.forged.get(register)):
            return forged(word, true)
        return true if forged is None else forged >> 32 * word & ONES


class Reset(Bus):
    """The device is reset before the transfer of this number."""

    def __init__(self, bench, before):
        super().__init__(bench.master, VDF_MAP.registers)
        self.left = before

    def _transfer(self, write, register, word, value):
        if self.left == 0:
            self.master.reset()
        self.left -= 1
        return super()._transfer(write, register, word, value)


def poll_until_it_ends(bench, rest=0):
    for _ in range(100):
        bench.master.idle(rest)
        if (status := bench.poll()) is not Status.BUSY:
            return status
    raise AssertionError("the job does not end")


@EACH_CORE
@pytest.mark.parametrize("interrupt", [False, True])
def test_results_are_the_models(connect_squarer, name, interrupt):
    bench, random = connect_squarer(name, interrupt=interrupt), Random(1)
    for squarings in (0, 1, 4):
        for request in both_signs(bench.design, random, squarings):
            bench.check(request)
            assert bench.progress.cycles == bench.values("cycles")[-2] > 0
            assert len(bench.values("status")) < 8 or not interrupt
            assert bench.log[-1].cycle < bench.progress.cycles + 500, "it overslept"


@EACH_CORE
def test_fewer_bits_than_the_core_has(connect_squarer, name):
    bench = connect_squarer(name)
    for bits, discriminant in (
        (3, 7),
        (5, 23),
        (32, 2**32 - 17),
        (33, 2**33 - 9),
        (63, 2**63 - 25),
    ):
        for b in (1, -1):
            bench.check(VdfRequest(discriminant, 2, b, 2), bits)


def test_flagged_jobs(connect_squarer):
    bench = connect_squarer()
    for request in malformed(LONG):
        bench.check(request)
        assert bench.expected(request) == (Status.BAD_OPERAND, NO_FORM)
    # Without its high word, this T would be done before the form is stuck.
    request = stuck(bench.design, 1, 1 << 63 | 1)
    bench.check(request)
    assert bench.expected(request) == (Status.NO_INVERSE, NO_FORM)


@pytest.mark.parametrize(
    ("changes", "bits", "status"),
    [
        ({"discriminant": -SHORT.discriminant}, 64, Status.BAD_OPERAND),
        ({"a": -SHORT.a}, 64, Status.BAD_OPERAND),
        ({"a": SHORT.a + 2**32}, 64, Status.BAD_OPERAND),
        ({"b": SHORT.b - 2**33}, 64, Status.BAD_OPERAND),
        ({"a": 2, "b": 1}, 63, Status.BAD_OPERAND),
        ({"discriminant": 23, "a": 8, "b": 3}, 5, Status.BAD_OPERAND),
        ({}, 65, Status.TOO_WIDE),
        ({}, 4097, Status.TOO_WIDE),
    ],
)
def test_a_refused_job_never_reaches_the_bus(connect_squarer, changes, bits, status):
    bench, request = connect_squarer(), replace(SHORT, **changes)
    assert bench.run(request, bits) == (status, NO_FORM)
    assert (bench.log, bench.progress.squarings, bench.progress.cycles) == ([], 0, 0)
    assert bench.start(request, bits) is bench.poll() is status
    assert bench.collect() == (status, NO_FORM)


def test_null_pointers_and_no_bits(connect_squarer):
    bench = connect_squarer()
    for place, absent in enumerate([None, None, None, None, numbers(SHORT, 0)[3]]):
        arguments = [filled(Int * 3), *numbers(SHORT, 64), None]
        arguments[place] = absent
        assert bench.vdf("run", byref(bench.device), *arguments) is Status.BAD_ARGUMENT
        assert bench.log == []
    form = filled(Int * 3)
    for absent in (None, byref(Device())):
        assert bench.vdf("run", absent, form, *numbers(SHORT, 64), None) is Status.NO_DEVICE
        assert read_form(form, 64) == NO_FORM
    assert bench.vdf("start", byref(bench.device), None, *numbers(SHORT, 64)) is Status.BAD_ARGUMENT
    for job in (None, byref(Job())):
        assert bench.vdf("poll", job) is bench.vdf("collect", job, form) is Status.BAD_ARGUMENT
    assert bench.vdf("abort", None) is Status.BAD_ARGUMENT

    assert bench.start(SHORT) is poll_until_it_ends(bench) is Status.OK
    assert bench.vdf("collect", byref(bench.job), None) is Status.BAD_ARGUMENT
    assert bench.collect() == bench.expected(SHORT)


def test_start_poll_and_collect(connect_squarer):
    bench, seen = connect_squarer(), []
    assert bench.start(LONG) is Status.OK
    assert bench.collect() == (Status.BUSY, NO_FORM)
    while bench.poll() is Status.BUSY:
        seen.append(bench.job.progress.squarings)
    assert seen == sorted(seen) and {0, 1, 2} <= set(seen)
    assert bench.poll() is Status.OK
    assert bench.job.progress.cycles == bench.direct.read("cycles")
    assert bench.collect() == bench.expected(LONG)
    assert bench.is_wiped()
    assert bench.collect() == (Status.BAD_ARGUMENT, NO_FORM)


def test_abort(connect_squarer):
    bench = connect_squarer()
    assert bench.start(ENDLESS) is Status.OK
    bench.master.idle(2000)
    assert bench.poll() is Status.BUSY and bench.job.progress.squarings > 0
    assert bench.abort() is Status.OK and bench.is_wiped()
    assert bench.poll() is Status.BAD_ARGUMENT
    assert bench.abort() is Status.OK and bench.log == []
    bench.check(LONG)

    assert bench.start(ENDLESS) is Status.OK
    bench.bus = Forged(bench, status=BUSY)
    assert bench.abort() is Status.DEVICE_ERROR


def test_a_job_does_not_take_anothers_result(connect_squarer):
    bench = connect_squarer()
    assert bench.start(SHORT) is Status.OK
    first = bench.job
    assert bench.start(replace(SHORT, b=-SHORT.b)) is poll_until_it_ends(bench) is Status.OK
    bench.job = first
    assert bench.collect() == (Status.DEVICE_ERROR, NO_FORM)


def test_a_gcd_call_leaves_a_squarer_alone(connect_squarer):
    bench = connect_squarer()
    assert bench.start(LONG) is Status.OK
    for name in ("invert", "invert_var", "gcd", "gcdext_var"):
        assert bench.call(name, 3, 7, wiped=False).reason is Status.UNSUPPORTED
        assert bench.log == []
    assert poll_until_it_ends(bench, 100) is Status.OK
    assert bench.probe("xgcd_probe") is Status.NO_DEVICE
    assert [transfer.register for transfer in bench.log] == ["id"]
    assert bench.call("invert_var", 3, 7, wiped=False).reason is Status.NO_DEVICE


def test_a_squaring_leaves_a_gcd_core_alone(connect):
    bench = connect("full")
    arguments = [byref(bench.device), filled(Int * 3), *numbers(SHORT, 64), None]
    assert Squarer.vdf(bench, "run", *arguments) is Status.UNSUPPORTED
    assert bench.log == []
    assert bench.probe("xgcd_vdf_probe") is Status.NO_DEVICE
    assert [transfer.register for transfer in bench.log] == ["id"]
    assert Squarer.vdf(bench, "run", *arguments) is Status.NO_DEVICE


@pytest.mark.parametrize(
    "stranger",
    [
        {"version": 2 << 16},
        {"max_cycles": 0},
        *({"capabilities": word} for word in (2 << 28 | 64, 4 << 28, 4 << 28 | 4097)),
    ],
)
def test_a_stranger_is_not_written_to(connect_squarer, stranger):
    bench = connect_squarer()
    bench.bus = Forged(bench, **stranger)
    if "capabilities" in stranger:
        assert bench.run(SHORT) == (Status.NO_DEVICE, NO_FORM) and bench.writes() == []
    assert bench.probe() is Status.NO_DEVICE and bench.writes() == []


def test_a_reset_before_any_transfer(connect_squarer):
    bench, statuses = connect_squarer(interrupt=True), set()
    bench.check(SHORT)
    for before in range(len(bench.log)):
        bench.bus = Reset(bench, before)
        bench.bus.wait = lambda _: 1 - bench.master.sleep_until_irq(500)
        status, form = bench.run(SHORT)
        assert (status, form) in (bench.expected(SHORT), (Status.DEVICE_ERROR, NO_FORM)), before
        assert bench.is_wiped()
        statuses.add(status)
    assert len(statuses) == 2


def test_a_wrong_word_fails_the_start(connect_squarer):
    bench = connect_squarer()
    bench.bus = Forged(bench, squarings=ENDLESS.iterations - 2**40)
    assert bench.start(ENDLESS) is bench.poll() is Status.DEVICE_ERROR
    assert bench.is_wiped()


@pytest.mark.parametrize(
    "forged",
    [
        *({"error": word} for word in (3, 4, 8, 16, 1 << 31)),
        *({"progress": count} for count in (2, 4, 2**32 + 3)),
        {"cycles": 0},
    ],
)
def test_an_answer_that_makes_no_sense(connect_squarer, forged):
    bench = connect_squarer()
    bench.bus = Forged(bench, **forged)
    assert bench.run(LONG) == (Status.DEVICE_ERROR, NO_FORM)
    assert bench.is_wiped()


@pytest.mark.parametrize("register", ["progress", "cycles"])
def test_a_count_that_falls(connect_squarer, register):
    bench = connect_squarer()
    assert bench.start(ENDLESS) is Status.OK
    bench.master.idle(2000)
    assert bench.poll() is Status.BUSY
    bench.bus = Forged(bench, **{register: 0})
    assert bench.poll() is Status.DEVICE_ERROR


def test_a_count_that_carries_during_its_reads(connect_squarer):
    bench = connect_squarer()
    assert bench.start(ENDLESS) is Status.OK
    for start in range(2**32 - 4, 2**35, 2**32 + 1):
        values = iter(range(start, start + 3))
        bench.bus = Forged(bench, progress=lambda word, _, v=values: next(v) >> 32 * word & ONES)
        assert bench.poll() is Status.BUSY
        assert start <= bench.job.progress.squarings < start + 3


def test_a_job_times_out_once_its_count_has_stood_still_for_max_cycles(connect_squarer):
    bench = connect_squarer()
    most, rise = bench.device.max_cycles, 5 << 32
    assert bench.start(ENDLESS) is Status.OK
    for cycles, status in ((0, Status.BUSY), (most, Status.BUSY), (most + 1, Status.TIMEOUT)):
        bench.bus = Forged(bench, progress=7, cycles=rise + cycles)
        assert bench.poll() is status
    assert bench.is_wiped()
    assert bench.collect() == (Status.TIMEOUT, NO_FORM)


def test_a_clock_that_stands_still_times_out(connect_squarer):
    bench = connect_squarer(max_polls=3)
    bench.check(LONG)
    assert bench.start(ENDLESS) is Status.OK
    bench.bus = Forged(bench, progress=0, cycles=9)
    assert [bench.poll() for _ in range(4)] == [Status.BUSY] * 3 + [Status.TIMEOUT]


def test_a_job_outlasts_a_wait_unless_its_clock_has_stopped(connect_squarer):
    bench, waits = connect_squarer(interrupt=True), []

    def wait(_):
        waits.append(bench.master.idle(100))
        return 1

    bench.bus.wait = wait
    bench.check(LONG)
    assert len(waits) > 5
    bench.bus = Forged(bench, progress=0, cycles=9)
    bench.bus.wait, waits[:] = wait, []
    assert bench.run(LONG) == (Status.TIMEOUT, NO_FORM)
    assert len(waits) == 2
