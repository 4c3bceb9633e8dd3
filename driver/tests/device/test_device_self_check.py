"""A peripheral with the self-check, on a sound bus and on one that spoils a single transfer."""

import itertools
from ctypes import byref
from functools import partial
from typing import NamedTuple

import pytest
from device_bench import CALL_FLAGS, ONES, START, WIPE, Bench, Bus, MappedBench
from device_checking import checking_core
from device_library import Interpreted, Status
from rv32 import Machine
from test_device_background import Job
from test_device_calls import registers_of
from test_device_results import FUNCTIONS, PRIME, WAYS, check_function, pairs
from test_device_secrets import footprint

from xgcd.model.registers import ADDRESS_BITS, GCD_REGISTERS, SEAL, WORD_BYTES
from xgcd.rtl import BUSES
from xgcd.tb.lib.marks import slow

X, M, BITS = 13**9, 2**33 + 13, 34  # M is a multiple of 3.
SELF_CHECK = GCD_REGISTERS["capabilities"]["self_check"].mask
FORGED = GCD_REGISTERS["receipt"].word(seal=SEAL)


@pytest.fixture
def connect(library):
    def connect(name="full", bus="wishbone", **options):
        return Bench(library, checking_core(name, bus), name, **options)

    return connect


@pytest.fixture
def connect_mapped(rv32_library):
    def connect(name="full", library=rv32_library, **options):
        bench = MappedBench(library, checking_core(name, "wishbone"), name, **options)
        bench.pace = bench.design.width
        return bench

    return connect


class Seen(NamedTuple):
    write: bool
    register: str
    word: int


class Spoiling(Bus):
    """``fault`` makes transfer number ``moment``, given the means to make any and its arguments.

    Attributes:
        seen: Each transfer's register, and the word that it wrote or gave.
    """

    def __init__(self, master, moment=None, fault=None):
        super().__init__(master)
        self.moment, self.fault, self.seen = moment, fault, []

    def wait(self, bench):
        """An acknowledgement may be lost here."""
        if not self.master.sleep_until_irq(bench.device.max_cycles + 10):
            return 1
        bench.library.c.xgcd_acknowledge(byref(bench.device))
        return 0

    def _transfer(self, write, register, word, value):
        offset = GCD_REGISTERS[register].offset + WORD_BYTES * word
        make = partial(self.fault, self._make) if len(self.seen) == self.moment else self._make
        answer = make(write, offset, value)
        self.seen.append(Seen(write, register, value if write else answer))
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
        *(partial(lost, level) for level in (0, ONES, FORGED)),
        repeated,
        *(partial(changed, mask) for mask in (ONES, *(1 << bit for bit in bits))),
        *(partial(misdirected, 1 << bit) for bit in address_bits),
    ]


SOME_FAULTS, ALL_FAULTS = faults((0, 1, 31), (2, 10)), faults(range(32), range(2, ADDRESS_BITS))


def prepared(bench, r_bits=0, x=X, m=M):
    """The second call shows what the first has left. It gives the outcome of any that failed."""
    _, invert = bench.prepare(m, r_bits=r_bits)
    outcome = max(invert(x), invert(x + 1), key=lambda each: each.reason)
    bench.direct.write("command", 0, WIPE)
    return outcome


def in_background(bench, *arguments):
    job = Job(bench, *arguments)
    outcome = job.finish()
    assert bench.is_wiped()
    return outcome


# Each checks its answer, and that the device is left wiped.
USES = {
    **{name: lambda bench, name=name: bench.call(name, X, M) for name in FUNCTIONS},
    "no inverse": lambda bench: bench.call("invert", 3**21, M),
    "too wide": lambda bench: bench.call("invert", X, M, BITS - 1),
    "zero words": lambda bench: bench.call("invert", 1, 3),
    "even modulus": lambda bench: bench.call("invert", X, M + 1),
    "divide": lambda bench: bench.call("divide", X, M, dividend=7**11),
    "prepared": prepared,
    "montgomery": partial(prepared, r_bits=64),
    "background": lambda bench: in_background(bench, "invert", X, M, BITS),
    "background quotient": lambda bench: in_background(bench, "divide", X, M, BITS, 7**11),
    "background gcd": lambda bench: in_background(bench, "gcd", 3**21, M, BITS),
}


