"""Polynomial jobs on a board, against FLINT: in one exchange, in several, and polled."""

import json
import random
from dataclasses import replace
from itertools import product

import pytest

from xgcd.host import InputError, PolyCore, ToolError
from xgcd.host.board import script, session
from xgcd.host.board.job_scripts import whole_job
from xgcd.host.board.port import SerialPort
from xgcd.model import PRESETS, Design, Status
from xgcd.model.jobs import POLY
from xgcd.model.jobs.poly_modulus import find_modulus
from xgcd.model.poly import Ring, schedule
from xgcd.model.poly.core import PolyResult
from xgcd.model.poly.ring import MAX_DEGREE
from xgcd.model.serial_protocol import MAX_WORDS, frame_bytes
from xgcd.model.stimulus.polynomials import any_residues
from xgcd.tb.board.faults import FAULTS, garbled_reply, misreading, reset_before, strike
from xgcd.tb.board.simulated import FULL, POLY_INVERTER
from xgcd.tb.poly.jobs import expected, operands

RING = Ring.parse(POLY_INVERTER.ring)
TELLS = f"poly engine, ring {RING}, 2 lanes"
OPERAND, OTHER = [3, 1, 4, 1, 5, 2, 6, 5, 4], [2, 0, 1, 1, 2, 1, 1, 2, 6]


def inverse(ring, operand):
    status, residues = expected(ring, operand)
    return [ring.centred(c) for c in residues] if status is Status.OK else None


def check_against_flint(core, jobs):
    for operand in jobs:
        answer = core.invert(operand)
        assert answer.inverse == inverse(core.ring, [c % core.ring.prime for c in operand])
        assert answer.cycles == core.cycles


@pytest.fixture
def board(make_board):
    return make_board(POLY_INVERTER)


@pytest.fixture
def core(port, notices):
    with PolyCore(POLY_INVERTER, port=port, notify=notices.append) as opened:
        yield opened


@pytest.fixture(params=["whole", "split", "polled"])
def way(request, monkeypatch):
    """Has the small ring's jobs go as those of a larger one would, or of a much larger one."""
    if request.param != "whole":
        monkeypatch.setattr(script, "_MAX_COMMANDS", 7)
    if request.param == "polled":
        monkeypatch.setattr(session, "LONGEST_WAIT", 0)
    return request.param


def test_answers_are_those_of_flint(way, port):
    with PolyCore(port=port) as core:
        assert (core.simulator, core.design) == ("board", POLY_INVERTER)
        assert core.cycles == schedule.cycles(POLY_INVERTER)
        check_against_flint(core, [[1, 1], *operands(RING, random.Random(1), 1)])


@pytest.mark.parametrize(
    "way", ["whole", "split", pytest.param("polled", marks=pytest.mark.slow)], indirect=True
)
@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.__name__)
def test_a_fault_in_any_exchange_changes_no_answer(way, core, board, terminal, fault):
    strike(terminal, board, fault)
    answer = core.invert(OPERAND)
    assert answer.inverse == inverse(RING, OPERAND) is not None
    exchanges = len(terminal.requests)
    assert exchanges == 1 if way == "whole" else exchanges > 5
    for place in range(exchanges):
        strike(terminal, board, fault, place)
        assert core.invert(OPERAND) == answer, place


def test_each_job_leaves_nothing(way, core, board):
    core.invert(OPERAND)
    first = board.state()
    core.invert(OTHER)
    assert board.state() == first


@pytest.mark.parametrize("way", ["split"], indirect=True)
def test_attempts_are_bounded_and_a_failed_job_is_wiped(way, core, board, terminal, notices):
    core.close()
    clean = board.state()
    with PolyCore(POLY_INVERTER, port=terminal.path, notify=notices.append) as core:
        strike(terminal, board, garbled_reply, *range(1, 2 * session.ATTEMPTS, 2))
        with pytest.raises(ToolError, match="only garbled answers"):
            core.invert(OPERAND)
        assert len(terminal.requests) == 2 * session.ATTEMPTS + 1
        assert board.state() == clean
        assert len(notices) == session.ATTEMPTS - 1
        assert notices[0].startswith("warning: starting the job again: only garbled")
        check_against_flint(core, [OPERAND])


