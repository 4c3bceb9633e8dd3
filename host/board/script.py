"""Accesses to a board's registers by name, packed into as few requests as hold them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

from ...model.registers import (
    CLEARING,
    WORD_BITS,
    Access,
    RegisterMap,
    join_words,
    split_words,
)
from ...model.serial_protocol import MAX_WORDS, Operation, command

#: No core takes longer to overwrite its RAM.
MAX_CLEARING_CYCLES = 1 << 18

#: A request also has its tag and its CRC.
_MAX_COMMANDS = MAX_WORDS - 2


@dataclass
class Exchange:
    """One request, and what its reply takes.

    Attributes:
        commands: The request's words.
        reads: The words that the reply brings.
        cycles: The most clocks that the request waits for.
    """

    commands: list[int] = field(default_factory=list)
    reads: int = 0
    cycles: int = 0


class Script:
    """Accesses to whole registers, in order. A register's ``bits`` decide how many words move.

    The words of a register that pushes or pops all pass through its one address.

    Attributes:
        exchanges: Those that make the accesses.
    """

    def __init__(self, register_map: RegisterMap) -> None:
        self._registers = register_map.registers
        self.exchanges = [Exchange()]
        self._read: dict[str, int] = {}
        self._has_effects = self._starts_wiped = self._ends_wiped = False

    @property
    def is_repeatable(self) -> bool:
        """Whether it is one request that may be sent again, and the copy cut short, to no harm.

        It then changes nothing, or else relies on nothing and leaves nothing to rely on.
        """
        is_closed = self._starts_wiped and self._ends_wiped
        return len(self.exchanges) == 1 and (is_closed or not self._has_effects)

    def write(self, name: str, value: int, bits: int = WORD_BITS) -> None:
        """Put ``value`` in a register. The sign of a negative one fills its last word."""
        register, words = self._registers[name], split_words(value, _words(bits))
        runs = [(word,) for word in words] if register.access is Access.PUSH else [words]
        for run in runs:
            self._add(command(Operation.WRITE, register.offset, len(run)), *run)
        self._has_effects, self._ends_wiped = True, False

    def set(self, name: str, **fields: int) -> None:
        """Write some of a register's ``fields``, and 0 to the others."""
        self.write(name, self._registers[name].word(**fields))

    def read(self, name: str, bits: int = 0, *, label: str = "") -> None:
        """Have the replies bring a register, under its name or, to read it again, a ``label``.

        Only a window, or a register that pops, needs its ``bits``.
        """
        register = self._registers[name]
        self._read[label or name] = words = _words(bits) or register.words
        pops = register.access is Access.POP
        for count in [1] * words if pops else [words]:
            self._add(command(Operation.READ, register.offset, count)).reads += count
        self._has_effects |= pops

    def wipe(self) -> None:
        """Abort any job, and reset every register. The numbers are gone once the RAM is clear."""
        self._starts_wiped |= not self.exchanges[0].commands
        self.set("command", wipe=1)
        self._ends_wiped = True

    def wait_until_clear(self) -> None:
        """Hold the script until the core has overwritten its RAM, after a wipe or a start."""
        self._wait(CLEARING.mask, MAX_CLEARING_CYCLES)

    def wait_until_idle(self, cycles: int) -> None:
        """Hold the script until the job has ended, which takes at most ``cycles`` clocks."""
        self._wait(self._registers["status"]["busy"].mask, cycles)

    def values(self, replies: Sequence[int]) -> dict[str, int]:
        """Each register that was read, as an unsigned number, from the words of all ``replies``."""
        words = iter(replies)
        return {name: join_words([*islice(words, count)]) for name, count in self._read.items()}

    def _wait(self, flags: int, cycles: int) -> None:
        self._add(command(Operation.WAIT, self._registers["status"].offset, flags)).cycles += cycles

    def _add(self, *words: int) -> Exchange:
        """Put a command and its data in the last request, or in a new one if that is full."""
        if len(self.exchanges[-1].commands) + len(words) > _MAX_COMMANDS:
            self.exchanges.append(Exchange())
        self.exchanges[-1].commands += words
        return self.exchanges[-1]


def _words(bits: int) -> int:
    return -(-bits // WORD_BITS)
