"""A peripheral with the self-check, on a sound bus and on one that spoils a single transfer."""

import itertools
from ctypes import byref
from functools import partial

import pytest
from device_bench import ONES, Bench, Bus, MappedBench
from device_checking import checking_core
from device_library import Status
from test_device_background import Job
from test_device_faults import NeverDone
from test_device_results import FUNCTIONS, PRIME, WAYS, check_function, pairs
from test_device_secrets import footprint

from xgcd.model.registers import ADDRESS_BITS, REGISTERS, WORD_BYTES
from xgcd.rtl import BUSES
from xgcd.tb.lib.marks import slow

X, M, BITS = 13**9, 2**33 + 13, 34  # M is a multiple of 3.


@pytest.fixture
def connect(library):
    def connect(name="full", bus="wishbone", **options):
        return Bench(library, checking_core(name, bus), name, **options)

    return connect


@pytest.fixture
def connect_mapped(rv32_library):
    return lambda name="full": MappedBench(rv32_library, checking_core(name, "wishbone"), name)


class Spoiling(Bus):
    """``fault`` makes transfer number ``moment``, given the means to make any and its arguments.

    Attributes:
        seen: Each transfer's register, and any word that it wrote.
        has_misled: The spoilt one was a write, or a read that gave a wrong word.
    """

    def __init__(self, master, moment=None, fault=None):
        super().__init__(master)
        self.moment, self.fault, self.seen, self.has_misled = moment, fault, [], False

    def wait(self, bench):
        """An acknowledgement may be lost here."""
        if not self.master.sleep_until_irq(bench.device.max_cycles + 10):
            return 1
        bench.library.c.xgcd_acknowledge(byref(bench.device))
        return 0

    def _transfer(self, write, register, word, value):
        self.seen.append((register, value))
        offset = REGISTERS[register].offset + WORD_BYTES * word
        if len(self.seen) - 1 != self.moment:
            return self._make(write, offset, value)
        right = None if write else self._make(write, offset, value)
        answer = self.fault(self._make, write, offset, value)
        self.has_misled = answer != right
        return answer

    def _make(self, write, offset, value):
        """As a processor that ignores an error response."""
        return max(self.master.transfer(write, offset, value), 0)


def lost(level, make, write, offset, value):
    return level


def repeated(make, *transfer):
    make(*transfer)
    return make(*transfer)


def changed(mask, make, write, offset, value):
    return make(write, offset, value ^ mask) ^ mask


def misdirected(mask, make, write, offset, value):
    return make(write, offset ^ mask, value)


def faults(bits, address_bits):
    return [
        *(partial(lost, level) for level in (0, ONES)),
        repeated,
        *(partial(changed, mask) for mask in (ONES, *(1 << bit for bit in bits))),
        *(partial(misdirected, 1 << bit) for bit in address_bits),
    ]


SOME_FAULTS, ALL_FAULTS = faults((0, 1, 31), (2, 10)), faults(range(32), range(2, ADDRESS_BITS))


def prepared(bench, r_bits):
    return bench.prepare(M, r_bits=r_bits)[1](X)


def in_background(bench, *arguments):
    job = Job(bench, *arguments)
    outcome = job.finish()
    assert bench.is_wiped()
    return outcome


# Each checks its answer, and that the device is left wiped.
USES = {
    **{name: lambda bench, name=name: bench.call(name, X, M) for name in FUNCTIONS},
    "no inverse": lambda bench: bench.call("invert", 3**21, M),
    "zero words": lambda bench: bench.call("invert", 1, 3),
    "even modulus": lambda bench: bench.call("invert", X, M + 1),
    "divide": lambda bench: bench.call("divide", X, M, dividend=7**11),
    "prepared": partial(prepared, r_bits=0),
    "montgomery": partial(prepared, r_bits=64),
    "background": lambda bench: in_background(bench, "invert", X, M, BITS),
    "background quotient": lambda bench: in_background(bench, "divide", X, M, BITS, 7**11),
    "background gcd": lambda bench: in_background(bench, "gcd", 3**21, M, BITS),
}


def check_each_fault(bench, use, kinds):
    """Only a wrong poll, wipe or acknowledgement may go unreported, and only if it is harmless."""
    bench.bus = sound = Spoiling(bench.master)
    assert use(bench).reason is Status.OK
    start, runs = REGISTERS["command"]["start"].mask, 0
    for (moment, (register, value)), fault in itertools.product(enumerate(sound.seen), kinds):
        bench.bus = Spoiling(bench.master, moment, fault)
        allowed = {Status.BUS_FAULT}
        reason, runs = use(bench).reason, runs + 1
        if not bench.bus.has_misled:
            allowed = {Status.OK, *[Status.BUS_FAULT] * (register == "status")}
        elif register == "status" or (register == "command" and value != start):
            allowed.add(Status.OK)
        assert reason in allowed, f"{fault} at transfer {moment}, of {register}"
    print(runs, "faults")


@pytest.mark.parametrize("bus", [bus if bus == "wishbone" else slow(bus) for bus in BUSES])
@WAYS
def test_a_sound_device_does_every_job(connect, bus, interrupt):
    bench = connect(bus=bus, interrupt=interrupt)
    for name, bits in itertools.product(FUNCTIONS, (7, BITS)):
        if bus != "spi" or bits == BITS:
            check_function(bench, name, bits, count=1)
    for name, use in USES.items():
        outcome = use(bench)
        assert (outcome.reason, outcome.status is Status.OK) == (Status.OK, name != "no inverse")