@pytest.mark.parametrize("way", ["split"], indirect=True)
def test_a_word_that_is_not_valid_is_no_coefficient(way, core, board, terminal):
    result = POLY.registers.registers["result"]
    terminal.respond = misreading(board, result, lambda word: word & ~result["valid"].mask)
    with pytest.raises(ToolError, match="ran out of coefficients"):
        core.invert(OPERAND)


def test_a_bitstream_for_another_prime_is_noticed(core, board, terminal):
    terminal.respond = misreading(board, POLY.registers.registers["ring"], lambda word: word + 4)
    with pytest.raises(ToolError, match="has changed"):
        core.invert(OPERAND)


def test_the_time_out_allows_for_the_wire_and_the_core(core, terminal, monkeypatch):
    allowed = []
    monkeypatch.setattr("xgcd.host.board.link.PATIENCE", (0,))
    monkeypatch.setattr(
        SerialPort, "listen", lambda port, seconds: allowed.append(seconds) or terminal.listen(port)
    )
    core.invert(OPERAND)
    # The reply has a tag, six registers, the coefficients and a verdict.
    wire = len(terminal.requests[-1]) + frame_bytes(8 + RING.degree)
    cycles = core.cycles + 2 * script.MAX_CLEARING_CYCLES
    assert allowed == [pytest.approx(wire * 10 / 1e6 + cycles / 12e6)]


def test_a_batch_prints_what_the_simulator_prints(port, xgcd, tmp_path):
    jobs = [OPERAND, [1, 1] + [0] * 7, OTHER]
    batch = tmp_path / "jobs.csv"
    batch.write_text(f'ring,poly\n{RING},"{jobs[0]}"\n,"{jobs[1]}"\n,"{jobs[2]}"\n')
    line = f"poly-invert --batch {batch} --json"

    status, out, err = xgcd(f"{line} --port {port}")
    assert (status, err) == (0, f"xgcd: using the board on {port}: {TELLS}\n")
    assert out == xgcd(f"{line} --ring {RING} --lanes 2 --simulator amaranth")[1]
    answers = [json.loads(row)["inverse"] for row in out.splitlines()]
    assert answers == [inverse(RING, job) for job in jobs]

    batch.write_text("ring,poly\n7:x^9-x+4,1\n")
    status, out, err = xgcd(f"{line} --port {port}")
    assert (status, out) == (2, "")
    assert f"the ring is 7:x^9-x-3, but the board has {RING}" in err


def test_a_ring_alone_leaves_the_lanes_to_the_board(port, xgcd):
    command, arguments = POLY.example
    status, out, err = xgcd(f"{command} --port {port} {arguments}")
    assert (status, err) == (0, f"xgcd: using the board on {port}: {TELLS}\n")
    assert xgcd(f"poly-invert x --port {port} --ring {RING}") == (0, out, err)
    assert xgcd(f"poly-invert x --port {port} --ring {RING} --pass-steps 1") == (0, out, err)
    assert xgcd(f"poly-invert x --port {port} --ring {RING} --lanes 2") == (0, out, "")
    assert xgcd(f"poly-invert 1+x --port {port}")[0] == 1


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        # The registers of these two read just as the board's do.
        ("poly-invert 1 --ring 7:x^9+2x^4-x-3", f"x^9+2x^4-x-3 contradicts the board's {TELLS}"),
        ("poly-invert 1 --ring 7:x^9+3x^5-x-3 --lanes 2", "x^9+3x^5-x-3 contradicts"),
        ("poly-invert 1 --ring 7:x^9-x-3", "--ring 7:x^9-x-3 contradicts"),
        ("poly-invert 1 --preset sntrup761-rq", "--ring sntrup761-rq contradicts"),
        ("poly-invert 1 --lanes 3", "--lanes 3 contradicts"),
        ("poly-invert 1 --trace run.vcd", "--trace is for a simulation"),
        ("poly-invert 1,1,1,1,1,1,1,1,1,1", "10 coefficients"),
        ("invert 3 7", f"has the {TELLS}; for its jobs, use `xgcd poly-invert` or PolyCore"),
    ],
)
def test_refusals(port, xgcd, line, complaint):
    status, out, err = xgcd(f"{line} --port {port}")
    assert (status, out) == (2, "")
    assert complaint in err.splitlines()[-1]


