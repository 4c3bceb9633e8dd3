"""Requests and their replies over a serial port that may lose or change any byte."""

import secrets
from collections.abc import Sequence

from ...model.serial_protocol import (
    GROUPS,
    MIN_CLOCKS_PER_BIT,
    VERSION,
    VERSION_SHIFT,
    Mark,
    find_reply,
    frame,
    frame_bytes,
)
from ..errors import ToolError
from .port import SerialPort
from .script import Exchange, Script

#: For each attempt, the seconds allowed beyond the time that the wire and the core need.
PATIENCE = (0.1, 0.2, 0.4, 0.8, 1.6)

_TAGS = 1 << 32


class LostError(ToolError):
    """The line or a reset has spoilt a job, which may go well if it is begun again."""


class Link:
    """The host's end of the protocol.

    It keeps no state that an error could spoil. Each request's mark resynchronises the bridge, and
    whatever is not a sound reply with the request's tag is passed over.
    """

    def __init__(self, port: SerialPort) -> None:
        self._port = port
        # A reply to an earlier run may still be on its way.
        self._tag = secrets.randbelow(_TAGS)

    def run(self, script: Script) -> dict[str, int] | None:
        """What ``script`` reads, or ``None`` if the board has not all of those registers.

        Unless it is repeatable, each of its requests is sent only once, with the most patience.

        Raises:
            LostError: A request got no sound reply.
            ToolError: The port has gone, or the board speaks another version.
        """
        attempts = PATIENCE if script.is_repeatable else PATIENCE[-1:]
        replies: list[int] = []
        for exchange in script.exchanges:
            *words, verdict = self._exchange(exchange, attempts)
            version, faults = divmod(verdict, 1 << VERSION_SHIFT)
            if version != VERSION:
                raise ToolError(
                    f"the board on {self._port.device} speaks version {version} of the protocol, "
                    f"and this xgcd version {VERSION}: build its bitstream again"
                )
            if faults or len(words) != exchange.reads:
                return None
            replies += words
        return script.values(replies)

    def _exchange(self, exchange: Exchange, attempts: Sequence[float]) -> list[int]:
        """The words of the reply, from after its tag up to its verdict."""
        port = self._port
        self._tag = tag = (self._tag + 1) % _TAGS
        request = frame(Mark.REQUEST, [tag, *exchange.commands])
        needed = port.seconds_for(len(request) + frame_bytes(exchange.reads + 2))
        needed += exchange.cycles / (MIN_CLOCKS_PER_BIT * port.baud)
        heard = b""
        for patience in attempts:
            port.send(request)
            for data in port.listen(needed + patience):
                heard += data
                if Mark.END in data and (words := find_reply(heard, tag)):
                    return words
        raise LostError(self._diagnosis(request, heard))

    def _diagnosis(self, request: bytes, heard: bytes) -> str:
        """The likeliest reason why ``heard`` is all that came back."""
        where = f"{self._port.device} at {self._port.baud} baud"
        if not heard:
            return f"no answer from {where}: is an xgcd bitstream loaded, and built for that rate?"
        if heard.endswith(bytes([Mark.REPLY]) + request[1 : 1 + GROUPS]):
            return f"the answer from {where} stops after its tag: the core has hung"
        if request in heard:
            return f"{where} is not an xgcd board: it echoes what it is sent"
        if _is_text(heard):
            return f"{where} is not an xgcd board: it sends text"
        return (
            f"only garbled answers from {where}: "
            "the baud rate is wrong, the line is noisy, or it is not an xgcd board"
        )


def _is_text(data: bytes) -> bool:
    """Whether ``data`` is like a console's output. A wrong baud rate gives few different bytes."""
    text = data.decode("ascii", errors="replace")
    return data.isascii() and len(set(filter(str.isalpha, text))) > 4
