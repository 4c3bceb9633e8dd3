"""What several formats say alike about a map."""

from ....model.engines import ENGINES, engines_for
from ....model.jobs import KINDS
from ....model.registers import ENGINE_NUMBERS, GCD_MAP, Field, Register, RegisterMap


def engine_numbers(register_map: RegisterMap) -> dict[str, int]:
    """The number of each engine that has the map."""
    return {name: ENGINES[name].number for name in engines_for(KINDS[register_map.name])}


def field_meaning(field: Field, register_map: RegisterMap) -> str:
    """The field's meaning, with the engines' numbers where it asks for them."""
    numbers = ", ".join(f"{n} for {engine}" for engine, n in engine_numbers(register_map).items())
    return field.meaning.replace(ENGINE_NUMBERS, numbers)


def is_listed_before(register: Register, register_map: RegisterMap) -> bool:
    """Whether the GCD map, which comes first, has the very same register."""
    return register_map is not GCD_MAP and register in GCD_MAP.registers.values()


def size_note(register: Register, separator: str) -> str:
    """``separator`` and the register's words, or nothing for a single word."""
    return f"{separator}{register.words} words" if register.words > 1 else ""
