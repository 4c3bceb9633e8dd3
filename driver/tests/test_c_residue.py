"""A call with secrets leaves none in a register or on the stack, however it is built and linked."""

import platform
import re
import shutil
import struct
import subprocess
from typing import NamedTuple

import pytest
from c_tools import DRIVER, build_program, emulator, run, shared_library, tool
from secret_cases import (
    CHECKING_PRESETS,
    PRESETS,
    SHOWING_A_WIPE,
    UNREPORTED,
    UNSCRUBBED,
    function_of,
    is_call,
    plant,
)

TESTS = DRIVER / "tests"
SOURCES = sorted(DRIVER.glob("src/**/*.c"))
HARNESS = ["residue.c", "observe.S", "secret_calls.c", "standard_io.c"]
HARNESS += ["echo_device.c", "preset_device.c"]
# As residue.c numbers them.
DEVICES = ["absent", "working", "failing", "calling", "unsealed", "checking", *PRESETS]
OK, NO_DEVICE, TIMEOUT, DEVICE_ERROR, BUS_FAULT = 0, 5, 7, 8, 11

on_x86_64 = pytest.mark.skipif(
    (platform.system(), platform.machine()) != ("Linux", "x86_64"), reason="needs x86-64 Linux"
)


class Finding(NamedTuple):
    """As in residue.c."""

    name: str
    size: int
    variant: int
    device: str
    reason: int
    statuses: int
    registers: int
    stack: int
    verdict: int
    depth: int


def secret_functions():
    headers = [DRIVER / "include" / name for name in ("xgcd.h", "xgcd_poly.h")]
    text = "".join(header.read_text(encoding="utf-8") for header in headers)
    names = re.findall(r"^xgcd_status (xgcd_\w+)\(", text, re.MULTILINE)
    return {name for name in names if not re.search(r"_var$|_vdf_|_probe$|_wipe$", name)}


def expected_reason(case, size, parity, device, *, quick):
    """What the report must say of the device."""
    if device == "absent":
        return NO_DEVICE
    failure = BUS_FAULT if device in ("checking", *CHECKING_PRESETS) else DEVICE_ERROR
    if device in ("failing", "spoilt preset") or "displaced" in case:
        return failure
    if not is_call(case, parity):
        return failure if device in PRESETS else OK
    if device in SHOWING_A_WIPE:
        is_unpacked = re.search("_be|_le", case) and size % 32
        is_elsewhere = "in place" in case or is_unpacked or ("p25519" in case and size != 256)
        is_direct = (quick or "p25519" in case) and not is_elsewhere
        return OK if is_direct else failure
    return TIMEOUT if "stuck" in device else DEVICE_ERROR if "unsealed" in device else OK


def examine(*command, quick=True):
    """The findings of a build of residue.c, which must have taken every call down every path.

    ``quick`` says whether the build has the quick way.
    """
    # The environment is empty, so that no LD_BIND_NOW hides the dynamic linker.
    output = subprocess.run(command, env={}, capture_output=True, check=True).stdout
    findings = [
        Finding(name.rstrip(b"\0").decode(), size, variant, DEVICES[device], *rest)
        for name, size, variant, device, *rest in struct.iter_unpack("<32s9I", output)
    ]
    assert {function_of(each.name) for each in findings} == secret_functions()
    for each in findings:
        if not re.search(UNREPORTED, each.name):
            assert each.reason == expected_reason(*each[:4], quick=quick), each
        if function_of(each.name) in UNSCRUBBED and each.device in PRESETS and each.reason == OK:
            assert each.statuses == 0b111, each
    return findings


def assert_clean(findings, flags):
    assert not [each for each in findings if each.registers or each.stack]
    # Without optimisation, the status that is returned passes through the stack.
    assert "-O0" in flags or not [each for each in findings if each.verdict]


def on_this_machine(folder, compiler, flags, linking, planted=()):
    """The findings with the library linked as ``linking`` says, and every symbol bound lazily.

    The files ``planted`` take the place of the library's own of those names.
    """
    flags = flags.split()
    options = [*flags, "-Wl,-z,lazy"]
    options += ["-fuse-ld=lld"] if compiler == "clang" and "-flto" in flags else []
    sources = {source.name: source for source in (*SOURCES, *planted)}.values()
    if linking == "sources":
        library = sources
    elif linking == "shared":
        shared = [*options, "-shared", "-fPIC"]
        library = [build_program(folder / "libxgcd.so", compiler, sources, shared)]
    else:
        library = [*planted, shared_library(compiler, *flags)]
    inputs = [*(TESTS / name for name in HARNESS), *library]
    return examine(build_program(folder / "residue", compiler, inputs, options))


