"""Devices that fail in a job through the windows. ``Bench.call`` checks the answer and the wipe."""

from functools import partial

import pytest
from device_bench import BUSY, ONES, START, WIPE, Bus
from device_library import Status
from test_device_probe import Forged
from test_device_results import WAYS

from xgcd.model.registers import CLEARING, GCD_REGISTERS

# Three words each, so that a fault can fall between two words of a number.
X, M = 3**44, 2**70 - 35
JOBS = pytest.mark.parametrize(
    ("name", "a", "b"),
    [("invert", X, M), ("gcdext_var", 3**20 * 5**16, 3**20 * 7**13)],
    ids=["invert", "gcdext_var"],
)
ERROR = GCD_REGISTERS["error"]


@pytest.fixture
def connect(connect):
    return partial(connect, calls=False)


class Interrupted(Bus):
    """``event`` happens just before the driver's transfer number ``moment``."""

    def __init__(self, master, moment, event):
        super().__init__(master)
        self.remaining, self.event = moment, event

    def _transfer(self, *arguments):
        if self.remaining == 0:
            self.event()
        self.remaining -= 1
        return super()._transfer(*arguments)


class Vanishing(Bus):
    """From the driver's transfer number ``moment`` on, every read gives ``level``."""

    def __init__(self, master, moment, level):
        super().__init__(master)
        self.remaining, self.level = moment, level

    def _transfer(self, *arguments):
        answer = super()._transfer(*arguments)
        self.remaining -= 1
        return self.level if self.remaining < 0 else answer


class Meddling(Bus):
    """Another master makes the ``before`` and ``after`` writes, around the driver's start."""

    def __init__(self, master, before=(), after=()):
        super().__init__(master)
        self.writes = [*before, ("command", 0, START), *after]

    def write(self, *write):
        for each in self.writes if write == ("command", 0, START) else [write]:
            super().write(*each)


class NeverDone(Bus):
    """A job shows as busy until it is wiped."""

    stuck = False

    def write(self, register, word, value):
        if register == "command" and value in (START, WIPE):
            self.stuck = value == START
        super().write(register, word, value)

    def read(self, register, word=0):
        value = super().read(register, word)
        return BUSY if self.stuck and register == "status" else value


def transfers_of(bench, name, a, b):
    """Those of a sound call."""
    bench.bus = bench.direct
    assert bench.call(name, a, b).reason is Status.OK
    return bench.log


@JOBS
@WAYS
def test_a_reset_before_any_transfer(connect, name, a, b, interrupt):
    bench = connect("full", interrupt=interrupt)
    sound = transfers_of(bench, name, a, b)
    first, last = (moment for moment, each in enumerate(sound) if each.register == "config")
    for moment in range(len(sound)):
        bench.bus = Interrupted(bench.master, moment, bench.master.reset)
        reason = bench.call(name, a, b).reason
        assert reason is (Status.DEVICE_ERROR if first < moment <= last else Status.OK), moment
        assert len(bench.log) <= 2 * len(sound), "a reset must end the polling"


def test_a_reset_among_the_operands(connect):
    """The worst moment: the job is still a good one, but for another number."""
    bench = connect("full")
    sound = transfers_of(bench, "invert", X, M)
    moment = [(each.register, each.word) for each in sound].index(("a", 1))
    bench.bus = Interrupted(bench.master, moment, bench.master.reset)
    assert bench.call("invert", X, M).reason is Status.DEVICE_ERROR
    assert bench.values("error") == [0]


@JOBS
@pytest.mark.parametrize("level", [0, ONES], ids=["zeros", "ones"])
def test_a_device_that_vanishes_before_any_transfer(connect, name, a, b, level):
    bench = connect("full")
    sound = transfers_of(bench, name, a, b)
    last = max(moment for moment, each in enumerate(sound) if each.register == "config")
    for moment in range(len(sound)):
        bench.bus = Vanishing(bench.master, moment, level)
        reason = bench.call(name, a, b).reason
        if moment <= last:
            assert reason is (Status.DEVICE_ERROR if moment else Status.NO_DEVICE), moment


@pytest.mark.parametrize(
    ("flag", "meddling"),
    [
        ("bad_operands", {"before": [("a", 0, 2), ("b", 0, 4)]}),
        ("not_converged", {"before": [("step_count", 0, 1)]}),
        ("unsupported", {"before": [("config", 0, GCD_REGISTERS["config"]["montgomery"].mask)]}),
        ("ignored_write", {"after": [("a", 0, 1)]}),
    ],
)
@WAYS
def test_each_flag_that_the_core_can_raise(connect, flag, meddling, interrupt):
    bench = connect("scaled", interrupt=interrupt)
    bench.bus = Meddling(bench.master, **meddling)
    assert bench.call("invert", 3**20, 2**32 - 5).reason is Status.DEVICE_ERROR
    assert bench.values("error") == [ERROR[flag].mask]


