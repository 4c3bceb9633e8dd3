# amaranth: UnusedElaboratable=no
"""The UART and the bridge, driven with the protocol's own bytes."""

import random
import re
import subprocess
from pathlib import Path

import pytest

from xgcd.fpga.system import System
from xgcd.host.tools.programs import find_tool, tool_environment
from xgcd.model import DesignError
from xgcd.model.registers import GCD_MAP, GCD_REGISTERS
from xgcd.model.serial_protocol import (
    DEFAULT_BAUD,
    MAX_WORDS,
    Mark,
    Operation,
    command,
    find_reply,
    frame,
)
from xgcd.tb.board.simulated import CLOCK_HZ, FULL, INVERTER, board_verilog
from xgcd.tb.lib.marks import needs_verilator

TAG = 0xFEDCBA98
OK, BUS_ERROR, MALFORMED = 0x10000, 0x10001, 0x10002
REJECT = bytes([Mark.REJECT])


def read(name, count=1):
    return [command(Operation.READ, GCD_REGISTERS[name].offset, count)]


def write(name, *words):
    return [command(Operation.WRITE, GCD_REGISTERS[name].offset, len(words)), *words]


def wait(name, mask):
    return [command(Operation.WAIT, GCD_REGISTERS[name].offset, mask)]


def request(*commands):
    return frame(Mark.REQUEST, [TAG, *(word for words in commands for word in words)])


def reply(*words):
    return frame(Mark.REPLY, [TAG, *words])


def ask(board, *commands):
    return find_reply(board.answer(request(*commands)), TAG)


START, WIPE = write("command", 1), write("command", 2)
WRITE_A = request(write("a", 0x89ABCDEF))


def test_the_manuals_example_is_what_the_board_says(board):
    page = (Path(__file__).parents[2] / "docs/reference/serial-protocol.md").read_text("utf-8")
    sent, answered = (bytes.fromhex(line) for line in re.findall(r"(?m)^[<>] (.*)", page))
    assert sent == frame(Mark.REQUEST, [1, *read("id")])
    assert board.answer(sent) == answered == frame(Mark.REPLY, [1, GCD_MAP.identity, OK])


def test_a_wait_holds_the_reads_until_the_job_is_done(make_board):
    board = make_board(INVERTER)
    job = write("a", 3, 0), write("b", 1, 1), START
    assert ask(board, *job, read("x", 2), WIPE)[0] == 0
    assert ask(board, *job, wait("status", 1), read("x", 2)) == [pow(3, -1, 2**32 + 1), 0, OK]


@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        ([], [OK]),
        ([read("id", 0), write("a"), wait("id", 0)], [OK]),
        ([read("a", 2), read("id")], [0, 0, GCD_MAP.identity, BUS_ERROR]),
        ([write("id", 5), read("id")], [GCD_MAP.identity, BUS_ERROR]),
        ([wait("debug_stop", 1)], [BUS_ERROR]),
        ([read("id"), [0], read("id")], [GCD_MAP.identity, MALFORMED]),
        ([[0x81010000]], [MALFORMED]),
        ([[command(Operation.READ, 0x4000, 1)]], [MALFORMED]),
        ([write("a", 5)[:1]], [MALFORMED]),
    ],
)
def test_verdicts(board, commands, expected):
    assert board.answer(request(*commands)) == reply(*expected)
    assert ask(board, read("a")) == [0, OK]


def test_the_longest_request_is_taken_and_no_longer_or_shorter_one(board):
    padding = read("id", 0) * (MAX_WORDS - 4)
    assert ask(board, padding, write("a", 7)) == [OK]
    assert board.answer(request(padding, write("a", 8), read("a"))) == REJECT
    assert board.answer(frame(Mark.REQUEST, [])) == REJECT
    assert ask(board, read("a")) == [7, OK]


def damaged_copies(sound):
    for at in range(len(sound)):
        yield sound[:at]
        yield sound[:at] + sound[at + 1 :]
        if at:
            yield sound[:at] + b"\0" + sound[at:]
        for bit in (at % 4, 4 + at % 3, 7):
            yield sound[:at] + bytes([sound[at] ^ 1 << bit]) + sound[at + 1 :]


def test_no_damaged_request_reaches_the_bus_or_harms_the_next(board):
    for damaged in damaged_copies(WRITE_A):
        assert set(board.answer(damaged)) <= {Mark.REJECT}, damaged.hex()
        assert board.answer(request(read("a"))) == reply(0, OK), damaged.hex()
    assert board.answer(WRITE_A) == reply(OK)


