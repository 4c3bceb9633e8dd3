"""Polynomial inversion on the peripheral. ``Inverter.invert`` checks each answer and the wipe."""

from ctypes import byref
from itertools import product
from random import Random

import pytest
from device_bench import BUSY, ONES, START, WIPE, Bus
from device_cores import Cores
from device_inverter import CLEARING, Inverter, invert, ntru_ring
from device_library import Int, Path, Status
from device_squarer import Squarer, filled, numbers
from test_device_results import WAYS
from test_device_vdf import SHORT

from xgcd.model import Design
from xgcd.model.registers import POLY_MAP
from xgcd.tb.poly.jobs import expected, operands

REGISTERS = POLY_MAP.registers
VALID, LAST = (REGISTERS["result"][name].mask for name in ("valid", "last"))
ACKNOWLEDGE = REGISTERS["command"]["acknowledge"].mask
# It has an inverse in the ring "paged".
UNIT = [3, 1, 4, 1, 5]


class Faulty(Bus):
    """``fault(index, register, value, transfer)`` stands in for each of the driver's transfers.

    A read has no ``value``. Each call of ``transfer`` makes the real one.
    """

    def __init__(self, bench, fault):
        super().__init__(bench.master, REGISTERS)
        self.fault, self.count = fault, 0

    def _transfer(self, write, register, word, value):
        def transfer():
            return Bus._transfer(self, write, register, word, value)

        self.count += 1
        return self.fault(self.count - 1, register, value if write else None, transfer)


def forge(bench, **changes):
    """Passes what the driver reads from each of these registers through a function."""
    bench.bus = Faulty(bench, lambda _, name, value, transfer: changes.get(name, int)(transfer()))


def residues(ring, count):
    return [each for each in operands(ring, Random(0), count) if max(each) < ring.prime]


def sound_log(bench):
    assert bench.invert(UNIT).reason is Status.OK
    return bench.log


@pytest.mark.parametrize("name", ["paged", "flat", "binary"])
@WAYS
def test_results_are_flints(connect_inverter, name, interrupt):
    bench = connect_inverter(name, interrupt=interrupt)
    outcomes = [bench.invert(operand) for operand in residues(bench.ring, 3)]
    assert {outcome.reason for outcome in outcomes} == {Status.OK}
    assert {outcome.status for outcome in outcomes} == {Status.OK, Status.NO_INVERSE}


def test_every_element_of_a_ring_with_zero_divisors(connect_inverter):
    bench = connect_inverter("binary")
    outcomes = [bench.invert(list(operand)) for operand in product((0, 1), repeat=5)]
    # The modulus is (x^2 + x + 1)(x^3 + x^2 + 1).
    assert [each.status for each in outcomes if each.path is Path.HARDWARE].count(Status.OK) == 21


@pytest.mark.parametrize("operand", [[], [-1], [-32768, 32767, 7], [-3, 2, -1, 0, 3]])
def test_a_short_list_and_any_coefficients(connect_inverter, operand):
    assert connect_inverter().invert(operand).reason is Status.OK


@pytest.mark.parametrize(
    "ring", ["sntrup761-r3", pytest.param("sntrup761-rq", marks=pytest.mark.slow)]
)
def test_the_vectors(library, vectors, ring):
    rows = [row for row in vectors("sntrup761.jsonl") if row["ring"] == ring]
    bench = Inverter(library, Cores({ring: Design(engine="poly", ring=ring)}), ring, interrupt=True)
    assert rows
    for row in rows:
        outcome = bench.invert(row["poly"])
        assert outcome.reason is Status.OK
        assert (outcome.result if outcome.status is Status.OK else None) == row["inverse"]


def test_the_internal_call_gives_residues_and_a_mask(connect_inverter):
    bench = connect_inverter()
    assert bench.run(UNIT) == (Status.OK, expected(bench.ring, UNIT)[1], ONES)
    assert bench.run([0] * 5) == (Status.OK, [0] * 5, 0)
    for stranger in (7, 8, -1):
        assert bench.run([*UNIT[1:], stranger])[0] is Status.DEVICE_ERROR
        assert bench.is_wiped()


@pytest.mark.parametrize("name", ["paged", "binary"])
@WAYS
def test_the_bus_shows_the_same_for_all_operands(connect_inverter, name, interrupt):
    bench = connect_inverter(name, interrupt=interrupt)
    secret = {"operand": ONES, "result": 0xFFFF, "error": REGISTERS["error"]["no_inverse"].mask}

    def footprint(operand):
        assert bench.invert(operand).reason is Status.OK
        return tuple(t._replace(value=t.value & ~secret.get(t.register, 0)) for t in bench.log)

    assert len(set(map(footprint, residues(bench.ring, 2)))) == 1


