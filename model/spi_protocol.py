"""The frame that carries one register's word over SPI, and the limits on its timing.

A transfer is seven bytes in mode 0, between a fall and a rise of the select. Every field has its
most significant bit first::

    byte    0 and 1            2 to 5              6
    MOSI    WRITE | address    the word to write   the strobes
    MISO    0                  the word read       the status

The status comes last, so that it also vouches for the word before it: a device that is reset, or
has missed a few bits, does not send ``OK``.
"""

import struct
from enum import IntEnum

from .registers import ADDRESS_BITS, WORD_BITS, WORD_BYTES

_FRAME = struct.Struct(">HIB")

FRAME_BYTES = _FRAME.size
FRAME_BITS = 8 * FRAME_BYTES
HEADER_BITS = 16
STATUS_BITS = 8

#: The header's bit for a write. The byte address is below it, and the bit above it is ignored.
WRITE = 1 << ADDRESS_BITS
#: Bit i of the last byte writes bits 8i + 7 to 8i of the word. Its upper half is ignored.
ALL_STROBES = (1 << WORD_BYTES) - 1

# The least times, in periods of the core's clock.
#: Of SCK high, and of SCK low. MISO takes up to three to follow a fall, which leaves one to spare.
HALF_PERIOD_CLOCKS = 4
#: Of a whole period of SCK. This is the limit on the ratio of the two clocks.
CLOCKS_PER_BIT = 2 * HALF_PERIOD_CLOCKS
#: From the select's fall to the first rise of SCK.
SETUP_CLOCKS = 2
#: From the last fall of SCK to the select's rise.
HOLD_CLOCKS = 2
#: Of the select high, between two transfers and after a reset.
IDLE_CLOCKS = 2
#: For which MOSI holds still, before and after a rise of SCK.
MOSI_SETUP_CLOCKS, MOSI_HOLD_CLOCKS = 1, 2


class SpiStatus(IntEnum):
    """The last byte on MISO. Any other value says that no device has followed the transfer."""

    #: The word is good, or the write acts when the select rises.
    OK = 0xA1
    #: The address is in a window whose RAM is being erased. Nothing happens, so send it again.
    AGAIN = 0xA3
    #: No register is there, or a write finds it read-only. Nothing happens.
    ERROR = 0xA5


def read_frame(address: int) -> bytes:
    """What the host sends to read the word at a byte ``address``."""
    return _FRAME.pack(_fitted("address", address, ADDRESS_BITS), 0, 0)


def write_frame(address: int, word: int, strobes: int = ALL_STROBES) -> bytes:
    """What the host sends to write the bytes of ``word`` that ``strobes`` select."""
    return _FRAME.pack(
        WRITE | _fitted("address", address, ADDRESS_BITS),
        _fitted("word", word, WORD_BITS),
        _fitted("strobes", strobes, WORD_BYTES),
    )


def decode(answer: bytes) -> tuple[SpiStatus, int]:
    """The status and the word in what came back. The word is 0 unless a read was ``OK``.

    Raises:
        ValueError: No device sent this, as when MISO is stuck or a reset came in between.
    """
    if len(answer) == FRAME_BYTES:
        silence, word, status = _FRAME.unpack(answer)
        if not silence and status in tuple(SpiStatus):
            return SpiStatus(status), word
    # The bytes may hold part of a secret, so the message has only the last.
    raise ValueError(
        f"no device answers with {len(answer)} bytes that end in {answer[-1:].hex()!r}"
    )


def _fitted(name: str, value: int, bits: int) -> int:
    if not 0 <= value < 1 << bits:
        raise ValueError(f"the {name} must fit {bits} bits, and {value:#x} does not")
    return value
