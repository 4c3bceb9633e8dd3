"""What a line or a board can do to an exchange. Each fault stands in for ``board.answer``."""

from collections.abc import Callable, Iterator

from ...model.registers import Register, join_words, split_words
from ...model.serial_protocol import (
    ARGUMENT_SHIFT,
    GROUP_BITS,
    GROUPS,
    OPERATION_SHIFT,
    Mark,
    Operation,
    find_reply,
    frame,
)
from .simulated import SimulatedBoard
from .terminal import Terminal


def garbled_request(board: SimulatedBoard, request: bytes) -> bytes:
    """The request does not run."""
    return board.answer(_garbled(request))


def garbled_reply(board: SimulatedBoard, request: bytes) -> bytes:
    """The request runs, and the host cannot tell."""
    return _garbled(board.answer(request))


def cut_short(board: SimulatedBoard, request: bytes) -> bytes:
    """Noise looks like a request's mark, while the commands run."""
    return board.send(request) + board.hold(1, 700) + board.answer(bytes([Mark.REQUEST]))


def doubled(board: SimulatedBoard, request: bytes) -> bytes:
    """The request runs twice, and the host hears the first reply."""
    reply = board.answer(request)
    board.answer(request)
    return reply


def doubled_unheard(board: SimulatedBoard, request: bytes) -> bytes:
    """The request runs twice, and the host hears the second reply."""
    board.answer(request)
    return board.answer(request)


def reset_before(board: SimulatedBoard, request: bytes) -> bytes:
    """The board is reset between two exchanges, and answers as if all were well."""
    return board.reset() + board.settle() + board.answer(request)


FAULTS = (garbled_request, garbled_reply, cut_short, doubled, doubled_unheard, reset_before)


def strike(
    terminal: Terminal,
    board: SimulatedBoard,
    fault: Callable[[SimulatedBoard, bytes], bytes],
    *places: int,
) -> None:
    """Count the terminal's requests anew from 0, and have ``fault`` answer those at ``places``."""

    def respond(request: bytes) -> bytes:
        is_struck = len(terminal.requests) - 1 in places
        return fault(board, request) if is_struck else board.answer(request)

    terminal.requests.clear()
    terminal.respond = respond


def misreading(
    board: SimulatedBoard, register: Register, change: Callable[[int], int]
) -> Callable[[bytes], bytes]:
    """The board's answers, in which each value of ``register`` has been through ``change``."""

    def respond(request: bytes) -> bytes:
        tag, *commands = _words(request)
        reply = find_reply(board.answer(request), tag)
        assert reply
        at = 0
        for address, count in _reads(commands):
            if address == register.offset:
                value = change(join_words(reply[at : at + count]))
                reply[at : at + count] = split_words(value, count)
            at += count
        return frame(Mark.REPLY, [tag, *reply])

    return respond


def _garbled(data: bytes) -> bytes:
    return data[:-3] + bytes([data[-3] ^ 1]) + data[-2:]


def _words(request: bytes) -> list[int]:
    """Those before the CRC."""
    return [
        sum(group << GROUP_BITS * place for place, group in enumerate(request[at : at + GROUPS]))
        for at in range(1, len(request) - 1 - GROUPS, GROUPS)
    ]


def _reads(commands: list[int]) -> Iterator[tuple[int, int]]:
    """The address and the words of each read."""
    while commands:
        word, *commands = commands
        operation, count = word >> OPERATION_SHIFT, word >> ARGUMENT_SHIFT & 0xFF
        if operation == Operation.READ:
            yield word & 0xFFFF, count
        elif operation == Operation.WRITE:
            commands = commands[count:]