def test_reads_that_the_driver_did_not_make_do_no_harm(connect):
    class Wide(Bus):
        """A bridge that reads all four words of its own."""

        def read(self, register, word=0):
            first = (REGISTERS[register].offset + WORD_BYTES * word) // 16 * 16
            for offset in range(first, first + 16, WORD_BYTES):
                self.master.transfer(False, offset, 0)
            return super().read(register, word)

    bench = connect()
    bench.bus = Wide(bench.master)
    for use in USES.values():
        assert use(bench).reason is Status.OK


@pytest.mark.parametrize(
    ("use", "interrupt"),
    [("no inverse", True), ("zero words", False), ("divide", False), ("background gcd", False)],
)
def test_a_fault_in_any_transfer(connect, use, interrupt):
    check_each_fault(connect(interrupt=interrupt), USES[use], SOME_FAULTS)


@pytest.mark.slow
@pytest.mark.parametrize("use", USES)
@WAYS
def test_every_fault_in_every_use(connect, use, interrupt):
    check_each_fault(connect(interrupt=interrupt), USES[use], ALL_FAULTS)


@pytest.mark.slow
@pytest.mark.parametrize("use", ["invert", "invert_be", "prepared", "divide", "background"])
def test_the_same_through_a_mapped_port(connect_mapped, use):
    bench = connect_mapped()
    bench.pace = 20
    check_each_fault(bench, USES[use], faults([0], [2]))


@pytest.mark.slow
@pytest.mark.parametrize("use", ["invert", "prepared", "background"])
def test_the_same_with_a_built_in_modulus(connect, use):
    bench = connect("built-in")
    check_each_fault(bench, USES[use], ALL_FAULTS)
    assert bench.call("invert", X, M + 2).reason is Status.UNSUPPORTED


@pytest.mark.slow
def test_the_same_modulo_p25519(connect):
    bench = connect("p25519", interrupt=True)
    check_each_fault(bench, lambda b: b.call("invert_p25519", 3**160, PRIME, 255), SOME_FAULTS)


@pytest.mark.slow
def test_the_same_on_spi(connect):
    check_each_fault(connect(bus="spi"), USES["invert"], SOME_FAULTS)


def test_a_job_that_only_seems_to_have_ended(connect):
    """It ends before, between or after the reads of its outcome."""

    class Hasty(Bus):
        """Its first poll shows DONE, and it then rests before one of the reads."""

        def __init__(self, master, rest_before):
            super().__init__(master)
            self.rest_before, self.reads = rest_before, None

        def read(self, register, word=0):
            value = super().read(register, word)
            if self.reads is None and register == "status" and value:
                self.reads = 0
                return REGISTERS["status"]["done"].mask
            if self.reads is not None:
                self.reads += 1
                self.master.idle(100 * (self.reads == self.rest_before))
            return value

    bench = connect()
    for rest_before in range(1, 10):
        bench.bus = Hasty(bench.master, rest_before)
        assert bench.call("invert", 3**21, M).reason is Status.BUS_FAULT, rest_before


def test_a_job_that_never_ends_is_still_a_time_out(connect):
    bench = connect(max_polls=5)
    bench.bus = NeverDone(bench.master)
    assert bench.call("invert", X, M).reason is Status.TIMEOUT


def test_a_wrong_word_in_the_probe_never_turns_the_check_off(connect):
    bench = connect()
    bench.bus = sound = Spoiling(bench.master)
    assert bench.probe() is Status.OK
    right = bench.device.capabilities, bench.device.max_cycles
    flag = REGISTERS["capabilities"]["self_check"].mask
    for moment, fault in itertools.product(range(len(sound.seen)), ALL_FAULTS):
        bench.bus = Spoiling(bench.master, moment, fault)
        is_found = bench.probe() is Status.OK
        bench.bus = bench.direct
        bench.master.reset()
        reason = bench.call("invert", X, M).reason
        if is_found and bench.device.capabilities & flag:
            assert (bench.device.capabilities, bench.device.max_cycles) == right
        else:
            assert reason is not Status.OK and not bench.writes()


@pytest.mark.parametrize("name", ["invert", "gcd"])
@WAYS
def test_the_bus_shows_the_same_for_all_operands(connect, name, interrupt):
    bench = connect(interrupt=interrupt)
    assert len({footprint(bench, name, a, b, BITS) for a, b in pairs(name, BITS, count=2)}) == 1


@pytest.mark.parametrize("name", ["invert", "divide", "gcd"])
@pytest.mark.parametrize("is_spoilt", [False, True], ids=["sound", "spoilt"])
def test_a_mapped_job_runs_and_leaves_the_same_for_all_secrets(connect_mapped, name, is_spoilt):
    bench, seen = connect_mapped(), set()
    bench.pace, machine = 40, bench.library.machine
    for x, m in [(X, M), (0, M), (3**21, 2**BITS - 1), (1, 1)]:
        bench.bus = Spoiling(bench.master, 5 if is_spoilt else None, repeated)
        outcome = bench.call(name, x, m, dividend=m // 3 if name == "divide" else None)
        assert outcome.reason is (Status.BUS_FAULT if is_spoilt else Status.OK)
        seen.add((tuple(machine.trace), machine.remains))
    assert len(seen) == 1
