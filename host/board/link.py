"""Requests and their replies over a serial port that may lose or change any byte."""

import secrets

from ...model.serial_protocol import (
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
from .script import Script

#: For each attempt, the seconds allowed beyond the time that the wire and the core need.
PATIENCE = (0.1, 0.2, 0.4, 0.8, 1.6)

_TAGS = 1 << 32


class Link:
    """The host's end of the protocol.

    It keeps no state that an error could spoil. Each request's mark resynchronises the bridge, and
    whatever is not a sound reply with the request's tag is passed over.
    """

    def __init__(self, port: SerialPort) -> None:
        self._port = port
        # A reply to an earlier run may still be on its way.
        self._tag = secrets.randbelow(_TAGS)

    def exchange(self, script: Script, cycles: int) -> dict[str, int] | None:
        """What ``script`` reads, or ``None`` if the board has not all of those registers.

        It must be safe to cut short and to repeat, and wait for at most ``cycles`` clocks.

        Raises:
            ToolError: No attempt got a sound reply, or the port has gone.
        """
        port = self._port
        self._tag = tag = (self._tag + 1) % _TAGS
        request = frame(Mark.REQUEST, [tag, *script.commands])
        needed = port.seconds_for(len(request) + frame_bytes(script.reads + 2))
        needed += cycles / (MIN_CLOCKS_PER_BIT * port.baud)
        heard = b""
        for patience in PATIENCE:
            port.send(request)
            for data in port.listen(needed + patience):
                heard += data
                if Mark.END in data and (words := find_reply(heard, tag)):
                    return self._values(script, words)
        raise ToolError(self._diagnosis(request, heard))

    def _values(self, script: Script, reply: list[int]) -> dict[str, int] | None:
        *words, verdict = reply
        version, faults = divmod(verdict, 1 << VERSION_SHIFT)
        if version != VERSION:
            raise ToolError(
                f"the board on {self._port.device} speaks version {version} of the protocol, "
                f"and this xgcd version {VERSION}: build its bitstream again"
            )
        return None if faults or len(words) != script.reads else script.values(words)

    def _diagnosis(self, request: bytes, heard: bytes) -> str:
        """The likeliest reason why ``heard`` is all that came back."""
        where = f"{self._port.device} at {self._port.baud} baud"
        if not heard:
            return f"no answer from {where}: is an xgcd bitstream loaded, and built for that rate?"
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
