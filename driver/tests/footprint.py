"""Prints the manual's table of code size and stack use on rv32im."""

import tempfile
from pathlib import Path

from c_tools import run, tool
from rv32 import Machine, link, number

BITS = 256
BUILDS = [["-O2"], ["-Os"], ["-Os", f"-DXGCD_MAX_BITS={BITS}", "-DXGCD_POLY_MAX_DEGREE=761"]]


def calls():
    """Arguments for each function, with both parities of the modulus. Stack use ignores `bits`."""

    def words(value=0):
        return number(value, BITS)

    def integer(value=0):
        return bytearray(4) + words(value)

    x, moduli = 3**160, (5**110, 2 * 5**109)
    pair = [(0, words(), words(x), words(m), BITS, 0) for m in moduli]
    outputs = [integer() for _ in "gxy"]
    return {
        "xgcd_invert": pair,
        "xgcd_invert_var": pair,
        "xgcd_invert_le": pair,
        "xgcd_invert_p25519": [(0, words(), words(x), 0)],
        "xgcd_divide": [(0, words(), words(2), words(x), words(m), BITS, 0) for m in moduli],
        "xgcd_gcd": pair,
        "xgcd_gcdext_var": [(0, *outputs, integer(x), integer(m), BITS, 0) for m in moduli],
        "xgcd_jacobi": [(words(), words(x), words(moduli[0]), BITS)],
        "xgcd_poly_invert": [(0, words(), words(1), 2, number(4591 << 16 | 2, 32), 0)],
    }


def code_bytes(program):
    """Instructions and constants."""
    return int(run(tool("size"), program).stdout.splitlines()[1].split()[3])


def column(flags):
    with tempfile.TemporaryDirectory() as name:
        machine = Machine(Path(name), flags)
        cells, deepest = [], 0
        for function, argument_lists in calls().items():
            stack = 0
            for arguments in argument_lists:
                assert machine.call(function, *arguments) == 0
                stack = max(stack, machine.stack)
            alone = link(machine.library, Path(name, "one.elf"), "--gc-sections", "-e", function)
            cells.append(f"{code_bytes(alone):,} / {stack:,}")
            deepest = max(deepest, stack)
        return [*cells, f"{code_bytes(machine.program):,} / {deepest:,}"]


def main():
    names = [*(f"`{name}`" for name in calls()), "The whole library"]
    print("| Code / stack, in bytes |", *(f"`{' '.join(flags)}` |" for flags in BUILDS))
    print("|---" * (1 + len(BUILDS)) + "|")
    for row in zip(names, *map(column, BUILDS), strict=True):
        print("|", " | ".join(row), "|")


if __name__ == "__main__":
    main()