def reasons_allowed(sound, spoilt, *, is_call):
    """A fault may go unreported only in a transfer that has no number and no verdict."""
    either = {Status.OK, Status.BUS_FAULT}
    has_misled = sound.write or spoilt != sound
    if is_call:
        matters = sound.register in ("call", "operand", "result", "summary")
        return {Status.BUS_FAULT} if matters and has_misled else either
    if sound.register == "status" or (sound.register == "command" and sound.word != START):
        return either
    if (sound.register, sound.word) == ("config", 0):  # It only checks a wipe.
        return either
    if sound.register == "capabilities" and (sound.word ^ spoilt.word) & CALL_FLAGS:
        return either  # The bench may hide those.
    return {Status.BUS_FAULT if has_misled else Status.OK}


def check_each_fault(bench, use, kinds):
    bench.bus = sound = Spoiling(bench.master)
    assert use(bench).reason is Status.OK
    is_call = any(each.register == "call" for each in sound.seen)
    for (moment, seen), fault in itertools.product(enumerate(sound.seen), kinds):
        bench.bus = Spoiling(bench.master, moment, fault)
        reason = use(bench).reason
        allowed = reasons_allowed(seen, bench.bus.seen[moment], is_call=is_call)
        assert reason in allowed, f"{fault} at transfer {moment}, of {seen.register}"
    print(len(sound.seen) * len(kinds), "faults")


@pytest.mark.parametrize("bus", [bus if bus == "wishbone" else slow(bus) for bus in BUSES])
@WAYS
def test_a_sound_device_does_every_job(connect, bus, interrupt):
    bench = connect(bus=bus, interrupt=interrupt)
    for name, bits in itertools.product(FUNCTIONS, (7, BITS)):
        if bus != "spi" or bits == BITS:
            check_function(bench, name, bits, count=1)
    for name, use in USES.items():
        outcome = use(bench)
        assert outcome.reason is Status.OK
        assert (outcome.status is Status.OK) == (name not in ("no inverse", "too wide"))


def test_the_transfers_of_a_call(connect):
    bench = connect()
    bench.call("invert", X, M)
    opening, number = ["capabilities", "command", "call", "call_sum"], ["operand"] * 2
    ending = ["result", "result", "summary", "call_sum", "receipt"]
    assert registers_of(bench) == [*opening, *[*number, "call_sum"] * 2, *ending]


def test_reads_that_the_driver_did_not_make_do_no_harm(connect):
    class Wide(Bus):
        """A bridge that reads all four words of its own."""

        def read(self, register, word=0):
            first = (GCD_REGISTERS[register].offset + WORD_BYTES * word) // 16 * 16
            for offset in range(first, first + 16, WORD_BYTES):
                if offset != GCD_REGISTERS[register].offset or register not in (
                    "result",
                    "receipt",
                ):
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
def test_a_fault_in_any_transfer_of_a_job(connect, use, interrupt):
    check_each_fault(connect(interrupt=interrupt, calls=False), USES[use], SOME_FAULTS)


@pytest.mark.parametrize(
    ("use", "interrupt"), [("no inverse", True), ("zero words", False), ("montgomery", False)]
)
def test_a_fault_in_any_transfer_of_a_call(connect, use, interrupt):
    check_each_fault(connect(interrupt=interrupt), USES[use], SOME_FAULTS)


@pytest.mark.slow
@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize("calls", [True, False], ids=["calls", "windows"])
@WAYS
def test_every_fault_in_every_use(connect, use, calls, interrupt):
    if (use, calls) != ("too wide", False):  # There software refuses it.
        check_each_fault(connect(interrupt=interrupt, calls=calls), USES[use], ALL_FAULTS)


