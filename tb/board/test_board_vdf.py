"""Squarings on a board, against chiavdf. The host polls them, and must judge the board's counts."""

import json

import chiavdf
import pytest

from xgcd.host import InputError, ToolError, VdfCore
from xgcd.host.board.watchdog import Watchdog
from xgcd.model.jobs import POLY, VDF
from xgcd.model.vdf import Form
from xgcd.tb.board.faults import FAULTS, garbled_reply, misreading, reset_before, strike
from xgcd.tb.board.simulated import SQUARER

SEED = bytes.fromhex("c0ffee")
D = int(chiavdf.create_discriminant(SEED, 64), 16)
GENERATOR = b"\x08".ljust(100, b"\0")
REGISTERS = VDF.registers.registers
#: They last for several polls.
SQUARINGS = 100
TELLS = "vdf engine, 64-bit discriminant"


def chia_output(iterations):
    """The form and its proof, in hex."""
    output = chiavdf.prove(SEED, GENERATOR, 64, iterations, "")
    return output[:100].hex(), output[100:].hex()


@pytest.fixture
def board(make_board):
    return make_board(SQUARER)


@pytest.fixture
def core(port, notices):
    with VdfCore(SQUARER, port=port, notify=notices.append) as opened:
        yield opened


def test_forms_are_those_of_chiavdf(port):
    with VdfCore(port=port) as core:
        assert (core.simulator, core.design) == ("board", SQUARER)
        answers = {count: core.square(D, count) for count in (1, 9, 10, 11, SQUARINGS)}
        for count, answer in answers.items():
            assert answer.chia_form.hex() == chia_output(count)[0]
        count, start = next((n, each) for n, each in answers.items() if each.b < 0)
        again = core.square(D, 5, form=(start.a, start.b))
        assert again.chia_form.hex() == chia_output(count + 5)[0]
        reduced = core.square(D, 0, form=(2, 5))
        assert Form(reduced.a, reduced.b, reduced.c) == Form.from_ab(D, 2, 1)


def test_a_flag_comes_with_its_count(core):
    with pytest.raises(InputError, match=r"after 1 squaring .* is composite"):
        core.square(-39, 5)


def test_a_job_may_outlast_any_bound_while_its_count_moves(core):
    seen = []
    answer = core.square(D, 3 * SQUARINGS, progress=seen.append)
    assert answer.cycles > 3 * core._session.max_cycles
    assert len(seen) > 3
    assert seen == sorted(set(seen))
    assert 0 < seen[0] < seen[-1] <= 3 * SQUARINGS


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.__name__)
def test_a_fault_in_any_exchange_changes_no_answer(core, board, terminal, fault):
    strike(terminal, board, fault)
    answer, exchanges = core.square(D, SQUARINGS), len(terminal.requests)
    assert exchanges > 4
    for place in range(exchanges):
        strike(terminal, board, fault, place)
        assert core.square(D, SQUARINGS) == answer, place


def test_only_a_reset_costs_the_squarings_so_far(core, board, terminal, notices):
    strike(terminal, board, garbled_reply, *range(1, 100, 2))
    answer = core.square(D, SQUARINGS)
    assert notices == []
    strike(terminal, board, reset_before, 2)
    assert core.square(D, SQUARINGS) == answer
    (notice,) = notices
    assert notice.startswith("warning: starting the job again")
    assert notice.endswith("was the board reset?")


def test_an_interrupt_stops_the_board_and_the_core_stays_usable(core, board):
    def interrupt(done):
        raise KeyboardInterrupt

    answer, clean = core.square(D, 3), board.state()
    with pytest.raises(KeyboardInterrupt):
        core.square(D, 2**64 - 1, progress=interrupt)
    assert board.state() == clean
    assert core.square(D, 3) == answer


@pytest.mark.parametrize("counter", ["progress", "cycles"])
def test_a_count_that_stands_still_is_a_hung_core(core, board, terminal, counter):
    terminal.respond = misreading(board, REGISTERS[counter], lambda count: min(count, 9))
    with pytest.raises(ToolError, match="has hung"):
        core.square(D, 10 * SQUARINGS)


def test_cycles_beyond_32_bits_and_a_carry_between_their_words(core, board, terminal):
    cycles = core.square(D, SQUARINGS).cycles
    # The first poll's second read has the low word from before a carry, and the high from after.
    torn = iter([2**40 - 1000, 2**40 + 2**32 - 1])
    terminal.respond = misreading(
        board, REGISTERS["cycles"], lambda count: next(torn, 2**40 + count)
    )
    assert core.square(D, SQUARINGS).cycles == 2**40 + cycles


def is_hung_after(job, polls):
    watchdog, verdicts = Watchdog(job, 100), []
    for progress, cycles in polls:
        counts = {"progress": progress, "cycles": cycles}
        watchdog.note(counts | {f"earlier_{name}": count for name, count in counts.items()})
        verdicts.append(watchdog.is_hung)
    return verdicts


def test_the_watchdog_allows_the_whole_bound_and_no_more():
    polls = [(0, 5), (1, 900), (1, 1000), (1, 1001)]
    assert not any(is_hung_after(VDF, [*polls, (2, 5000), (2, 5001)]))
    assert is_hung_after(VDF, [*polls, (1, 1002)])[-1]
    # The CYCLES of a job that has a bound is only just wide enough, and wraps round.
    assert is_hung_after(POLY, [(0, 5), (0, 99), (0, 20)]) == [False, False, True]


def test_the_board_says_what_it_is(port, xgcd):
    command, arguments = VDF.example
    status, _, err = xgcd(f"{command} --port {port} {arguments}")
    assert (status, err) == (0, f"xgcd: using the board on {port}: {TELLS}\n")


@pytest.mark.slow
def test_the_command_prints_what_the_simulator_prints(port, xgcd):
    line = f"vdf --seed {SEED.hex()} --bits 64 --iterations {SQUARINGS}"
    assert xgcd(f"{line} --port {port}")[:2] == (0, xgcd(line)[1])


def test_a_proof_is_that_of_chiavdf(port, xgcd):
    """With under 264 squarings, the proof would be the identity whatever the checkpoints were."""
    line = f"vdf --seed {SEED.hex()} --bits 64 --iterations 280 --prove --json"
    status, out, _ = xgcd(f"{line} --port {port} --width 64")
    answer = json.loads(out)
    assert (status, answer["chia_form"], answer["proof"]) == (0, *chia_output(280))


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("vdf --discriminant -47 --iterations 1 --width 128", f"contradicts the board's {TELLS}"),
        ("vdf --seed 00 --bits 72 --iterations 1", "has 72 bits, but only 64 fit"),
        ("vdf --discriminant -47 --iterations 1 --simulator auto", "is for a simulation"),
        ("poly-invert 1", f"has the {TELLS}; for its jobs, use `xgcd vdf` or VdfCore"),
    ],
)
def test_refusals(port, xgcd, line, complaint):
    status, out, err = xgcd(f"{line} --port {port}")
    assert (status, out) == (2, "")
    assert complaint in err.splitlines()[-1]
