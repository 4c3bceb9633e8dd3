"""An inversion as a call, through callbacks on this processor and a mapped port on rv32im.

``Bench.call`` checks the answer, the report and the wipe.
"""

import pytest
from device_bench import BUSY, ONES, START, WIPE, Bus
from device_library import Status, words
from test_device_faults import Interrupted, Vanishing
from test_device_results import pairs

from xgcd.model import MODULI
from xgcd.model.registers import CLEARING, GCD_REGISTERS

#: A core, a width, a number and a modulus: of eight words, which have their own code, and of three.
JOBS = {
    "curve": ("curve", 256, 3**160, MODULI["p256"]),
    "narrow": ("full", 70, 3**44, 2**70 - 35),
}
EACH_JOB = pytest.mark.parametrize("job", JOBS)
LAYOUTS = ["apart", "on a", "on b", "across a"]


def connected(connect, job, **options):
    """A bench that takes few polls, and a call of the job on it."""
    core, bits, x, m = JOBS[job]
    bench = connect(core, **options)
    bench.bus = bench.direct = Slow(bench.master)
    return bench, lambda name="invert", **more: bench.call(name, x, m, bits, **more)


class Slow(Bus):
    """Time passes before each poll."""

    def read(self, register, word=0):
        self.master.idle(200 * (register == "status"))
        return super().read(register, word)


class SlowInterrupted(Interrupted, Slow):
    pass


class SlowVanishing(Vanishing, Slow):
    pass


def registers_of(bench):
    return [each.register for each in bench.log if each.register != "status"]


@EACH_JOB
def test_its_transfers(connect_either, job):
    bench, call = connected(connect_either, job)
    assert call().reason is Status.OK
    n = words(JOBS[job][1])
    opening = ["capabilities", "command", "call"]
    assert registers_of(bench) == [*opening, *["operand"] * 2 * n, *["result"] * n, "receipt"]


@pytest.mark.parametrize("name", ["invert", "invert_var", "invert_be", "invert_le"])
@pytest.mark.parametrize(
    ("core", "bits"),
    [("curve", 256), ("curve", 249), ("curve", 225), ("curve-limb", 255), ("curve", 160),
     ("curve", 224), ("full", 64), ("limb", 96), ("full", 1)],
)  # fmt: skip
def test_any_operands_on_a_mapped_port(connect_mapped, core, bits, name):
    """An even modulus is left to the tests on this processor, but for one."""
    bench = connect_mapped(core)
    bench.pace = 40
    oversized = [(2**bits, 7), (3, 2**bits + 1)] if bits % 8 else []
    operands = [(x, m) for x, m in pairs(name, bits, count=1) if m % 2] + oversized
    for x, m in [*operands, (1, 2**bits - 2)]:
        assert bench.call(name, x, m, bits).reason is Status.OK


@pytest.mark.parametrize("layout", [*LAYOUTS, "unaligned"])
@pytest.mark.parametrize("name", ["invert_be", "invert_le"])
@pytest.mark.parametrize("bits", [256, 240, 96])
def test_the_device_orders_bytes_that_are_whole_words(connect_mapped, bits, name, layout):
    bench = connect_mapped("curve")
    bench.pace = 40
    assert bench.call(name, 3**60, 2**bits - 1 - 2**40, bits, layout=layout).reason is Status.OK
    (call,) = (GCD_REGISTERS["call"].split(word) for word in bench.values("call"))
    assert call["big_endian"] == (name == "invert_be" and bits % 32 == 0 and layout != "unaligned")


@EACH_JOB
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_reset_before_any_transfer(connect_either, job, layout):
    """Software must then find the inputs as they were, though the output lies on one."""
    bench, call = connected(connect_either, job)
    assert call(layout=layout).reason is Status.OK
    sound = [each.register for each in bench.log]
    moments = range(len(sound))
    if not bench.COMPARES:  # Each fallback takes the interpreter a tenth of a second.
        moments = [*map(sound.index, ("call", "operand", "status")), len(sound) - 2, len(sound) - 1]
    for moment in moments:
        bench.bus = SlowInterrupted(bench.master, moment, bench.master.reset)
        expected = Status.OK if moment <= sound.index("call") else Status.DEVICE_ERROR
        assert call(layout=layout).reason is expected, moment
        assert len(bench.log) <= 2 * len(sound), "a reset must end the polling"


@pytest.mark.parametrize("level", [0, ONES], ids=["zeros", "ones"])
def test_a_device_that_vanishes_before_any_transfer(connect_either, level):
    bench, call = connected(connect_either, "narrow")
    call()
    for moment in range(len(bench.log)):
        bench.bus = SlowVanishing(bench.master, moment, level)
        assert call().reason is (Status.DEVICE_ERROR if moment else Status.NO_DEVICE), moment


