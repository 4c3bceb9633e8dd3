"""The host, when the line, the board or the device lets it down."""

import errno
import os
import random
import sys
import termios
from dataclasses import replace
from functools import partial

import pytest

from xgcd.host import Core, ToolError
from xgcd.host.board import link
from xgcd.host.board.script import Script
from xgcd.model.jobs import GCD
from xgcd.model.registers import GCD_MAP, GCD_REGISTERS
from xgcd.model.serial_protocol import DEFAULT_BAUD, Mark, find_reply, frame
from xgcd.tb.board.faults import cut_short
from xgcd.tb.board.simulated import FULL, INVERTER

PRIME = 2**32 - 5


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1 << at % 8]) + data[at + 1 :]


def dropped(data, at):
    return data[:at] + data[at + 1 :]


def cut(data, at):
    return data[:at]


def with_garbage(data, at):
    return data[: at + 1] + random.Random(at).randbytes(9) + data[at:]


def once(terminal, respond):
    """Has the next request, and only that, get its answer from ``respond``."""
    usual = terminal.respond

    def first(request):
        terminal.respond = usual
        return respond(request)

    terminal.respond = first


def tag_of(request):
    return sum(byte << 7 * place for place, byte in enumerate(request[1:6]))


@pytest.fixture
def core(port):
    with Core(port=port) as opened:
        yield opened


@pytest.mark.parametrize("damage", [flipped, dropped, cut, with_garbage])
@pytest.mark.parametrize("direction", ["request", "reply"])
def test_damage_anywhere_costs_one_more_attempt(core, board, terminal, direction, damage):
    expected = core.gcd(240, PRIME)
    request = terminal.requests[-1]
    length = len(request if direction == "request" else board.answer(request))
    for at in (*range(0, length - 1, 19), length - 1):
        if damage is with_garbage and at in (0, length - 1):
            continue  # It repeats the mark, and so leaves a sound frame.
        if direction == "request":
            once(terminal, lambda sent, at=at: board.answer(damage(sent, at)))
        else:
            once(terminal, lambda sent, at=at: damage(board.answer(sent), at))
        terminal.requests.clear()
        assert core.gcd(240, PRIME) == expected
        assert len(terminal.requests) == 2, at


def test_garbage_and_old_replies_around_a_reply_are_passed_over(core, board, terminal):
    generator, replies = random.Random(3), []

    def respond(request):
        replies.append(board.answer(generator.randbytes(20) + request))
        return b"".join(reply + generator.randbytes(20) for reply in replies[-3:])

    terminal.respond = respond
    terminal.requests.clear()
    for x in range(1, 9):
        assert core.invert(x, PRIME).inverse == pow(x, -1, PRIME)
    assert len(terminal.requests) == 8


def test_late_replies_and_repeated_requests_change_nothing(core, board, terminal):
    expected = [core.gcd(a, PRIME) for a in range(6)]
    on_the_way = [b""]

    def respond(request):
        on_the_way.append(board.answer(request) + board.answer(request))
        return on_the_way.pop(0)

    terminal.respond = respond
    assert [core.gcd(a, PRIME) for a in range(6)] == expected


