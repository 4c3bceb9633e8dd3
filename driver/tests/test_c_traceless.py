"""Each processor's assembly in traceless.h moves the right words, as traceless_moves.c checks."""

import platform
import shutil

import pytest
from c_tools import DRIVER, build_program, emulator, run
from secret_cases import plant

TESTS = DRIVER / "tests"
BARE = ["-ffreestanding", "-nostdlib", "-static"]
# The emulator, or None for this machine, and the compiler with its flags.
BUILDS = {
    "host-gcc": (None, "gcc"),
    "host-clang": (None, "clang"),
    "aarch64": ("aarch64", "clang --target=aarch64-none-elf -fuse-ld=lld"),
    "arm": ("arm", "clang --target=armv7a-none-eabi -marm -fuse-ld=lld"),
    "thumb2": ("arm", "clang --target=armv7a-none-eabi -mthumb -fuse-ld=lld"),
    "thumb1": ("arm", "clang --target=armv6-none-eabi -mthumb -fuse-ld=lld"),
    "rv32": ("riscv32", "clang --target=riscv32-unknown-elf -march=rv32imc -fuse-ld=lld"),
    "rv64": ("riscv64", "clang --target=riscv64-unknown-elf -march=rv64gc -fuse-ld=lld"),
    "aarch64-gcc": ("aarch64", "aarch64-linux-gnu-gcc"),
    "thumb2-gcc": ("arm", "arm-linux-gnueabihf-gcc -mthumb"),
    "thumb1-gcc": ("arm", "arm-linux-gnueabihf-gcc -mthumb -march=armv6 -mfloat-abi=soft"),
    "rv32-gcc": ("riscv32", "riscv64-unknown-elf-gcc -march=rv32imc -mabi=ilp32 -Wl,--no-relax"),
}
# The bits of the program's exit status.
SEND, RECEIVE, TAKE, PARITY, SPLIT, SUM = 1, 2, 4, 8, 16, 32


def failures(folder, build, level, tests=TESTS):
    processor, command = BUILDS[build]
    compiler, *flags = command.split()
    if "-" in compiler and not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    if not processor and platform.system() != "Linux":
        pytest.skip("needs Linux")
    runner = [emulator(processor)] if processor else []
    flags += [level, f"-I{TESTS}", *(BARE if processor else [])]
    sources = [tests / "traceless_moves.c", TESTS / "standard_io.c"]
    program = build_program(folder / "moves", compiler, sources, flags)
    return run(*runner, program, check=False, timeout=60).returncode


@pytest.mark.parametrize("build", BUILDS)
def test_the_right_words_move(tmp_path, build):
    for level in ("-O0", "-O2", "-Os"):
        assert failures(tmp_path, build, level) == 0, level


# The build, some text of traceless.h, what to put in its place, and what then fails.
PLANTED = {
    "order": ("host-gcc", 'move("20") move("24")', 'move("24") move("20")', SEND | RECEIVE | SUM),
    "offset": ("aarch64", 'move("8")', 'move("4")', SEND | RECEIVE | TAKE | SUM),
    "half a word": (
        "aarch64",
        '"ldr %w" n',
        '"ldrh %w" n',
        SEND | RECEIVE | TAKE | SPLIT | SUM,
    ),
    "parity": ("aarch64", "and %w0, %w0, #1", "and %w0, %w0, #3", PARITY),
    "sum": ("aarch64", "add %w1", "eor %w1", SUM),
    "shift": ("aarch64", "lsr %w1", "asr %w1", SPLIT),
}


@pytest.mark.parametrize(("build", "text", "replacement", "failing"), PLANTED.values(), ids=PLANTED)
def test_a_planted_fault_is_caught(tmp_path, build, text, replacement, failing):
    plant(tmp_path, "traceless.h", text, replacement)
    (tmp_path / "tests").mkdir()
    shutil.copy(TESTS / "traceless_moves.c", tmp_path / "tests")
    assert failures(tmp_path, build, "-O2", tmp_path / "tests") == failing