def test_a_request_straight_after_garbage_is_answered(board):
    generator = random.Random(1)
    for length in (*range(1, 12), 2700):
        garbage = generator.randbytes(length)
        half = bytes([Mark.REQUEST, *(byte & 0x0F for byte in garbage)])
        for before in (garbage, half):
            assert board.answer(before + request(read("id"))).endswith(reply(GCD_MAP.identity, OK))


def test_a_request_ends_a_reply_or_a_wait_at_any_moment(board):
    for first in (request(read("a", 9)), request(wait("id", 0xFF))):
        for delay in range(0, 130, 7):
            board.send(first)
            board.hold(1, 600 + delay)
            assert board.answer(request(read("id"))).endswith(reply(GCD_MAP.identity, OK))


def test_noise_does_not_disturb_a_reply(board):
    heard = board.send(request(read("id"), read("id")) + bytes([Mark.END, 1]))
    heard += board.hold(0, 300) + board.settle()
    assert heard == reply(GCD_MAP.identity, GCD_MAP.identity, OK)


def test_a_missing_stop_bit_spoils_its_request(board):
    at = WRITE_A.index(0)
    heard = board.send(WRITE_A[:at]) + board.hold(0, 3000) + board.hold(1, 24)
    assert heard + board.answer(WRITE_A[at + 1 :]) == REJECT * 2
    assert ask(board, read("a")) == [0, OK]


def test_glitches_are_ignored(board):
    for clocks in range(1, 6):
        assert board.hold(0, clocks) + board.settle() == b""
    # A quarter of a bit, which covers the moment at which it is sampled.
    assert board.send(WRITE_A, glitch=3) + board.settle() == reply(OK)
    for at in range(len(WRITE_A)):
        board.send(WRITE_A[at : at + 1])
        board.hold(0, 3 * (at < len(WRITE_A) - 1))
        board.hold(1, 12)
    assert board.settle().endswith(reply(OK)[1:])


@pytest.mark.parametrize(
    ("clock_hz", "mismatch"),
    [(12_000_000, 0.04), pytest.param(101_000_000, 0.05, marks=pytest.mark.slow)],
)
def test_the_rates_may_differ_by_a_few_percent(make_board, clock_hz, mismatch):
    board, generator = make_board(FULL, clock_hz), random.Random(2)
    for step in range(-4, 5):
        board.set_baud(DEFAULT_BAUD * (1 + mismatch * step / 4))
        for value in (0, 2**32 - 1, *(generator.getrandbits(32) for _ in range(2))):
            assert ask(board, write("a", value), read("a")) == [value, OK], step


def test_a_wipe_leaves_no_trace_in_any_register_or_memory(board):
    def after(a, b, ending):
        job = write("a", a), write("b", b), START, wait("status", 1), read("x")
        ending(job)
        return board.state()

    def wiped(job):
        assert ask(board, *job, WIPE)[-1] == OK

    def half_sent(job):
        board.send(request(*job)[:-9])
        assert ask(board, WIPE) == [OK]

    def reset(job):
        board.send(request(*job))
        board.reset()
        board.settle()

    def kept(job):
        ask(board, *job)

    secrets = (0x12345678, 0x9ABCDEF1), (0x0F1E2D3C, 0x4B5A6979)
    for ending in (wiped, half_sent, reset, kept):
        first, second = (after(*operands, ending) for operands in secrets)
        assert (first == second) == (ending is not kept), ending.__name__


@pytest.mark.parametrize(
    ("clock_hz", "baud", "complaint"),
    [
        (11e6, 1_000_000, "11 MHz cannot give 1000000 baud: a bit needs at least 12 clocks"),
        (12.5e6, 1_000_000, "4.2% off"),
        (25e6, 0, "not 0"),
    ],
)
def test_a_rate_that_the_clock_cannot_give_is_refused(clock_hz, baud, complaint):
    with pytest.raises(DesignError, match=complaint):
        System(FULL, clock_hz=clock_hz, baud=baud)


@needs_verilator
def test_verilator_finds_nothing_to_warn_of(tmp_path):
    (tmp_path / "system.v").write_text(board_verilog(FULL, CLOCK_HZ), encoding="utf-8")
    lint = [find_tool("verilator"), "--lint-only", "system.v"]
    subprocess.run(lint, cwd=tmp_path, env=tool_environment(), check=True)
