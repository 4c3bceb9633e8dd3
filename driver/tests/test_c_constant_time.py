"""No secret steers a branch or an address in the C library, as Valgrind's memcheck sees it."""

import re

import pytest
from c_tools import DRIVER, build_program, need_header, run, shared_archives, tool

TESTS = DRIVER / "tests"
# Within a 64-bit limb, just past one, with and without spare bits in the top word, and many words.
WIDTHS = [41, 65, 255, 256, 521]
DEVICE_FUNCTIONS = {"xgcd_probe", "xgcd_wipe", "xgcd_acknowledge"}
# The names of the functions whose numbers must be public.
PUBLIC = r"_var$|^xgcd_vdf_"


@pytest.fixture(scope="module")
def memcheck(tmp_path_factory):
    """Builds a library, and gives the errors and device jobs by function, and Valgrind's log."""
    valgrind = tool("valgrind")
    need_header("gcc", "valgrind/memcheck.h")
    folder = tmp_path_factory.mktemp("memcheck")
    objects = [
        build_program(folder / f"{name}.o", "gcc", [TESTS / f"{name}.c"], ["-c", "-O1"])
        for name in ("memcheck", "secret_calls", "mock_device")
    ]

    def check(compiler, limb, *flags, widths=WIDTHS, replacements=()):
        inputs = [*objects, *replacements, *shared_archives(compiler, limb, *flags)]
        # Valgrind starts a dynamic program only where the loader has its debugging symbols.
        program = build_program(folder / "memcheck", "gcc", inputs, ["-static"])
        done = run(valgrind, "--quiet", "--error-limit=no", program, *widths)
        rows = [line.split() for line in done.stdout.splitlines()]
        errors = {name: int(count) for name, count, _ in rows}
        served = {name for name, _, count in rows if int(count)}
        stacks = re.split(r"^==\d+== $", done.stderr, flags=re.MULTILINE)
        return errors, served, "".join(stack for stack in stacks if "xgcd_" in stack)

    return check


def declared(parameters=""):
    """The header's functions that take secrets, and whose parameters begin as given."""
    header = (DRIVER / "include" / "xgcd.h").read_text(encoding="utf-8")
    names = set(re.findall(rf"^\w+ (xgcd_\w+)\({parameters}", header, re.MULTILINE))
    return {name for name in names - DEVICE_FUNCTIONS if not re.search(PUBLIC, name)}


def assert_clean(errors, served, log):
    assert errors == dict.fromkeys(declared(), 0), log
    assert served == declared("const xgcd_device")


@pytest.mark.parametrize("limb", [32, 64])
@pytest.mark.parametrize("level", ["-O1", "-O2", "-O3", "-Os"])
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_nothing_depends_on_a_secret(memcheck, compiler, level, limb):
    assert_clean(*memcheck(compiler, limb, level))


@pytest.mark.slow
def test_nor_in_the_portable_build(memcheck):
    assert_clean(*memcheck("clang", 64, "-O2", "-DXGCD_PORTABLE"))


@pytest.mark.slow
@pytest.mark.parametrize("limb", [32, 64])
@pytest.mark.parametrize("level", ["-O0", "-O2", "-O3"])
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_nor_at_the_largest_widths(memcheck, compiler, level, limb):
    assert_clean(*memcheck(compiler, limb, level, widths=[2047, 4096]))


# The file, a line of it, a leak to put before that line, and the functions that then leak.
INVERSES = {"xgcd_invert", "xgcd_invert_be", "xgcd_invert_le"}
PLANTED = {
    "parity of x": (
        "invert.c",
        "own->x[0] |= 1u;",
        "if (own->x[0] & 1u) words_clear(&job.cycles, 1);",
        INVERSES,
    ),
    "address": (
        "gcd.c",
        "m[0] |= 1u;",
        "words_clear(g + (twos & 1u), 1);",
        {"xgcd_gcd"},
    ),
    "verdict of the device": (
        "invert_p25519.c",
        "const uint32_t found = job.coprime;",
        "if (job.cycles && job.coprime) words_clear(&job.cycles, 1);",  # Software takes 0 cycles.
        {"xgcd_invert_p25519"},
    ),
}


@pytest.mark.parametrize(("name", "line", "leak", "leaky"), PLANTED.values(), ids=PLANTED)
def test_a_planted_leak_is_caught(memcheck, tmp_path, name, line, leak, leaky):
    source = (DRIVER / "src/integer" / name).read_text(encoding="utf-8")
    assert source.count(line) == 1
    (tmp_path / name).write_text(source.replace(line, f"{leak}\n{line}"), encoding="utf-8")
    flags = ["-c", "-O2", f"-I{DRIVER / 'src/integer'}"]
    planted = build_program(tmp_path / "planted.o", "gcc", [tmp_path / name], flags)
    # The linker then has no need of the archive's own copy.
    errors, _, _ = memcheck("gcc", 64, "-O2", widths=[65], replacements=[planted])
    assert {function for function, count in errors.items() if count} == leaky
