"""The serial protocol, which the host and the board's bridge share. The manual's page defines it.

A frame is 32-bit words between two marks. A mark has its top bit set, and a word travels seven bits
at a time, so nothing needs escaping and a frame's length says nothing about the numbers in it.
"""

import re
import struct
import zlib
from collections.abc import Sequence
from enum import IntEnum, IntFlag

DEFAULT_BAUD = 1_000_000
#: Any change that an older host could not follow raises this.
VERSION = 1
#: The longest request, with its tag and CRC. A job for the widest core fits.
MAX_WORDS = 512
#: No board's clock is slower than this many times its baud rate.
MIN_CLOCKS_PER_BIT = 12

GROUP_BITS = 7
#: The bytes that carry one word.
GROUPS = 5

#: Where a command word has its argument and its operation. The address is below both.
ARGUMENT_SHIFT, OPERATION_SHIFT = 16, 24
#: Where a reply's verdict has the version. Its faults are below.
VERSION_SHIFT = 16


class Mark(IntEnum):
    """The bytes that are no part of a word."""

    REQUEST = 0xA5
    REPLY = 0x96
    END = 0xC3
    #: It is low for eight bit times, so that even a much slower receiver notices it.
    REJECT = 0x80


class Operation(IntEnum):
    """What a command does at its address."""

    #: Add as many words as the argument says to the reply.
    READ = 1
    #: Write as many words as the argument says. They follow the command.
    WRITE = 2
    #: Read until every bit of the argument is 0 there.
    WAIT = 3


class Fault(IntFlag):
    """What went wrong with a request that arrived whole."""

    BUS_ERROR = 1
    MALFORMED = 2


_REPLY = re.compile(rb"%c((?:[\x00-\x7f]{4}[\x00-\x0f]){3,})%c" % (Mark.REPLY, Mark.END))


def command(operation: Operation, address: int, argument: int) -> int:
    """The word for ``operation`` at a byte ``address``, with an ``argument`` of 8 bits."""
    return operation << OPERATION_SHIFT | argument << ARGUMENT_SHIFT | address


def frame(mark: Mark, words: Sequence[int]) -> bytes:
    """``words`` and their CRC as they go on the wire, from ``mark`` to the end mark."""
    groups = (
        word >> GROUP_BITS * place & 0x7F
        for word in (*words, _crc(words))
        for place in range(GROUPS)
    )
    return bytes([mark, *groups, Mark.END])


def frame_bytes(words: int) -> int:
    """The length of a frame that has this many words before its CRC."""
    return GROUPS * (words + 1) + 2


def find_reply(received: bytes, tag: int) -> list[int] | None:
    """The words after the tag, up to the verdict, of the first sound reply with ``tag``."""
    for body in _REPLY.findall(received):
        *words, crc = (_word(body[at : at + GROUPS]) for at in range(0, len(body), GROUPS))
        if words[0] == tag and crc == _crc(words):
            return words[1:]
    return None


def _word(groups: bytes) -> int:
    return sum(group << GROUP_BITS * place for place, group in enumerate(groups))


def _crc(words: Sequence[int]) -> int:
    return zlib.crc32(struct.pack(f"<{len(words)}I", *words))
