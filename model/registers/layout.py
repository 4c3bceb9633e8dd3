"""What a register map is made of: words, fields and registers."""

import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum

WORD_BITS = 32
WORD_BYTES = WORD_BITS // 8
#: The bits of a byte address.
ADDRESS_BITS = 14
#: From one window to the next. A signed result of the widest core needs more than half of it.
WINDOW_BYTES = 0x400


def split_words(number: int, count: int) -> tuple[int, ...]:
    """The lowest ``count`` words of ``number``, the least significant first."""
    kept = number & (1 << WORD_BITS * count) - 1
    return struct.unpack(f"<{count}I", kept.to_bytes(WORD_BYTES * count, "little"))


def join_words(words: Sequence[int]) -> int:
    """The unsigned number that has these ``words``, the least significant first."""
    return int.from_bytes(struct.pack(f"<{len(words)}I", *words), "little")


class Access(Enum):
    """What a write does, and for ``POP`` a read. Each value is the manual's wording."""

    #: It gets an error response.
    READ = "read"
    #: It acts for a cycle. A read gives 0.
    COMMAND = "write"
    #: It is stored.
    ALWAYS = "read, write"
    #: It is stored, unless the core is busy.
    IDLE = "read, write unless busy"
    #: It is stored, unless the core is busy and not paused.
    STOPPED = "read, write unless running"
    #: It is passed on, if the peripheral is ready for it. A read gives 0.
    PUSH = "write when ready"
    #: It gets an error response. A read takes the word that it gives out of the peripheral.
    POP = "read, which consumes"


@dataclass(frozen=True)
class Field:
    """``width`` bits of a register, from bit ``offset`` up.

    Attributes:
        needs: The feature without which a core lacks it, and its bits are 0. It is a flag of
            ``capabilities``, or else ``ram``.
    """

    name: str
    offset: int
    meaning: str
    width: int = 1
    needs: str | None = None

    @property
    def mask(self) -> int:
        """The field's bits, in their places."""
        return ((1 << self.width) - 1) << self.offset


@dataclass(frozen=True)
class Register:
    """A few words or, from ``WINDOW_BYTES`` up, a window of them. The least significant is first.

    Attributes:
        offset: In bytes.
        fields: Its other bits are 0. With no fields, it is one number.
        needs: The flag of ``capabilities`` without which it is unmapped.
        init: What a writable one holds after a reset or a wipe.
        words: Its size, unless it is a window.
    """

    name: str
    offset: int
    access: Access
    meaning: str
    fields: tuple[Field, ...] = ()
    needs: str | None = None
    init: int = 0
    words: int = 1

    @property
    def is_window(self) -> bool:
        """Whether its size depends on the design."""
        return self.offset >= WINDOW_BYTES

    def __getitem__(self, name: str) -> Field:
        return {field.name: field for field in self.fields}[name]

    def word(self, **values: int) -> int:
        """The word that has these ``values`` in their fields, and 0 in the others."""
        return sum(value << self[name].offset for name, value in values.items())

    def split(self, word: int) -> dict[str, int]:
        """The value of each field in ``word``."""
        return {field.name: (word & field.mask) >> field.offset for field in self.fields}


@dataclass(frozen=True)
class RegisterMap:
    """The registers of one kind of job.

    Attributes:
        name: That of the kind.
        identity: What ID reads.
        major: Like ``minor``, a field of VERSION.
        registers: Every one that such a core can have, by name, in the order of their addresses.
    """

    name: str
    identity: int
    major: int
    minor: int
    registers: Mapping[str, Register]

    def for_core(self, features: Mapping[str, int]) -> "RegisterMap":
        """The map without the fields that a core with these ``features`` lacks."""

        def trimmed(register: Register) -> Register:
            fields = (f for f in register.fields if f.needs is None or features[f.needs])
            return replace(register, fields=tuple(fields))

        return replace(self, registers={name: trimmed(r) for name, r in self.registers.items()})