@pytest.mark.slow
@pytest.mark.parametrize("use", ["invert", "invert_be", "prepared", "divide", "background"])
def test_the_same_through_a_mapped_port(connect_mapped, use):
    check_each_fault(connect_mapped(), USES[use], faults([0], [2]))


CURVE = 3**140, 2**225 - 49
CURVE_USES = {
    "invert": lambda bench: bench.call("invert", *CURVE),
    "in place": lambda bench: bench.call("invert", *CURVE, layout="on a"),
    "prepared": lambda bench: prepared(bench, 0, *CURVE),
}


@pytest.mark.slow
@pytest.mark.parametrize("use", CURVE_USES)
def test_the_same_in_the_code_for_eight_words(connect_mapped, use):
    check_each_fault(connect_mapped("curve"), CURVE_USES[use], [partial(changed, 1), repeated])


@pytest.mark.slow
def test_a_library_without_the_code_refuses_the_device(connect_mapped, rom, tmp_path):
    bench = connect_mapped()
    for bench.library in (rom, Interpreted(Machine(tmp_path, ["-O0", "-DXGCD_SELF_CHECK=0"]))):
        assert bench.probe() is Status.UNSUPPORTED
    assert bench.call("invert", X, M).reason is Status.NO_DEVICE


@pytest.mark.slow
def test_a_boot_rom_gives_the_inverse_or_zeros(connect_mapped, tmp_path):
    checking = Interpreted(Machine(tmp_path, ["-Oz", "-DXGCD_SELF_CHECK=1"], FALLBACK="no"))
    bench = connect_mapped(library=checking)
    call = partial(bench.enter, checking.call, "invert", bench.device, X, M, BITS)
    right = Status.OK, pow(X, -1, M)
    assert call()[:2] == right
    for (moment, seen), fault in itertools.product(enumerate(bench.log), SOME_FAULTS):
        bench.bus = Spoiling(bench.master, moment, fault)
        failure = Status.NO_DEVICE if seen.register == "capabilities" else Status.BUS_FAULT
        assert call()[:2] in (right, (failure, 0)) and bench.is_wiped(), (moment, fault)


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


def check_from(bench, set_up, use, kinds):
    """Each fault in ``use``, which checks its own answer, always from the same state."""

    def run(moment=None, fault=None):
        bench.bus = bench.direct
        state = set_up()
        bench.bus = Spoiling(bench.master, moment, fault)
        use(state)
        return len(bench.bus.seen)

    for moment, fault in itertools.product(range(run()), kinds):
        run(moment, fault)


def keep_a_scale(bench):
    bench.prepare(M, r_bits=64)[1](X)


def test_a_fault_in_a_job_that_follows_a_kept_scale(connect):
    bench = connect()
    check_from(
        bench, partial(keep_a_scale, bench), lambda _: USES["even modulus"](bench), SOME_FAULTS
    )


def test_a_fault_in_a_release(connect):
    def release(_):
        assert bench.invoke("release", bench.moduli[0]) is not Status.OK or bench.is_wiped()

    bench = connect()
    check_from(bench, partial(keep_a_scale, bench), release, SOME_FAULTS)


def check_impostor(bench, x=X, m=M):
    """The device has another modulus under the same address, so only a fault can seal the call."""

    def set_up():
        _, invert = bench.prepare(m)
        saved = bytes(bench.moduli[0])
        bench.prepare(m + 4)
        bench.moduli[0][:] = saved
        return invert

    check_from(bench, set_up, lambda invert: invert(x), [partial(lost, FORGED)])


def test_a_fault_with_two_moduli_at_one_address(connect):
    check_impostor(connect())


@pytest.mark.slow
def test_the_same_in_a_quick_call(connect_mapped):
    check_impostor(connect_mapped())
    check_impostor(connect_mapped("curve"), *CURVE)


