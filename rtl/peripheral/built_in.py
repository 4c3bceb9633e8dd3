"""A window whose number is built in."""

from amaranth.hdl import Module, Signal, Value

from ...model.registers import WORD_BYTES
from ..lib.logic import documented, pieces, wire


class BuiltInWindow:
    """Finds out whether software has asked for another number, with a flip-flop for each byte.

    Software that takes the window for a register may leave out the words that a wipe would have
    zeroed, or put a wrong word right. So one flag for a write that differs would not do.

    Attributes:
        number: What the window reads as.
        storage: Its flip-flops.
    """

    def __init__(self, name: str, number: int, words: int) -> None:
        self._name, self.number = name, number
        digits = number.to_bytes(WORD_BYTES * words, "little")
        zeros = sum((byte == 0) << place for place, byte in enumerate(digits))
        self._written = Signal(name=f"{name}_written")
        self._agrees = Signal(len(digits), name=f"{name}_agrees", init=zeros)
        documented(self._agrees, "For each byte, whether a register would hold the built-in one.")
        self.storage = [self._written, self._agrees]

    def differs(self) -> Value:
        """Whether it has been written, and a register would now hold another number."""
        return self._written & ~self._agrees.all()

    def compare(self, m: Module, write: Value, index: Value, strobes: Value, wrong: Value) -> None:
        """Notes a ``write`` to the word at ``index``, in which these bits are ``wrong``."""
        wrong = wire(m, f"{self._name}_wrong_bits", wrong)
        with m.If(write & strobes.any()):
            m.d.sync += self._written.eq(1)
        for place, flags in enumerate(pieces(self._agrees, WORD_BYTES)):
            for flag, strobe, byte in zip(flags, strobes, pieces(wrong, 8), strict=True):
                with m.If(write & (index == place) & strobe):
                    m.d.sync += flag.eq(~byte.any())