@pytest.mark.parametrize("register", ["call", "operand", "result"])
@pytest.mark.parametrize("times", [0, 2], ids=["lost", "repeated"])
def test_a_transfer_that_is_lost_or_repeated(connect_either, register, times):
    class Faulty(Slow):
        happened = False

        def _transfer(self, write, name, word, value):
            count = times if name == register and not self.happened else 1
            self.happened |= name == register
            transfer = super()._transfer
            return [0, *(transfer(write, name, word, value) for _ in range(count))][-1]

    bench, call = connected(connect_either, "narrow")
    bench.bus = Faulty(bench.master)
    assert call().reason is Status.DEVICE_ERROR


@pytest.mark.parametrize("write", [("a", 0, 1), ("b", 0, 5), ("command", 0, START)])
def test_another_master_that_meddles(connect_either, write):
    bench, call = connected(connect_either, "narrow")
    bench.bus = SlowInterrupted(bench.master, 8, lambda: bench.direct.write(*write))
    assert call().reason is Status.DEVICE_ERROR


@pytest.mark.parametrize("bits", [255, 64])
def test_a_good_job_that_the_core_flags(connect_either, bits):
    """The modulus loses its lowest bit on the bus."""

    class Flipping(Slow):
        def write(self, register, word, value):
            super().write(register, word, value ^ (value == 2**32 - 19))

    bench = connect_either("curve")
    bench.bus = Flipping(bench.master)
    assert bench.call("invert", 3, 2**bits - 19, bits).reason is Status.DEVICE_ERROR


def test_a_first_wipe_that_is_lost(connect_either):
    """What another user left must not join the job."""

    class Losing(Slow):
        happened = False

        def write(self, *write):
            if self.happened or write != ("command", 0, WIPE):
                super().write(*write)
            self.happened = True

    bench = connect_either("scaled")
    bench.direct.write("scale", 0, 5)
    bench.bus = Losing(bench.master)
    assert bench.call("invert", 3**20, 2**32 - 5).reason is Status.DEVICE_ERROR


def test_any_receipt_with_a_broken_seal_is_refused(connect_either):
    class Forging(Slow):
        def read(self, register, word=0):
            return super().read(register, word) ^ (register == "receipt") << bit

    bench, call = connected(connect_either, "narrow")
    bench.bus, seal = Forging(bench.master), GCD_REGISTERS["receipt"]["seal"]
    for bit in range(seal.offset, seal.offset + seal.width):  # noqa: B007
        assert call().reason is Status.DEVICE_ERROR


@EACH_JOB
def test_never_done(connect_either, job):
    class NeverDone(Bus):
        stuck = False

        def write(self, register, word, value):
            self.stuck = register == "operand"
            super().write(register, word, value)

        def read(self, register, word=0):
            return BUSY if self.stuck and register == "status" else super().read(register, word)

    bench, call = connected(connect_either, job, max_polls=30)
    bench.bus = NeverDone(bench.master)
    assert call().reason is Status.TIMEOUT
    assert bench.values("status").count(BUSY) in (30, 31)


@pytest.mark.parametrize(("core", "bits"), [("curve-limb", 256), ("limb", 100)])
def test_a_call_returns_only_once_the_ram_is_clear(connect_either, core, bits):
    class NeverClear(Bus):
        def read(self, register, word=0):
            self.ended = getattr(self, "ended", False) or register == "receipt"
            stuck = self.ended and register == "status"
            return CLEARING.mask if stuck else super().read(register, word)

    bench = connect_either(core)
    assert bench.call("invert", 3, 2**bits - 3, bits).reason is Status.OK
    after = bench.log[[each.register for each in bench.log].index("receipt") + 1 :]
    assert [each.value for each in after[:1] + after[-1:]] == [CLEARING.mask, 0]
    if bits == 100:
        bench.bus = NeverClear(bench.master)
        assert bench.call("invert", 3, 2**bits - 3, bits).reason is Status.DEVICE_ERROR


@EACH_JOB
def test_a_device_that_has_changed_is_not_written_to(connect_either, job):
    bench, call = connected(connect_either, job)
    bench.bus = Vanishing(bench.master, 0, 0)
    assert call().reason is Status.NO_DEVICE
    assert bench.writes() == []


@pytest.mark.parametrize(
    ("name", "bits"), [("invert", 255), ("invert_be", 255), ("invert", 70), ("divide", 70)]
)
@pytest.mark.parametrize("layout", ["apart", "on a"])
def test_a_mapped_call_runs_and_leaves_the_same_for_all_secrets(connect_mapped, name, bits, layout):
    """Its instructions and addresses, and all the stack and the registers but for the status."""
    bench, seen, statuses = connect_mapped("curve"), set(), set()
    bench.pace = 40
    machine, m = bench.library.machine, 2**bits - 1
    for x, modulus in [(2**bits - 3, m), (0, m), (3**40, 5**30), (2**bits, 7), (1, 1)]:
        dividend = modulus // 3 if name == "divide" else None
        statuses.add(bench.call(name, x, modulus, bits, layout=layout, dividend=dividend).status)
        seen.add((tuple(machine.trace), machine.remains))
    assert (len(seen), len(statuses)) == (1, 3)
