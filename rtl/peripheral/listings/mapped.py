"""The registers that one peripheral maps, with all that a tool needs to be told about them."""

from dataclasses import dataclass, replace

from ....model.registers import (
    CLEARING,
    WORD_BITS,
    WORD_BYTES,
    Access,
    Field,
    Register,
    split_words,
)
from ..block import Peripheral
from .wording import field_meaning

WORD_MASK = (1 << WORD_BITS) - 1
# Many tools show only the description, and neither format has a property for all of this.
_ACCESS_NOTES = {
    Access.READ: "",
    Access.COMMAND: "A write acts once, and is not stored. A read gives 0.",
    Access.ALWAYS: "",
    Access.IDLE: "A write is ignored while the core is busy.",
    Access.STOPPED: "A write is ignored while the core is busy, unless it is paused.",
    Access.PUSH: "A write is passed on if the peripheral is ready for it. A read gives 0.",
    Access.POP: "A read consumes the word, so keep debuggers away from it.",
}
_BUILT_IN_NOTE = "A write gets no error response, but jobs are flagged if it gives another number."


@dataclass(frozen=True)
class MappedRegister:
    """A register as one design has it.

    Attributes:
        name: In capitals, like those of the ``fields``.
        offset: In bytes.
        fields: Those of each word, from the lowest. A plain number has one, named VALUE.
        is_array: It is a window, be that of one word, or it has several words.
        is_constant: It never changes.
        resets: What each of its words holds after a reset or a wipe.
        unsettled: The bits that change by themselves after that, and so have no reset value.
    """

    name: str
    offset: int
    access: Access
    description: str
    fields: tuple[Field, ...]
    is_array: bool
    is_constant: bool
    resets: tuple[int, ...]
    unsettled: int

    @property
    def end(self) -> int:
        """The offset that follows its last word."""
        return self.offset + WORD_BYTES * len(self.resets)


def mapped_registers(peripheral: Peripheral) -> list[MappedRegister]:
    """Every register that answers on the bus, in the order of their addresses."""
    built_in = peripheral.binding.built_in()
    registers = {**peripheral.register_map.registers}
    for name in built_in:
        meaning = f"{registers[name].meaning}, which is built in. {_BUILT_IN_NOTE}"
        registers[name] = replace(registers[name], access=Access.READ, meaning=meaning)
    fixed = peripheral.constants() | built_in
    return [_mapped(peripheral, registers[name], fixed.get(name)) for name in peripheral.sizes]


def summary(peripheral: Peripheral) -> str:
    """What the peripheral is, and the rules that hold for all of its registers."""
    register_map = peripheral.design.job.registers
    return (
        f"A peripheral for {peripheral.engine.TITLE}: {peripheral.design}"
        f"{', with the debug mode' * peripheral.debug}. "
        f"Register map {register_map.major}.{register_map.minor}. "
        "An access to an unlisted word, or a write to a read-only one, gets the bus's error "
        "response. irq is high while STATUS.INTERRUPT and INTERRUPT.ENABLE both are."
    )


def _mapped(peripheral: Peripheral, register: Register, constant: int | None) -> MappedRegister:
    register_map, words = peripheral.design.job.registers, peripheral.sizes[register.name]
    is_array = register.is_window or words > 1
    whole = Field("value", 0, "One of its words" if is_array else register.meaning, WORD_BITS)
    fields = sorted(register.fields or [whole], key=lambda field: field.offset)
    number = register.init if constant is None else constant
    is_unsettled = register.name == "status" and peripheral.shows_clearing

    sentences = [
        register.meaning.removesuffix(".") + ".",
        "The least significant word is first." * is_array,
        _ACCESS_NOTES[register.access],
    ]
    return MappedRegister(
        name=register.name.upper(),
        offset=register.offset,
        access=register.access,
        description=" ".join(filter(None, sentences)),
        fields=tuple(
            replace(field, name=field.name.upper(), meaning=field_meaning(field, register_map))
            for field in fields
        ),
        is_array=is_array,
        is_constant=constant is not None,
        resets=split_words(number, words),
        unsettled=CLEARING.mask * is_unsettled,
    )