@pytest.mark.slow
def test_a_forged_seal_for_a_modulus_that_is_not_built_in(connect_mapped):
    bench = connect_mapped("built-in")
    check_from(bench, list, lambda _: bench.call("invert", X, M + 2), [partial(lost, FORGED)])


@pytest.mark.parametrize("calls", [True, False], ids=["call", "windows"])
def test_a_job_that_only_seems_to_have_ended(connect, calls):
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
                return GCD_REGISTERS["status"]["done"].mask
            if self.reads is not None:
                self.reads += 1
                self.master.idle(100 * (self.reads == self.rest_before))
            return value

    bench = connect(calls=calls)
    for rest_before in range(1 + calls, 10):
        bench.bus = Hasty(bench.master, rest_before)
        assert bench.call("invert", 3**21, M).reason is Status.BUS_FAULT, rest_before


@pytest.mark.parametrize("calls", [True, False], ids=["call", "windows"])
def test_a_job_that_never_ends_is_still_a_time_out(connect, calls):
    assert connect(max_polls=5, calls=calls).call("invert", X, M).reason is Status.TIMEOUT


def test_a_job_that_cannot_be_wiped_is_not_believed(connect):
    class Deaf(Bus):
        def write(self, register, word, value):
            if (register, value) != ("command", WIPE):
                super().write(register, word, value)

    bench = connect(calls=False)
    bench.bus = Deaf(bench.master)
    assert bench.call("invert", X, M, wiped=False).reason is Status.BUS_FAULT


@pytest.mark.parametrize("write", [True, False], ids=["writes", "reads"])
def test_the_probe_finds_any_stuck_data_line(connect, write):
    class Stuck(Spoiling):
        def _make(self, is_write, offset, value):
            def stuck(word, direction):
                return word & ~(1 << line) | level << line if direction == write else word

            return stuck(super()._make(is_write, offset, stuck(value, True)), False)

    bench = connect()
    bench.bus = Stuck(bench.master)
    for line, level in itertools.product(range(32), (0, 1)):
        bench.master.reset()
        assert bench.probe() is not Status.OK, (line, level)


def test_a_wrong_word_in_the_probe_never_turns_the_check_off(connect):
    bench = connect()
    bench.bus = sound = Spoiling(bench.master)
    assert bench.probe() is Status.OK
    right = bench.device.capabilities, bench.device.max_cycles
    for moment, fault in itertools.product(range(len(sound.seen)), ALL_FAULTS):
        bench.bus = Spoiling(bench.master, moment, fault)
        is_found = bench.probe() is Status.OK
        bench.bus = bench.direct
        bench.master.reset()
        reason = bench.call("invert", X, M).reason
        if is_found and bench.device.capabilities & SELF_CHECK:
            assert (bench.device.capabilities, bench.device.max_cycles) == right
        else:
            assert reason is not Status.OK and not bench.writes()


@pytest.mark.parametrize("name", ["invert", "gcd"])
@WAYS
def test_the_bus_shows_the_same_for_all_operands(connect, name, interrupt):
    bench, operands = connect(interrupt=interrupt), pairs(name, BITS, count=2)
    assert len({footprint(bench, name, a, b | 1, BITS) for a, b in operands}) == 1


@pytest.mark.parametrize("name", ["invert", "divide", "gcd"])
@pytest.mark.parametrize("is_spoilt", [False, True], ids=["sound", "spoilt"])
def test_a_mapped_job_runs_and_leaves_the_same_for_all_secrets(connect_mapped, name, is_spoilt):
    bench, seen = connect_mapped(), set()
    machine = bench.library.machine
    for x, m in [(X, M), (0, M), (3**21, 2**BITS - 1), (1, 1)]:
        bench.bus = Spoiling(bench.master, 4 if is_spoilt else None, repeated)
        outcome = bench.call(name, x, m, dividend=m // 3 if name == "divide" else None)
        assert outcome.reason is (Status.BUS_FAULT if is_spoilt else Status.OK)
        seen.add((tuple(machine.trace), machine.remains))
    assert len(seen) == 1