USUAL = [
    ("gcc", "-O2", "archive"),
    ("gcc", "-O3 -march=native", "shared"),
    ("clang", "-O2 -flto", "sources"),
]
EVERY_LINKING = [
    (compiler, level + lto, linking)
    for compiler in ("gcc", "clang")
    for level in ("-O2", "-O3 -march=native")
    for lto, linking in [("", "archive"), ("", "shared"), ("", "sources"), (" -flto", "sources")]
]
OTHER_FLAGS = [
    (compiler, flags, "sources")
    for compiler in ("gcc", "clang")
    for flags in (
        *("-O0", "-O0 -mavx2", "-O1", "-Og", "-Os", "-O2 -fno-inline -mavx2"),
        *("-O2 -DXGCD_PORTABLE", "-O2 -DXGCD_LIMB_BITS=32"),
        "-O2 -fstack-protector-all -ftrivial-auto-var-init=pattern -fno-omit-frame-pointer",
    )
]


def slow_unless(usual, cases):
    return [pytest.param(*each, marks=() if each in usual else pytest.mark.slow) for each in cases]


@on_x86_64
@pytest.mark.parametrize(
    ("compiler", "flags", "linking"), slow_unless(USUAL, EVERY_LINKING + OTHER_FLAGS)
)
def test_nothing_stays_on_this_machine(tmp_path, compiler, flags, linking):
    findings = on_this_machine(tmp_path, compiler, flags, linking)
    assert_clean(findings, flags)
    if (flags, linking) == ("-O2", "archive"):  # The manual's figures.
        for each in findings:
            jumps = each.name == "xgcd_poly_invert" and each.variant > 3
            assert each.depth < (31 if jumps else 13) * 1024


# A file, some of its text, what to put in its place, and the linking.
PLANTED = {
    "a general register": ("scrub_registers.c", "r8d,r9d,", "", "archive"),
    "the vector registers": ("scrub_registers.c", "#ifdef __SSE__", "#if 0", "archive"),
    "a shallow wipe": ("scrub_stack.c", "- allowance -", "+ 0 * allowance + 0 *", "archive"),
    "the dynamic linker": ("scrub_stack.c", "LINKER_BYTES 4096", "LINKER_BYTES 0", "shared"),
    "the carrier": ("traceless.h", 'ZERO ZERO_OF("0")', 'ZERO ""', "archive"),
    "an array": ("jacobi.c", "operands_clear(own, XGCD_WORDS(bits));", "", "archive"),
}


@on_x86_64
@pytest.mark.parametrize("fault", slow_unless([("a shallow wipe",)], [(f,) for f in PLANTED]))
def test_a_planted_fault_is_caught(tmp_path, fault):
    name, text, replacement, linking = PLANTED[fault]
    planted = plant(tmp_path, name, text, replacement)
    findings = on_this_machine(tmp_path, "gcc", "-O2", linking, planted)
    in_registers = name in ("scrub_registers.c", "traceless.h")
    assert any(each.registers if in_registers else each.stack for each in findings)


# Some text of traceless.h, what to put in its place, what then differs, and in which functions.
IN_PLACE = UNSCRUBBED - {"xgcd_invert_le"}
TRACES = {
    "a copy of a word": (
        "(moves ZERO",
        '(moves "movd %k0, %%xmm7\\n" ZERO',
        "registers",
        UNSCRUBBED,
    ),
    "a copy of a sum": (
        'ZERO ZERO_OF("1")',
        '"movd %k1, %%xmm6\\n pxor %%xmm6, %%xmm7\\n" ZERO ZERO_OF("1")',
        "registers",
        UNSCRUBBED,
    ),
    "the scratch": ("from[0] = 0, ", "", "stack", IN_PLACE),
    "the end of the scratch": ("*from = 0;", "", "stack", IN_PLACE),
    "the status in memory": ("*(volatile uint32_t *)status = 0;", "", "verdict", UNSCRUBBED),
    "the status of a call that fails": (
        "(*(volatile uint32_t *)(status) = 0)",
        "((void)0)",
        "stack",
        UNSCRUBBED - {"xgcd_divide"},
    ),
    "the modulus's lowest byte": (
        '"movzbl (%1), %k0\\n',
        '"movzbl (%1), %k0\\n movd %k0, %%xmm7\\n',
        "registers",
        UNSCRUBBED,
    ),
}


@on_x86_64
@pytest.mark.parametrize("fault", slow_unless([("a copy of a word",)], [(f,) for f in TRACES]))
def test_a_trace_of_the_quick_way_is_caught(tmp_path, fault):
    """A scrub would hide it, so this also shows that these functions do go that way."""
    text, replacement, field, functions = TRACES[fault]
    planted = plant(tmp_path, "traceless.h", text, replacement)
    findings = on_this_machine(tmp_path, "gcc", "-O2", "archive", planted)
    leaks = [each for each in findings if getattr(each, field)]
    assert {function_of(each.name) for each in leaks} == functions
    assert {each.device for each in leaks} <= set(PRESETS)


