"""The register map as firmware knows it, written out here so that the generator cannot move it."""

from enum import IntFlag

from ...model import Design, Status
from ..lib.facts import facts_of

MAP_BYTES = 0x4000
ALL_ONES = 0xFFFF_FFFF

#: Byte offsets.
OFFSETS = {
    "id": 0x00, "version": 0x04, "capabilities": 0x08, "max_cycles": 0x0C,
    "config": 0x10, "command": 0x14, "status": 0x18, "error": 0x1C,
    "cycles": 0x20, "iterations": 0x24, "interrupt": 0x28, "step_count": 0x2C,
    "debug_stop": 0x30, "debug_select": 0x34, "debug_format": 0x38,
    "call": 0x40, "operand": 0x44, "owner": 0x48, "fingerprint": 0x4C,
    "write_sum": 0x50, "summary": 0x54, "x_sum": 0x58, "gcd_sum": 0x5C, "call_sum": 0x60,
    "result": 0x80, "receipt": 0xC0,
    "a": 0x0400, "b": 0x0800, "scale": 0x0C00,
    "x": 0x1000, "y": 0x1400, "gcd": 0x1800,
    "raw_f": 0x2000, "raw_g": 0x2400, "raw_d": 0x2800, "raw_e": 0x2C00,
    "debug_sum": 0x3000, "debug_carry": 0x3400,
}  # fmt: skip

#: The bits that a write stores, in each word of each register that stores any.
STORED = {
    "config": 0x3_FFFF,
    "interrupt": 0x1,
    "step_count": 0xFFFF,
    "debug_select": 0xF,
    **dict.fromkeys(("debug_stop", "owner", "a", "b", "scale"), ALL_ONES),
}
#: These take a write, and read 0.
WRITE_ONLY = ("command", "call", "operand", "fingerprint", "call_sum")
SIGNED = ("y", "raw_f", "raw_g", "raw_d", "raw_e")
RESULTS = ("iterations", "x", "gcd", *SIGNED)
#: What the self-check adds.
SUMS = ("write_sum", "summary", "x_sum", "gcd_sum", "call_sum")
#: What the debug mode shows of a number.
SHOWN = ("debug_format", "debug_sum", "debug_carry")

#: The flags of CONFIG, above its ``operand_bits``.
VARIABLE_TIME, MONTGOMERY = 1 << 16, 1 << 17
#: CALL has CONFIG's fields, and these flags above them.
BIG_ENDIAN, SCALED, KEEP, BUILT_IN = 1 << 24, 1 << 25, 1 << 26, 1 << 27


class Command(IntFlag):
    """The bits of COMMAND."""

    START = 1
    WIPE = 2
    ACKNOWLEDGE = 4
    RESUME = 8


class StatusBits(IntFlag):
    """The bits of STATUS."""

    BUSY = 1
    DONE = 2
    PAUSED = 4
    INTERRUPT = 8
    CLEARING = 32


class Cause(IntFlag):
    """The bits of ERROR."""

    NO_INVERSE = 1
    BAD_OPERANDS = 2
    NOT_CONVERGED = 4
    UNSUPPORTED = 8
    IGNORED_WRITE = 16
    FAULT = 32


#: The engine's verdict that ERROR stands for.
STATUSES = {
    Cause(0): Status.OK,
    Cause.NO_INVERSE: Status.NO_INVERSE,
    Cause.BAD_OPERANDS: Status.BAD_OPERANDS,
    Cause.NOT_CONVERGED: Status.NOT_CONVERGED,
}


def capabilities(design: Design, *, debug: bool, calls: bool) -> int:
    """What CAPABILITIES must read."""
    facts = facts_of(design.engine)
    modes = facts.modes(design)
    flags = (
        modes.constant_time,
        modes.variable_time,
        not design.inverse_only,
        design.with_scale,
        design.with_step_count,
        design.with_raw_state,
        modes.montgomery,
        debug,
        calls,
        calls and can_keep(design),
        design.built_in_modulus is not None,
        design.self_check,
    )
    return design.width | sum(on << bit for bit, on in enumerate(flags, 16)) | facts.NUMBER << 28


def can_keep(design: Design) -> bool:
    """Whether a call may keep its modulus."""
    return not design.has_ram


def receipt(design: Design, status: Status, cycles: int) -> int:
    """What RECEIPT must read after a sound call."""
    code = {Status.OK: 0, Status.NO_INVERSE: 1, Status.BAD_OPERANDS: 2}[status]
    return code | design.has_ram << 2 | 21 << 3 | cycles << 8


def longest_wait(design: Design) -> int:
    """The most cycles for which a transfer is held up: the erasing of a RAM of four windows."""
    return (4 * -(-design.width // 32) + 4) * design.has_ram


def sizes(design: Design, debug_bits: int, *, calls: bool) -> dict[str, int]:
    """The words in each mapped register. ``debug_bits`` is the loop's widest number, or 0."""
    n = design.width
    bits = {name: 32 for name, offset in OFFSETS.items() if offset <= OFFSETS["interrupt"]}
    bits |= {"a": n, "b": n, "x": n}
    for present, more in (
        (not design.inverse_only, {"y": n + 1, "gcd": n}),
        (design.with_scale, {"scale": n}),
        (calls, dict.fromkeys(("call", "operand", "result", "receipt"), 32)),
        (calls and can_keep(design), {"owner": 32, "fingerprint": 32}),
        (design.self_check, dict.fromkeys(SUMS, 32)),
        (design.with_step_count, {"step_count": 32}),
        (design.with_raw_state, {"raw_f": n + 1, "raw_g": n + 1, "raw_d": n + 2, "raw_e": n + 2}),
        (debug_bits, {"debug_stop": 32, "debug_select": 32, "debug_format": 32}),
        (debug_bits, {"debug_sum": debug_bits, "debug_carry": debug_bits}),
    ):
        if present:
            bits |= more
    return {name: -(-count // 32) for name, count in bits.items()}


def verdict(error: int, besides: int) -> Status:
    """The status in this value of ERROR, which must have the causes ``besides`` too."""
    causes = Cause(error)
    assert causes ^ besides in STATUSES and causes & besides == besides, f"ERROR is {causes!r}"
    return STATUSES[causes ^ besides]