def test_the_interrupt_spares_the_polling(connect_inverter):
    polling, bench = sound_log(connect_inverter()), connect_inverter(interrupt=True)
    assert len(sound_log(bench)) < len(polling) - 30
    assert bench.values("command") == [WIPE, START, ACKNOWLEDGE, WIPE]
    # The clearing has a patience of its own.
    assert connect_inverter(interrupt=True, max_polls=1).invert(UNIT).reason is Status.OK


@pytest.mark.parametrize(
    ("name", "prime", "degree"),
    [
        ("paged", 5, 5),
        ("paged", 7, 6),
        ("other constant", 3, 4),
        ("other linear", 3, 4),
        ("other terms", 3, 4),
        ("other prime", 2, 4),
    ],
)
def test_another_ring_runs_in_software(connect_inverter, name, prime, degree):
    bench = connect_inverter(name)
    assert bench.invert([1, 1, 0, 1], ntru_ring(prime, degree)).reason is Status.UNSUPPORTED
    assert bench.writes() == []


def test_other_kinds_of_call_leave_an_inverter_alone(connect_inverter):
    bench = connect_inverter()
    for name, bits in product(("invert", "invert_var", "gcd", "gcdext_var"), (4, 255)):
        assert bench.call(name, 3, 7, bits).reason is Status.UNSUPPORTED
        assert bench.log == []
    arguments = [byref(bench.device), filled(Int * 3), *numbers(SHORT, 64), None]
    assert Squarer.vdf(bench, "run", *arguments) is Status.UNSUPPORTED
    assert bench.log == []
    for probe in ("xgcd_probe", "xgcd_vdf_probe"):
        assert bench.probe(probe) is Status.NO_DEVICE
        assert [transfer.register for transfer in bench.log] == ["id"]
    assert bench.invert(UNIT).reason is Status.NO_DEVICE


def test_a_polynomial_leaves_a_gcd_core_alone(connect):
    bench = connect("variable")
    ring = ntru_ring(3, bench.design.width)
    assert invert(bench, [1], ring)[2:4] == (Path.SOFTWARE, Status.UNSUPPORTED)
    assert bench.log == []
    assert bench.probe("xgcd_poly_probe") is Status.NO_DEVICE
    assert [transfer.register for transfer in bench.log] == ["id"]


@pytest.mark.parametrize(
    "changes",
    [
        {"capabilities": lambda word: word ^ 1 << 28},
        {"capabilities": lambda word: word & ~0xFFFE},
        {"max_cycles": lambda word: 0},
        {"version": lambda word: word << 1},
    ],
)
def test_a_stranger_is_not_written_to(connect_inverter, changes):
    bench = connect_inverter()
    forge(bench, **changes)
    assert bench.probe() is Status.NO_DEVICE
    assert bench.writes() == []


def test_a_device_that_has_gone_since_the_probe_is_not_written_to(connect_inverter):
    bench = connect_inverter()
    bench.bus = Faulty(bench, lambda *_: 0)
    assert bench.invert(UNIT).reason is Status.NO_DEVICE
    assert bench.writes() == []


@pytest.mark.parametrize(("words", "cycles"), [(2, 0), (5, 0), (5, 300)])
def test_what_another_user_left_does_no_harm(connect_inverter, words, cycles):
    bench = connect_inverter()
    bench.direct.write("command", 0, START)
    bench.master.idle(30)
    for _ in range(words):
        bench.direct.write("operand", 0, 6)
    bench.master.idle(cycles)
    assert bench.invert(UNIT).reason is Status.OK


def test_a_wipe_and_a_probe_wait_for_the_clearing(connect_inverter):
    bench = connect_inverter()
    for call in (bench.wipe, bench.probe):
        bench.bus = bench.direct
        assert call() is Status.OK
        assert bench.values("status")[-2:] == [CLEARING, 0]
        forge(bench, status=lambda word: CLEARING)
        assert call() is Status.DEVICE_ERROR


