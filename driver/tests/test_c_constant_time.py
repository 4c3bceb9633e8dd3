"""No secret steers a branch or an address in the C library, as Valgrind's memcheck sees it."""

import re
from typing import NamedTuple

import pytest
from c_tools import DRIVER, build_program, need_header, run, shared_archives, tool
from secret_cases import (
    PRESETS,
    QUICK,
    SHOWING_A_WIPE,
    UNREPORTED,
    UNSCRUBBED,
    function_of,
    is_call,
    plant,
)

from xgcd.tb.lib.marks import slow

TESTS = DRIVER / "tests"
# Within a 64-bit limb, just past one, with and without spare bits in the top word, whole words in
# each size of block that traceless.h has, and many words.
WIDTHS = [41, 65, 255, 256, 416, 521]
# As memcheck.c numbers them.
MOCKS = ["absent", "inverter", "bezout", "stuck", "scaling", "calling", "keeping", "unsealed"]
DEVICES = [*MOCKS, "checking", *PRESETS]
DEVICE_FUNCTIONS = {"xgcd_probe", "xgcd_wipe", "xgcd_acknowledge"}
# The names of the functions whose numbers must be public.
PUBLIC = r"_var$|^xgcd_vdf_"


class Tally(NamedTuple):
    """A line of memcheck.c's."""

    case: str
    device: str
    parity: int
    errors: int
    declassified: int
    served: int


@pytest.fixture(scope="module")
def memcheck(tmp_path_factory):
    """Builds a library, and gives its tallies and Valgrind's log."""
    valgrind = tool("valgrind")
    need_header("gcc", "valgrind/memcheck.h")
    folder = tmp_path_factory.mktemp("memcheck")
    objects = [
        build_program(folder / f"{name}.o", "gcc", [TESTS / f"{name}.c"], ["-c", "-O1"])
        for name in ("memcheck", "secret_calls", "mock_device", "preset_device")
    ]

    def check(compiler, limb, *flags, widths=WIDTHS, replacements=()):
        inputs = [*objects, *replacements, *shared_archives(compiler, limb, *flags)]
        # Valgrind starts a dynamic program only where the loader has its debugging symbols.
        program = build_program(folder / "memcheck", "gcc", inputs, ["-static"])
        done = run(valgrind, "--quiet", "--error-limit=no", program, *widths)
        rows = (line.split(",") for line in done.stdout.splitlines())
        tallies = [Tally(case, DEVICES[int(at)], *map(int, rest)) for case, at, *rest in rows]
        stacks = re.split(r"^==\d+== $", done.stderr, flags=re.MULTILINE)
        return tallies, "".join(stack for stack in stacks if "xgcd_" in stack)

    return check


def declared():
    """The header's functions that take secrets."""
    header = (DRIVER / "include" / "xgcd.h").read_text(encoding="utf-8")
    names = set(re.findall(r"^\w+ (xgcd_\w+)\(", header, re.MULTILINE))
    return {name for name in names - DEVICE_FUNCTIONS if not re.search(PUBLIC, name)}


def can_serve(case, device, parity):
    if re.search(f"{UNREPORTED}|displaced", case):
        return False
    if is_call(case, parity) and device in PRESETS:
        return device in PRESETS[:3] or (device in SHOWING_A_WIPE and "in place" not in case)
    if device in ("inverter", "calling"):
        return "gcd" not in case.removeprefix("xgcd")
    if device == "unsealed":
        return not is_call(case, parity)
    return device in ("bezout", "scaling", "keeping", "checking")


def assert_clean(tallies, log):
    assert not [each for each in tallies if each.errors], log
    assert {function_of(each.case) for each in tallies} == declared()
    assert not [each for each in tallies if bool(each.served) != can_serve(*each[:3])]
    # All that the library reveals to itself is whether its job is still the device's, and whether
    # the sums of a self-check agree.
    revealing = [each for each in tallies if each.declassified and each.device != "checking"]
    assert {function_of(each.case) for each in revealing} == {"xgcd_collect"}


@pytest.mark.parametrize("limb", [32, 64])
@pytest.mark.parametrize("level", [slow("-O1"), "-O2", slow("-O3"), "-Os"])
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_nothing_depends_on_a_secret(memcheck, compiler, level, limb):
    assert_clean(*memcheck(compiler, limb, level))


def test_nor_in_a_debug_build(memcheck):
    assert_clean(*memcheck("gcc", 64, "-O0", widths=[256]))


@pytest.mark.slow
def test_nor_in_the_portable_build(memcheck):
    assert_clean(*memcheck("clang", 64, "-O2", "-DXGCD_PORTABLE"))


@pytest.mark.slow
@pytest.mark.parametrize("limb", [32, 64])
@pytest.mark.parametrize("level", ["-O0", "-O2", "-O3"])
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_nor_at_the_largest_widths(memcheck, compiler, level, limb):
    assert_clean(*memcheck(compiler, limb, level, widths=[256, 2047, 4096]))


# The file, a line of it, a leak to put before that line, and the functions that then leak.
INVERSES = QUICK - {"xgcd_invert_p25519"}
PLANTED = {
    "parity of x": (
        "inverse.c",
        "own->m[0] |= 1u;",
        "if (own->m[0] & 1u) words_clear(&p->job.cycles, 1);",
        {*INVERSES, "xgcd_invert_start", "xgcd_divide_start"},
    ),
    "address": (
        "gcd.c",
        "m[0] |= 1u;",
        "(void)((volatile uint32_t *)x)[twos & 1u];",
        {"xgcd_gcd", "xgcd_gcd_start"},
    ),
    "verdict of the device": (
        "invert_p25519.c",
        "words_keep_if(job.coprime, out, P_WORDS);",
        "if (job.cycles && job.coprime) words_clear(&job.cycles, 1);",  # Software takes 0 cycles.
        {"xgcd_invert_p25519"},
    ),
    "verdict of a call": (
        "call.c",
        "if (is_sound(device, receipt))",
        "if (receipt & 1u) (void)port_read(port, XGCD_REG_ID);",
        QUICK,
    ),
    "verdict of a quick call": (
        "quick.h",
        "if (USUALLY(report))",
        "if (*verdict) (void)port_read(&port, XGCD_REG_ID);",
        QUICK,
    ),
    "fingerprint": (
        "prepared.c",
        "modulus->bits = bits;",
        "if (modulus->fingerprint & 1u) words_clear(modulus->scale + n, 1);",
        {"xgcd_prepare", "xgcd_prepare_montgomery"},
    ),
    "sums of the self-check": (
        "self_check.c",
        "return xgcd_declassify(",
        "if (wrong & 1u) (void)port_read(port, XGCD_REG_ID);",
        {*UNSCRUBBED, "xgcd_gcd", "xgcd_collect"},
    ),
    "operands that are read back": (
        "job.c",
        "const int is_displaced =",
        "if (other & 1u) (void)port_read(port, XGCD_REG_ID);",
        {"xgcd_collect"},
    ),
}


@pytest.mark.parametrize(("name", "line", "leak", "leaky"), PLANTED.values(), ids=PLANTED)
def test_a_planted_leak_is_caught(memcheck, tmp_path, name, line, leak, leaky):
    planted = [
        build_program(source.with_suffix(".o"), "gcc", [source], ["-c", "-O2"])
        for source in plant(tmp_path, name, line, f"{leak}\n{line}")
    ]
    # The linker then has no need of the archive's own copies.
    tallies, _ = memcheck("gcc", 64, "-O2", widths=[65, 256], replacements=planted)
    assert {function_of(each.case) for each in tallies if each.errors} == leaky
