"""The register of a number that goes round through the datapath, once in every pass."""

from amaranth.hdl import Cat, Module, Mux, Signal, Value

from ..lib.logic import documented, one_hot
from .serial import DigitFormat


class DigitRing:
    """A shift register that gives out its lowest digit, and takes a new highest one.

    It moves in every cycle, so a place is a bare flip-flop unless it must also load or hold.

    Attributes:
        word: The whole number, between two passes.
        digit: The digit that leaves in this cycle.
        next_is_odd: In a pass's last cycle, whether the number that it wrote is odd.
    """

    def __init__(self, name: str, number: DigitFormat) -> None:
        assert number.digits >= 2
        self.word = Signal(number.bits, name=f"{name}_ring", reset_less=True)
        documented(self.word, f"The whole {name} ring, for the debug mode to show.")
        self.digit = self.word[: number.digit_bits]
        self._rest = self.word[number.digit_bits :]
        self.next_is_odd = self._rest[0]

    def write(self, m: Module, digit: Value) -> None:
        """Takes in a number."""
        m.d.sync += self.word.eq(Cat(self._rest, digit))

    def write_half(self, m: Module, digit: Value, first: Value) -> None:
        """Takes in half of an even number. Each digit's low bit tops up the digit before it."""
        top_up = Mux(first, self._rest[-1], digit[0])
        m.d.sync += self.word.eq(Cat(self._rest[:-1], top_up, digit[1:], digit[-1]))

    def write_or(
        self, m: Module, digit: Value, running: Value, *others: tuple[Value, Value]
    ) -> None:
        """Takes in a number while ``running``, and otherwise the whole word that is selected."""
        m.d.sync += self.word.eq(one_hot([(running, Cat(self._rest, digit)), *others]))