def test_a_reset_at_any_point_of_a_job(make_board, terminal):
    board = make_board(INVERTER)
    terminal.respond = board.answer

    def reset_after(request, sent, clocks):
        heard = board.send(request[:sent]) + board.hold(1, clocks) + board.reset()
        return heard + board.answer(request[sent:])

    with Core(port=terminal.path) as core:
        expected = core.invert(3, PRIME)
        whole = len(terminal.requests[-1])
        for moment in ((1, 0), (whole // 2, 0), *((whole, n) for n in range(0, 5000, 500))):
            once(terminal, lambda request, moment=moment: reset_after(request, *moment))
            terminal.requests.clear()
            assert core.invert(3, PRIME) == expected
            assert len(terminal.requests) == 2, moment


def test_what_another_program_left_in_the_registers_does_no_harm(core, board):
    script = Script(GCD.registers)
    script.set("step_count", iterations=1)
    (exchange,) = script.exchanges
    assert find_reply(board.answer(frame(Mark.REQUEST, [0, *exchange.commands])), 0) == [0x10000]
    assert core.invert(12345, PRIME).inverse == pow(12345, -1, PRIME)


def test_each_job_wipes_itself(core, board):
    core.invert(12345, PRIME, constant_time=True)
    first = board.state()
    core.invert(3, 7, constant_time=True)
    assert board.state() == first


def test_attempts_are_bounded_and_the_core_stays_usable(core, board, terminal):
    terminal.respond = lambda request: board.answer(flipped(request, 9))
    terminal.requests.clear()
    with pytest.raises(ToolError, match="only garbled answers"):
        core.gcd(3, 7)
    assert len(terminal.requests) == 2 * len(link.PATIENCE)  # The job's, and then a wipe's.
    terminal.respond = board.answer
    assert core.invert(3, 7).inverse == 5


def test_closing_wipes_what_a_dead_line_left(port, board, terminal):
    with Core(port=port) as core:
        core.invert(3, 7)
    clean = board.state()

    def cut_off(request):
        terminal.respond = lambda request: b""
        return cut_short(board, request)

    with Core(port=port) as core:
        terminal.respond = cut_off
        with pytest.raises(ToolError):
            core.invert(12345, PRIME)
        terminal.respond = board.answer
    assert board.state() == clean


def test_a_wait_that_never_ends_is_a_hung_core(core, terminal):
    terminal.respond = lambda request: frame(Mark.REPLY, [tag_of(request)])[:6]
    with pytest.raises(ToolError, match="the core has hung"):
        core.invert(3, 7)


def test_another_bitstream_is_noticed(core, make_board, terminal):
    terminal.respond = make_board(INVERTER).answer
    with pytest.raises(ToolError, match="has changed"):
        core.invert(3, 7)


@pytest.mark.parametrize(
    ("place", "value", "complaint"),
    [(0, 0x20070021, "has changed"), (1, 0, "did not finish"), (2, 0x10, "ERROR 0x10")],
)
def test_registers_that_make_no_sense_are_no_answer(core, board, terminal, place, value, complaint):
    def respond(request):
        words = find_reply(board.answer(request), tag_of(request))
        words[place] = value
        return frame(Mark.REPLY, [tag_of(request), *words])

    once(terminal, respond)
    with pytest.raises(ToolError, match=complaint):
        core.invert(3, 7)


@pytest.mark.slow
def test_a_fault_that_the_core_reports_is_no_answer(make_board, terminal):
    """ERROR is read before the results, and again after them."""
    board = make_board(replace(FULL, self_check=True))
    terminal.respond = board.answer

    def respond(places, request):
        words = find_reply(board.answer(request), tag_of(request))
        for place in places:
            words[place] = GCD_REGISTERS["error"].word(fault=1, not_converged=1)
        return frame(Mark.REPLY, [tag_of(request), *words])

    with Core(port=terminal.path) as core:
        assert core.design.self_check
        for places in ([-2], [2, -2]):
            assert core.invert(3, 7).inverse == 5
            once(terminal, partial(respond, places))
            with pytest.raises(ToolError, match="found a fault in itself"):
                core.invert(3, 7)


def assert_fails(outcome, status, complaint):
    assert outcome[:2] == (status, "")
    (line,) = outcome[2].splitlines()
    assert line.startswith("xgcd: error: ")
    assert complaint in line


@pytest.mark.parametrize("baud", [115200, 500000, 921600, 1152000, 2000000])
def test_the_wrong_baud_rate(port, board, terminal, xgcd, baud):
    def respond(request):
        board.set_baud(terminal.baud)
        return board.answer(request)

    terminal.respond = respond
    outcome = xgcd(f"gcd 3 7 --port {port} --baud {baud}")
    assert_fails(outcome, 3, f"at {baud} baud: the baud rate is wrong")
    assert xgcd(f"gcd 3 7 --port {port}")[0] == 0


@pytest.mark.parametrize("drift", [0.97, 1.03])
def test_a_slightly_wrong_baud_rate(core, board, drift):
    board.set_baud(DEFAULT_BAUD * drift)
    assert core.invert(3, PRIME).inverse == pow(3, -1, PRIME)


def identifying_as(*words):
    return lambda request: frame(Mark.REPLY, [tag_of(request), *words])


@pytest.mark.parametrize(
    ("respond", "complaint"),
    [
        (lambda request: request, "not an xgcd board: it echoes"),
        (lambda request: b"\r\nlogin incorrect\r\n", "not an xgcd board: it sends text"),
        (identifying_as(0x12345678, 0x10000, 0, 0, 0x10000), "its ID register is wrong"),
        (identifying_as(GCD_MAP.identity, 0x10000, 0, 0, 0x10001), "its ID register is wrong"),
        (identifying_as(0x10000), "its ID register is wrong"),
        (identifying_as(GCD_MAP.identity, 0x10000, 0, 0, 0x20000), "version 2 of the protocol"),
        (identifying_as(GCD_MAP.identity, 0x20000, 0, 0, 0x10000), "version 2 of the registers"),
        (identifying_as(GCD_MAP.identity, 0x10000, 0x90070020, 9, 0x10000), "no engine number 9"),
    ],
)
def test_something_else_on_the_port(terminal, xgcd, respond, complaint):
    terminal.respond = respond
    assert_fails(xgcd(f"gcd 3 7 --port {terminal.path}"), 3, complaint)
    assert len(set(terminal.requests)) == 1  # No operand or wipe went to it.


def test_silence_with_real_time_outs(terminal, xgcd, monkeypatch):
    monkeypatch.undo()
    monkeypatch.setattr(link, "PATIENCE", (0.01, 0.02))
    assert_fails(xgcd(f"gcd 3 7 --port {terminal.path}"), 3, f"no answer from {terminal.path}")


def test_unplugging(port, board, terminal, xgcd):
    def respond(request):
        if len(terminal.requests) == 2:
            terminal.unplug()
        return board.answer(request)

    terminal.respond = respond
    status, out, err = xgcd(f"gcd 3 7 --port {port}")
    assert (status, out) == (3, "")
    assert err.splitlines()[1:] == [
        f"xgcd: warning: could not wipe the board on {port}: reset it",
        f"xgcd: error: lost {port}: was the board unplugged?",
    ]


def test_a_port_in_use(core, port, xgcd):
    assert_fails(xgcd(f"gcd 3 7 --port {port}"), 3, f"{port} is in use")
    assert core.invert(3, 7).inverse == 5


def test_paths_that_are_no_port(xgcd, tmp_path):
    file = tmp_path / "notes"
    file.write_text("kept")
    assert_fails(xgcd(f"gcd 3 7 --port {tmp_path}/absent"), 2, "there is no device")
    assert_fails(xgcd(f"gcd 3 7 --port {file}"), 2, f"{file} is not a serial port")
    assert_fails(xgcd(f"gcd 3 7 --port {tmp_path}"), 2, "is not a serial port")
    assert_fails(xgcd("gcd 3 7 --port loop://"), 2, "a device's path or a COM name")
    assert file.read_text() == "kept"


def test_a_device_that_is_no_terminal(terminal, xgcd, monkeypatch):
    def refuse(descriptor):
        raise termios.error(errno.ENOTTY, "")

    monkeypatch.setattr(termios, "tcgetattr", refuse)
    assert_fails(xgcd(f"gcd 3 7 --port {terminal.path}"), 2, "is not a serial port")


def test_no_permission(terminal, xgcd, monkeypatch):
    real_open = os.open

    def refuse(path, *arguments, **options):  # A file's mode would not stop the superuser.
        if path == terminal.path:
            raise PermissionError(errno.EACCES, "")
        return real_open(path, *arguments, **options)

    monkeypatch.setattr(os, "open", refuse)
    assert_fails(xgcd(f"gcd 3 7 --port {terminal.path}"), 2, "no permission to open")


def test_missing_pyserial(terminal, xgcd, monkeypatch):
    monkeypatch.setitem(sys.modules, "serial", None)
    assert_fails(xgcd(f"gcd 3 7 --port {terminal.path}"), 3, "`pip install pyserial`")