def test_an_integer_board_says_what_it_is(make_board, terminal):
    terminal.respond = make_board(FULL).answer
    with pytest.raises(InputError, match=r"has the jump engine, 32 bits, .* use `xgcd gcd`"):
        PolyCore(port=terminal.path)


@pytest.mark.parametrize(("q", "p"), [(2, 3), (2, 4), (2, 5), (2, 7), (3, 3), (3, 4), (5, 3)])
def test_inverses_show_every_modulus(q, p):
    for lower in product(range(q), repeat=p):
        if any(lower[2:]):
            ring, like = Ring(q, (*lower, 1)), Ring(q, (*lower[:2], 1, *[0] * (p - 3), 1))
            found = find_modulus(like, lambda g, ring=ring: PolyResult(*expected(ring, g)))
            assert found == ring.modulus


@pytest.mark.parametrize("status", [Status.OK, Status.NO_INVERSE])
@pytest.mark.parametrize("coefficient", [0, 1])
def test_a_faulty_core_shows_no_modulus(status, coefficient):
    assert find_modulus(RING, lambda g: PolyResult(status, (coefficient,) * RING.degree)) is None


def test_every_request_of_the_largest_ring_fits():
    design = Design(engine="poly", ring=f"2:x^{MAX_DEGREE}+1")
    exchanges = whole_job(design, [1] * MAX_DEGREE, 1).exchanges
    assert max(len(each.commands) for each in exchanges) + 2 == MAX_WORDS
    assert len(exchanges) == 386


@pytest.mark.slow
@pytest.mark.parametrize(
    ("design", "exchanges"),
    [
        (PRESETS["sntrup761-rq"], 5),
        (Design(engine="poly", ring="sntrup1277-rq", lanes=8), 8),
        (Design(engine="poly", ring="ntruhps2048509-s3"), 4),
        (PRESETS["bike1"], 73),
    ],
    ids=str,
)
def test_rings_that_need_several_exchanges(make_board, terminal, design, exchanges):
    board, ring = make_board(design), Ring.parse(design.ring)
    terminal.respond = board.answer
    generator, states = random.Random(2), []
    with PolyCore(port=terminal.path) as core:
        assert (core.ring, core.cycles) == (ring, schedule.cycles(design))
        for places in ([], [exchanges - 1]):
            while not inverse(ring, operand := any_residues(ring, generator)):
                pass
            strike(terminal, board, reset_before, *places)
            check_against_flint(core, [operand])
            assert len(terminal.requests) == exchanges * (1 + len(places))
            states.append(board.state())
    assert states[0] == states[1]


@pytest.mark.slow
def test_a_long_job_shows_its_cycles_and_a_wipe_waits_for_the_ram(make_board, terminal):
    """With one lane, clearing the rows outlasts a reply and the silence after it."""
    board = make_board(replace(POLY_INVERTER, ring="2:x^4001+1", lanes=1))
    terminal.respond = board.answer
    generator, states, seen = random.Random(3), [], []

    def give_up(cycles):
        seen.append(cycles)
        if len(seen) % 3 == 0:
            raise KeyboardInterrupt

    with PolyCore(port=terminal.path) as core:
        for _ in range(2):
            with pytest.raises(KeyboardInterrupt):
                core.invert(any_residues(core.ring, generator), progress=give_up)
            states.append(board.state())
    assert 0 < seen[0] < seen[1] < seen[2]
    assert states[0] == states[1]