@on_x86_64
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("flags", ["-ffreestanding -march=skylake-avx512", "-fhosted"])
def test_the_code_names_every_register_of_avx_512(tmp_path, compiler, flags):
    """QEMU has no AVX-512, so this is all that a processor without it can check."""
    source, built = DRIVER / "src" / "scrub_registers.c", tmp_path / "scrub.o"
    run(tool(compiler), "-O2", *flags.split(), f"-I{DRIVER}/include", "-c", source, "-o", built)
    listing = run(tool("objdump"), "-d", built).stdout
    written = set(re.findall(r"(?:vmovd|kmovw) +%\w+,%(\w+)", listing))
    assert written == {f"xmm{n}" for n in range(16, 32)} | {f"k{n}" for n in range(8)}
    assert "vzeroall" in listing


# The emulator, and clang's flags. Bare metal gets no allowance for a dynamic linker to hide behind.
TARGETS = {
    "aarch64": ("aarch64", "--target=aarch64-none-elf"),
    "aarch64-sve": ("aarch64", "--target=aarch64-none-elf -march=armv9-a"),
    "armv7-neon": ("arm", "--target=armv7a-none-eabihf -mfpu=neon"),
    "armv7-vfp": ("arm", "--target=armv7a-none-eabihf -mfpu=vfpv3 -mthumb"),
    "armv7-d16": ("arm", "--target=armv7a-none-eabihf -mfpu=vfpv3-d16"),
    "armv7-soft": ("arm", "--target=armv7a-none-eabi -mfloat-abi=soft -mthumb"),
    "rv32imc": ("riscv32", "--target=riscv32-unknown-elf -march=rv32imc"),
    "rv64gcv": ("riscv64", "--target=riscv64-unknown-elf -march=rv64gcv"),
}
EMULATOR_OPTIONS = {
    "aarch64": ["-cpu", "max,sve256=on"],
    "riscv64": ["-cpu", "rv64,v=true,vlen=256"],
}
# The echo's callbacks are so small that they can do with a mapped port's allowance, which tests it.
BARE = ["-ffreestanding", "-nostdlib", "-static", "-DXGCD_CALLBACK_BYTES=0"]
# It has the fewest registers. The runtime is for another ABI, but only its integer code is used.
THUMB_1 = "-mthumb -march=armv6 -mfloat-abi=soft -Wl,--no-warn-mismatch"
LEVELS = ("-O0", "-O2", "-O3", "-Os")


def emulated(folder, processor, compiler, flags, libraries=(), *, quick=True):
    qemu = emulator(processor)
    inputs = [*(TESTS / name for name in HARNESS), *SOURCES, *libraries]
    program = build_program(folder / "residue", compiler, inputs, flags)
    return examine(qemu, *EMULATOR_OPTIONS.get(processor, []), program, quick=quick)


@pytest.mark.parametrize(
    ("target", "level"),
    slow_unless([("aarch64", "-O2")], [(target, level) for target in TARGETS for level in LEVELS]),
)
def test_nothing_stays_on_bare_metal(tmp_path, target, level):
    processor, flags = TARGETS[target]
    flags = [*flags.split(), level, *BARE, "-fuse-ld=lld"]
    assert_clean(emulated(tmp_path, processor, "clang", flags), level)


@pytest.mark.slow
def test_firmware_from_a_compiler_for_linux_spends_no_stack_on_a_dynamic_linker(tmp_path):
    flags = ["--target=aarch64-linux-gnu", "-O2", *BARE, "-fuse-ld=lld"]
    findings = emulated(tmp_path, "aarch64", "clang", flags)
    assert_clean(findings, "-O2")
    assert max(each.depth for each in findings if each.name == "xgcd_invert_p25519") < 4096


@pytest.mark.slow
@pytest.mark.parametrize("disguise", ["-U__LP64__", "-U__GNUC__"])
def test_without_assembly_the_stack_keeps_a_few_words_at_most(tmp_path, disguise):
    """The flag hides the processor or the compiler from scrub.h."""
    flags = [*TARGETS["aarch64"][1].split(), "-O2", *BARE, "-fuse-ld=lld", disguise]
    findings = emulated(tmp_path, "aarch64", "clang", flags, quick=False)
    assert any(each.registers for each in findings)
    assert max(each.stack for each in findings) <= 4


@pytest.mark.slow
@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(
    ("processor", "compiler", "flags"),
    [
        ("aarch64", "aarch64-linux-gnu-gcc", ""),
        ("arm", "arm-linux-gnueabihf-gcc", ""),
        ("arm", "arm-linux-gnueabihf-gcc", "-mfpu=vfpv3 -marm"),
        ("arm", "arm-linux-gnueabihf-gcc", THUMB_1),
        ("riscv32", "riscv64-unknown-elf-gcc", "-march=rv32imac -mabi=ilp32"),
        ("riscv64", "riscv64-linux-gnu-gcc", ""),
    ],
)
def test_nothing_stays_with_a_cross_gcc(tmp_path, processor, compiler, flags, level):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    flags = [*flags.split(), level, *BARE, "-Wl,--no-relax"]
    runtime = ["-lgcc", "-Wl,--defsym=raise=0"]  # Its division calls that for a divisor of 0.
    assert_clean(emulated(tmp_path, processor, compiler, flags, runtime), level)
