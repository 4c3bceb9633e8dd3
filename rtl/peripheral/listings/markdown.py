"""A register map as tables for the manual."""

from ....model.notation.markdown import markdown_table
from ....model.registers import GCD_MAP, Field, RegisterMap
from .wording import field_meaning, is_listed_before, size_note


def markdown(register_map: RegisterMap = GCD_MAP) -> str:
    """A table of the registers, and one of the fields of those that the GCD map has not shown."""
    registers = [["Offset", "Register", "Access", "Needs", "Meaning"]]
    fields = [["Field", "Bits", "Meaning"]]
    for register in register_map.registers.values():
        name = register.name.upper()
        shown = f"`{name}`" + ", a window" * register.is_window + size_note(register, ", ")
        needs = f"`{register.needs.upper()}`" if register.needs else ""
        offset = f"0x{register.offset:04X}"
        registers.append([offset, shown, register.access.value, needs, register.meaning])
        if not is_listed_before(register, register_map):
            fields += [
                [f"`{name}.{f.name.upper()}`", _span(f), field_meaning(f, register_map)]
                for f in register.fields
            ]
    return f"{markdown_table(registers)}\n{markdown_table(fields)}"


def _span(field: Field) -> str:
    top = f"{field.offset + field.width - 1}:" if field.width > 1 else ""
    return f"{top}{field.offset}"
