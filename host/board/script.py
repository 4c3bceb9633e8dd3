"""The commands of one request to a board, built from the registers' names."""

from collections.abc import Sequence

from ...model.registers import WORD_BITS, RegisterMap, split_words
from ...model.serial_protocol import Operation, command


class Script:
    """Accesses to whole registers, in order. A register's ``bits`` decide how many words move.

    Attributes:
        commands: The request's words.
    """

    def __init__(self, register_map: RegisterMap) -> None:
        self._registers = register_map.registers
        self.commands: list[int] = []
        self._read: dict[str, int] = {}

    @property
    def reads(self) -> int:
        """The words that a reply will bring."""
        return sum(self._read.values())

    def write(self, name: str, value: int, bits: int = WORD_BITS) -> None:
        """Put an unsigned ``value`` in a register."""
        words = _words(bits)
        self.commands.append(command(Operation.WRITE, self._registers[name].offset, words))
        self.commands += split_words(value, words)

    def set(self, name: str, **fields: int) -> None:
        """Write some of a register's ``fields``, and 0 to the others."""
        self.write(name, self._registers[name].word(**fields))

    def wait_while(self, name: str, flag: str) -> None:
        """Hold the script until ``flag`` is 0."""
        register = self._registers[name]
        self.commands.append(command(Operation.WAIT, register.offset, register[flag].mask))

    def read(self, name: str, bits: int = WORD_BITS, *, label: str = "") -> None:
        """Have the reply bring a register, under its name or, to read it again, a ``label``."""
        self._read[label or name] = words = _words(bits)
        self.commands.append(command(Operation.READ, self._registers[name].offset, words))

    def values(self, reply: Sequence[int]) -> dict[str, int]:
        """Each register that was read, as an unsigned number, from the ``reads`` words."""
        words = iter(reply)
        return {
            name: sum(next(words) << WORD_BITS * at for at in range(count))
            for name, count in self._read.items()
        }


def _words(bits: int) -> int:
    return -(-bits // WORD_BITS)
