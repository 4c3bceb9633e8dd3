"""The register maps as a C header, and as tables for the manual."""

from ...model import registers as maps
from ...model.engines import ENGINES, engines_for
from ...model.jobs import KINDS
from ...model.registers import GCD_MAP, Field, Register, RegisterMap

_PREAMBLE = """\
/* The registers of the xgcd peripheral. `xgcd registers` writes this file, so do not edit it.
 *
 * XGCD_REG_<register> is a byte offset. XGCD_<register>_<field> is a mask, and a field of several
 * bits also has a _SHIFT. A window holds a number with its least significant word first.
 *
 * Those names are the GCD engines'. Another kind of core has its own, such as XGCD_VDF_REG_A, for
 * each register that is not the same as theirs. XGCD_STATUS_CLEARING is the same bit in every map.
 */
#ifndef XGCD_REGS_H
#define XGCD_REGS_H

#include <stdint.h>
"""


def c_header() -> str:
    """The file ``xgcd_regs.h``, which serves every design."""
    lines = [_PREAMBLE, _define("map_bytes", 1 << maps.ADDRESS_BITS)]
    lines.append(_define("status_clearing", 1 << maps.CLEARING_BIT))
    for kind in KINDS.values():
        register_map = kind.registers
        prefix = "" if register_map is GCD_MAP else f"{register_map.name}_"
        constants = {
            f"{prefix}identity": register_map.identity,
            f"{prefix}map_major": register_map.major,
            f"{prefix}map_minor": register_map.minor,
            **{f"engine_{name}": number for name, number in _numbers(register_map).items()},
        }
        lines += ["", f"/* ---- The map for {register_map.name.upper()} jobs ---- */", ""]
        lines += (_define(name, value) for name, value in constants.items())
        for register in register_map.registers.values():
            if not _is_listed_before(register, register_map):
                lines += _definitions(register, register_map, prefix)
    return "\n".join([*lines, "", "#endif", ""])


def markdown(register_map: RegisterMap = GCD_MAP) -> str:
    """A table of the registers, and one of the fields of those that the GCD map has not shown."""
    registers = [["Offset", "Register", "Access", "Needs", "Meaning"]]
    fields = [["Field", "Bits", "Meaning"]]
    for register in register_map.registers.values():
        name = register.name.upper()
        shown = f"`{name}`" + ", a window" * register.is_window + _size(register, ", ")
        needs = f"`{register.needs.upper()}`" if register.needs else ""
        offset = f"0x{register.offset:04X}"
        registers.append([offset, shown, register.access.value, needs, register.meaning])
        if not _is_listed_before(register, register_map):
            fields += [
                [f"`{name}.{f.name.upper()}`", _span(f), _meaning(f, register_map)]
                for f in register.fields
            ]
    return f"{_table(registers)}\n{_table(fields)}"


def _numbers(register_map: RegisterMap) -> dict[str, int]:
    return {name: ENGINES[name].number for name in engines_for(KINDS[register_map.name])}


def _meaning(field: Field, register_map: RegisterMap) -> str:
    numbers = ", ".join(f"{n} for {engine}" for engine, n in _numbers(register_map).items())
    return field.meaning.replace(maps.ENGINE_NUMBERS, numbers)


def _is_listed_before(register: Register, register_map: RegisterMap) -> bool:
    return register_map is not GCD_MAP and register in GCD_MAP.registers.values()


def _definitions(register: Register, register_map: RegisterMap, prefix: str) -> list[str]:
    """The macros for a register's offset and fields."""
    needs = f"; needs {register.needs.upper()}" if register.needs else ""
    lines = [
        "",
        f"/* {register.meaning} ({register.access.value}{_size(register, '; ')}{needs}) */",
    ]
    lines.append(_define(f"{prefix}reg_{register.name}", register.offset))
    for field in register.fields:
        name = f"{prefix}{register.name}_{field.name}"
        lines += [f"/* {_meaning(field, register_map)} */", _define(name, field.mask)]
        if field.width > 1:
            lines.append(f"#define XGCD_{name.upper()}_SHIFT {field.offset}")
    return lines


def _size(register: Register, separator: str) -> str:
    return f"{separator}{register.words} words" if register.words > 1 else ""


def _define(name: str, value: int) -> str:
    return f"#define XGCD_{name.upper()} UINT32_C(0x{value:X})"


def _span(field: Field) -> str:
    top = f"{field.offset + field.width - 1}:" if field.width > 1 else ""
    return f"{top}{field.offset}"


def _table(rows: list[list[str]]) -> str:
    head, *body = (f"| {' | '.join(row)} |\n" for row in rows)
    return "".join([head, "|---" * len(rows[0]) + "|\n", *body])