@WAYS
def test_a_reset_before_any_transfer(connect_inverter, interrupt):
    bench = connect_inverter(interrupt=interrupt)
    log = sound_log(bench)
    start = [(each.register, each.value) for each in log].index(("command", START))
    end = max(i for i, each in enumerate(log) if each.register == "result")
    for moment in range(len(log)):

        def reset(index, register, value, transfer, moment=moment):
            if index == moment:
                bench.master.reset()
            return transfer()

        bench.bus = Faulty(bench, reset)
        reason = bench.invert(UNIT, wiped=None).reason
        assert reason is Status.DEVICE_ERROR or not start < moment <= end


@pytest.mark.parametrize("level", [0, ONES, ONES >> 1])
def test_a_device_that_vanishes_at_any_transfer(connect_inverter, level):
    bench = connect_inverter("flat")
    assert bench.invert([1, 1]).reason is Status.OK
    # After the driver has last found it there, a STATUS of 0 is what a wipe leaves.
    last_check = max(i for i, each in enumerate(bench.log) if each.register == "capabilities")
    for moment in range(last_check + 1):

        def vanish(index, register, value, transfer, moment=moment):
            word = transfer()
            return word if index < moment else level

        bench.bus = Faulty(bench, vanish)
        assert bench.invert([1, 1], wiped=None).reason is not Status.OK


@pytest.mark.parametrize(("register", "times"), [("operand", 0), ("operand", 2), ("result", 2)])
def test_a_lost_or_repeated_transfer(connect_inverter, register, times):
    bench = connect_inverter("flat")
    assert bench.invert([1, 1]).reason is Status.OK
    for moment in [index for index, each in enumerate(bench.log) if each.register == register]:

        def miscount(index, register, value, transfer, moment=moment):
            return [0, *(transfer() for _ in range(times if index == moment else 1))][-1]

        bench.bus = Faulty(bench, miscount)
        assert bench.invert([1, 1]).reason is Status.DEVICE_ERROR


def test_a_lost_start_gets_no_coefficient(connect_inverter):
    bench = connect_inverter()

    def lose(index, register, value, transfer):
        return (register, value) == ("command", START) or transfer()

    bench.bus = Faulty(bench, lose)
    assert bench.invert(UNIT).reason is Status.DEVICE_ERROR
    assert bench.values("operand") == []


NONSENSE = {
    "a residue of q": {"result": lambda word: word and word & ~0xFFFF | 7},
    "a negative residue": {"result": lambda word: word and word | 0x8000},
    "an inverse of zeros": {"result": lambda word: word & ~0xFFFF},
    "an inverse and none": {"error": lambda word: word | 1},
    "no last word": {"result": lambda word: word & ~LAST},
    "all last words": {"result": lambda word: word and word | LAST},
    "no valid word": {"result": lambda word: word & ~VALID},
    "a flag": {"error": lambda word: word | 16},
    "an unknown flag": {"error": lambda word: word | 1 << 9},
    "too few cycles": {"cycles": lambda word: word - 1},
}


@pytest.mark.parametrize("kind", NONSENSE)
def test_an_answer_that_makes_no_sense(connect_inverter, kind):
    bench = connect_inverter()
    forge(bench, **NONSENSE[kind])
    assert bench.invert(UNIT).reason is Status.DEVICE_ERROR


@pytest.mark.parametrize("max_polls", [0, 3])
def test_a_job_that_never_ends(connect_inverter, max_polls):
    bench = connect_inverter("flat", max_polls=max_polls)
    forge(bench, status=lambda word: BUSY if word & 2 else word)
    assert bench.invert([1, 1]).reason is Status.TIMEOUT
    assert bench.values("status").count(BUSY) == 1 + (max_polls or 64 * bench.device.max_cycles)


def test_the_count_of_polls_does_not_overflow(connect_inverter):
    bench = connect_inverter()
    # 64 times this is 64, modulo 2^32.
    cycles = 2**26 + 1
    forge(bench, max_cycles=lambda word: cycles, cycles=lambda word: cycles)
    assert bench.probe() is Status.OK
    polls = iter([BUSY] * 100)
    forge(bench, cycles=lambda word: cycles, status=lambda w: next(polls, w) if w & 2 else w)
    assert bench.invert(UNIT).reason is Status.OK


def test_a_last_wipe_that_fails_is_reported(connect_inverter):
    bench = connect_inverter()

    def lose(index, register, value, transfer):
        is_last_wipe = (register, value) == ("command", WIPE) and bench.values("result")
        return 0 if is_last_wipe else transfer()

    bench.bus = Faulty(bench, lose)
    assert bench.invert(UNIT, wiped=False).reason is Status.DEVICE_ERROR