def test_any_flag_on_a_good_job_counts_even_if_it_is_unknown(connect):
    bench = connect("full")
    for bit in range(1, 32):
        bench.bus = Forged(bench.master, error=1 << bit)
        assert bench.call("invert", X, M).reason is Status.DEVICE_ERROR


def test_an_impossible_cycle_count(connect):
    bench = connect("full")
    for cycles in (0, bench.device.max_cycles + 1):
        bench.bus = Forged(bench.master, cycles=cycles)
        assert bench.call("invert", X, M).reason is Status.DEVICE_ERROR


@pytest.mark.parametrize("register", ["config", "command"])
def test_a_lost_configuration_or_start(connect, register):
    class Losing(Bus):
        def write(self, name, word, value):
            if name != register or (name, value) == ("command", WIPE):
                super().write(name, word, value)

    bench = connect("full")
    bench.bus = Losing(bench.master)
    assert bench.call("invert", X, M).reason is Status.DEVICE_ERROR


def test_a_last_wipe_that_fails_is_reported(connect):
    class Unwipeable(Bus):
        def write(self, *write):
            if write != ("command", 0, WIPE):
                super().write(*write)

    bench = connect("full")
    bench.bus = Unwipeable(bench.master)
    assert bench.call("invert", X, M, wiped=False).reason is Status.DEVICE_ERROR


def test_a_call_waits_for_a_core_that_has_ram(connect):
    class Clearing(Bus):
        """After each wipe, that many reads of STATUS show CLEARING."""

        def __init__(self, master, reads):
            super().__init__(master)
            self.reads, self.left = reads, 0

        def write(self, *write):
            super().write(*write)
            if write == ("command", 0, WIPE):
                self.left = self.reads

        def read(self, name, *index):
            word = super().read(name, *index)
            if name == "status" and self.left:
                self.left -= 1
                return word | CLEARING.mask
            return word

    bench = connect("full")
    bench.bus = Clearing(bench.master, 2 * bench.design.width + 10)
    assert bench.call("invert", X, M).reason is Status.OK
    assert not bench.bus.left
    bench.bus = Clearing(bench.master, ONES)
    assert bench.call("invert", X, M).reason is Status.DEVICE_ERROR


def polls(bench):
    """The reads of STATUS in the last call, but for the two that confirm the wipes."""
    return len(bench.values("status")) - 2


@pytest.mark.parametrize("max_polls", [0, 1, 300])
def test_never_done(connect, max_polls):
    bench = connect("full", max_polls=max_polls)
    bench.bus = NeverDone(bench.master)
    assert bench.call("invert", 3, 7).reason is Status.TIMEOUT
    assert polls(bench) == (max_polls or 64 * bench.device.max_cycles)


def test_the_device_is_used_again_after_a_fault(connect):
    bench = connect("full", max_polls=500)
    bench.bus = NeverDone(bench.master)
    assert bench.call("invert", X, M).reason is Status.TIMEOUT
    bench.bus = bench.direct
    assert bench.call("invert", X, M).reason is Status.OK


def test_the_default_time_out_allows_for_a_much_faster_bus(connect):
    class Fast(Bus):
        """A bridge that refreshes its copy of a busy STATUS at one poll in a hundred."""

        stale = 0

        def read(self, register, word=0):
            if register == "status" and self.stale:
                self.stale -= 1
                return BUSY
            value = super().read(register, word)
            self.stale = 99 if (register, value) == ("status", BUSY) else 0
            return value

    bench = connect("inverter")
    bench.bus = Fast(bench.master)
    assert bench.call("invert", 3, 7).reason is Status.OK
    assert polls(bench) > 40 * bench.device.max_cycles


def test_the_interrupt_spares_the_polling(connect):
    bench = connect("full", interrupt=True)
    assert bench.call("invert", X, M).reason is Status.OK
    # The handler's acknowledgement accounts for one read.
    assert polls(bench) == 2
    assert len(bench.values("command")) == 4


def test_a_lost_interrupt_still_gives_the_result(connect):
    class Deaf(Bus):
        def wait(self, bench):
            self.master.idle(bench.device.max_cycles + 10)
            return 1

    bench = connect("full", interrupt=True)
    bench.bus = Deaf(bench.master)
    assert bench.call("invert", X, M).reason is Status.OK


def test_a_wait_that_times_out_is_not_repeated(connect):
    class Silent(NeverDone):
        def wait(self, bench):
            return 1

    bench = connect("full", interrupt=True)
    bench.bus = Silent(bench.master)
    assert bench.call("invert", X, M).reason is Status.TIMEOUT
    assert polls(bench) == 1


@pytest.mark.parametrize(("kind", "reason"), [(Bus, Status.OK), (NeverDone, Status.TIMEOUT)])
def test_spurious_wake_ups_are_harmless_and_bounded(connect, kind, reason):
    class Restless(kind):
        def wait(self, bench):
            return 0

    bench = connect("full", interrupt=True, max_polls=200)
    bench.bus = Restless(bench.master)
    assert bench.call("invert", X, M).reason is reason
    assert 10 < polls(bench) <= 200
