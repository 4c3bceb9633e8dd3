"""On Arm, a register is reached only by loads and stores that a hypervisor can emulate.

Such an access traps, and the processor describes it only if it moves one general register and does
not write its address back.
"""

import re
import shutil

import pytest
from c_tools import DRIVER, STRICT, run, tool

COMPILERS = [
    "clang --target=aarch64-none-elf",
    "clang --target=armv7a-none-eabihf -mfpu=neon -marm",
    "clang --target=armv7a-none-eabihf -mfpu=neon -mthumb",
    "clang --target=armv6m-none-eabi",
    "aarch64-linux-gnu-gcc",
    "arm-linux-gnueabihf-gcc -marm",
    "arm-linux-gnueabihf-gcc -mthumb",
]
LEVELS = ["-O0", "-O1", "-O2", "-O3", "-Os", "-Oz"]

ACCESS = re.compile(r"^\s+v?(?:ld|st)\w*(?:\.\w+)?\s.*", re.MULTILINE)
ON_THE_STACK = re.compile(r"\b(?:sp|fp|x29)\b")
# One general register, and an address with no "!" and nothing after it, or a constant's label.
PLAIN = re.compile(
    r"\s+(?:ld|st)u?r(?:\w\w)?(?:\.w)?\s+(?:[wxr]\d+|[wx]zr|ip|lr), (?:\[[^]]*\]|\.L\S+)"
)


@pytest.mark.parametrize("command", COMPILERS)
def test_every_access_is_plain(command):
    name, *flags = command.split()
    compiler = tool(name) if name == "clang" else shutil.which(name)
    if not compiler:
        pytest.skip(f"{name} is not installed")
    flags += [*STRICT, "-ffreestanding", f"-I{DRIVER / 'include'}", "-S", "-o-"]
    for level in LEVELS:
        listing = run(compiler, *flags, level, DRIVER / "tests" / "port_accesses.c").stdout
        accesses = ACCESS.findall(re.sub(r"\s*(?://|@).*", "", listing))
        accesses = [line for line in accesses if not ON_THE_STACK.search(line)]
        assert accesses
        assert [line for line in accesses if not PLAIN.fullmatch(line)] == [], level


def files_with(pattern):
    files = [*(DRIVER / "src").rglob("*.[ch]"), *(DRIVER / "rom").glob("*.c")]
    code = {file: re.sub(r"(?s)/\*.*?\*/", "", file.read_text("utf-8")) for file in files}
    return {file.name for file, text in code.items() if re.search(pattern, text)}


def test_only_the_port_and_the_quick_way_reach_the_registers():
    """Elsewhere `base` is only tested or copied, and what quick.h makes of it is only passed on."""
    reaching = {"port.c", "port.h", "quick.c", "quick.h"}
    assert files_with(r"(?:\.|->)base\b(?! (?:\|\||&&|\?|= ))(?<!from->base)") == reaching
    assert files_with(r"\bmapped_word\(") == reaching


def test_no_register_is_reached_in_plain_c():
    """Only `mapped_word` adds to their address, and nothing indexes or follows what it gives."""
    pointer = r"(?:[\w.>-]*\bbase\b|[\w.>-]*\bregisters\b|mapped_word\([^()]*\))"
    assert files_with(rf"{pointer}\s*\+") == {"port.h"}
    assert not files_with(rf"{pointer}\s*\[|(?<!_t )\*\(?{pointer}")
