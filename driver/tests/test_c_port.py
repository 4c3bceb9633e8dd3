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


def test_only_the_port_reaches_the_registers():
    """Elsewhere `base` is tested or copied, but never indexed, added to or followed."""
    followed = re.compile(r"(?:\.|->)base\s*[\[+]|\*\s*[\w.>-]+base\b")
    files = (DRIVER / "src").rglob("*.[ch]")
    users = [file.name for file in files if followed.search(file.read_text(encoding="utf-8"))]
    assert sorted(users) == ["port.c", "port.h"]
