"""The register maps as a C header."""

from ....model import registers as maps
from ....model.jobs import KINDS
from ....model.registers import GCD_MAP, Register, RegisterMap
from .wording import engine_numbers, field_meaning, is_listed_before, size_note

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
    lines.append(_define("seal", maps.SEAL))
    for kind in KINDS.values():
        register_map = kind.registers
        prefix = "" if register_map is GCD_MAP else f"{register_map.name}_"
        constants = {
            f"{prefix}identity": register_map.identity,
            f"{prefix}map_major": register_map.major,
            f"{prefix}map_minor": register_map.minor,
            **{f"engine_{name}": number for name, number in engine_numbers(register_map).items()},
        }
        lines += ["", f"/* ---- The map for {register_map.name.upper()} jobs ---- */", ""]
        lines += (_define(name, value) for name, value in constants.items())
        for register in register_map.registers.values():
            if not is_listed_before(register, register_map):
                lines += _definitions(register, register_map, prefix)
    return "\n".join([*lines, "", "#endif", ""])


def _definitions(register: Register, register_map: RegisterMap, prefix: str) -> list[str]:
    """The macros for a register's offset and fields."""
    needs = f"; needs {register.needs.upper()}" if register.needs else ""
    lines = [
        "",
        f"/* {register.meaning} ({register.access.value}{size_note(register, '; ')}{needs}) */",
    ]
    lines.append(_define(f"{prefix}reg_{register.name}", register.offset))
    for field in register.fields:
        name = f"{prefix}{register.name}_{field.name}"
        lines += [f"/* {field_meaning(field, register_map)} */", _define(name, field.mask)]
        if field.width > 1:
            lines.append(f"#define XGCD_{name.upper()}_SHIFT {field.offset}")
    return lines


def _define(name: str, value: int) -> str:
    return f"#define XGCD_{name.upper()} UINT32_C(0x{value:X})"
