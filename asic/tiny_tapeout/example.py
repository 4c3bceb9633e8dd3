"""A short job, frame by frame. The datasheet prints it, and the project's test replays it."""

from typing import NamedTuple

from ...model import Design
from ...model.registers import GCD_MAP, WORD_BITS, WORD_BYTES, split_words
from ...model.spi_protocol import FRAME_BYTES, SpiStatus, read_frame, write_frame

_REGISTERS = GCD_MAP.registers
_NUMBER = 2  # It has an inverse modulo any odd number.
_MODULUS = 101  # It fits the narrowest core.


class ExampleFrame(NamedTuple):
    """What the host sends, what it gets back, and why."""

    sent: bytes
    answer: bytes
    purpose: str


def config_word(design: Design) -> int:
    """CONFIG for a job of the whole width, in constant time if the core has that."""
    return _REGISTERS["config"].word(variable_time=not design.has_bound)


def example_frames(design: Design) -> list[ExampleFrame]:
    """They invert 2, after a reset. That leaves the operands' higher words at 0."""
    modulus = design.built_in_modulus or _MODULUS
    inverse = pow(_NUMBER, -1, modulus)
    part = "The inverse's lowest word" if inverse >> WORD_BITS else "The inverse"
    (word,) = split_words(inverse, 1)
    return [
        _write("a", _NUMBER, "The number"),
        *[_write("b", _MODULUS, "The modulus")] * (not design.modulus),
        *[_write("config", config_word(design), "Variable time")] * (not design.has_bound),
        _write("interrupt", _REGISTERS["interrupt"].word(enable=1), "Enable IRQ"),
        _write("command", _REGISTERS["command"].word(start=1), "Start, and then wait for IRQ"),
        _read("error", 0, "No error"),
        _read("x", word, f"{part} is {word}"),
    ]


def example_modulus(design: Design) -> str:
    """Their modulus, in words."""
    return "the built-in modulus" if design.modulus else str(_MODULUS)


def _write(name: str, word: int, purpose: str) -> ExampleFrame:
    return ExampleFrame(write_frame(_REGISTERS[name].offset, word), _answer(0), purpose)


def _read(name: str, word: int, purpose: str) -> ExampleFrame:
    return ExampleFrame(read_frame(_REGISTERS[name].offset), _answer(word), purpose)


def _answer(word: int) -> bytes:
    return (word.to_bytes(WORD_BYTES, "big") + bytes([SpiStatus.OK])).rjust(FRAME_BYTES, b"\0")
