"""The recipes of the manual's page on fast calls, on a Verilated peripheral."""

import re
import shlex
from ctypes import CFUNCTYPE

import pytest
from c_tools import DRIVER, STRICT, make, run, tool
from device_bench import Bench, MappedBench
from device_library import Path, Report, Status
from footprint import code_bytes
from rv32 import link, number
from test_device_calls import SlowInterrupted
from test_device_results import pairs

from xgcd.model import MODULI

PAGE = (DRIVER.parent / "docs/firmware/fast-calls.md").read_text(encoding="utf-8")
P, X = MODULI["p25519"], 3**160


@pytest.fixture(scope="module")
def recipes(link_library, tmp_path_factory):
    source = tmp_path_factory.mktemp("recipes") / "recipes.c"
    source.write_text("".join(re.findall(r"(?ms)^```c\n(.*?)^```", PAGE)), encoding="utf-8")
    return link_library(*STRICT, source)


@pytest.fixture
def bench(recipes, small_cores):
    return Bench(recipes, small_cores, "curve")


def cook(bench, name, *arguments):
    """Calls a recipe's function, which must succeed."""
    assert bench.enter(bench.library.invoke_symbol, name, *arguments) is Status.OK


def value(words):
    return int.from_bytes(words, "little")


def test_a_prepared_modulus(bench):
    out, report = number(0, 255), Report()
    cook(bench, "field_setup", bench.device)
    cook(bench, "field_invert", out, number(X, 255), report)
    assert (value(out), report.path) == (pow(X, -1, P), Path.HARDWARE)
    assert len(bench.values("operand")) == 8


@pytest.mark.parametrize("m", [P, P + 1])
def test_a_quotient(bench, m):
    out, report = number(0, 255), Report()
    cook(bench, "slope", bench.device, out, *(number(n, 255) for n in (5**100, 11**70, m)), report)
    assert (value(out), report.path) == (5**100 * pow(11**70, -1, m) % m, Path.HARDWARE)


def test_montgomery_form(bench):
    plain = [2, X, P - 1]
    numbers = bytearray().join(number(a * 2**256 % P, 255) for a in plain)
    cook(bench, "invert_all", bench.device, numbers, len(plain), number(P, 255))
    assert numbers == b"".join(number(pow(a, -1, P) * 2**256 % P, 255) for a in plain)
    assert len(bench.values("operand")) == 8 * (2 + len(plain))
    assert bench.is_wiped()


def test_working_meanwhile(bench):
    out, report, turns = number(0, 255), Report(), []
    work = CFUNCTYPE(None)(lambda: turns.append(bench.master.idle(100)))
    numbers = number(X, 255), number(P, 255)
    cook(bench, "invert_meanwhile", bench.device, out, *numbers, 255, work, report)
    assert (value(out), report.path) == (pow(X, -1, P), Path.HARDWARE)
    assert len(turns) == -(-report.cycles // 102)


@pytest.mark.usefixtures("pinned_clang")
@pytest.mark.parametrize(
    ("flag", "words", "limit"), [("", "takes", 1500), ("-DXGCD_SELF_CHECK=1", "makes it", 2000)]
)
def test_a_boot_rom_takes_what_the_manual_says(tmp_path, flag, words, limit):
    (command,) = re.findall(r"(?m)^make -C driver (FALLBACK=no .*)", PAGE)
    settings = dict(word.split("=", 1) for word in shlex.split(command))
    make(BUILD=tmp_path, AR=tool("ar"), CPPFLAGS=flag, **settings | {"CC": tool(settings["CC"])})
    archive = tmp_path / "libxgcd.a"
    size = code_bytes(link(archive, tmp_path / "rom.elf", "-e", "0", "--whole-archive"))
    unlinked = int(run(tool("size"), "-t", archive).stdout.splitlines()[-1].split()[3])
    assert size <= unlinked < limit
    assert f"{words} {size:,} bytes" in PAGE


def test_a_misspelt_switch_is_refused(tmp_path):
    assert "FALLBACK must be yes or no" in make(BUILD=tmp_path, FALLBACK="0", check=False).stderr


@pytest.mark.parametrize("core", ["full", "limb"])
@pytest.mark.parametrize("layout", ["apart", "on a"])
def test_a_boot_rom_inverts_and_shows_nothing(rom, small_cores, core, layout):
    bench, seen = MappedBench(rom, small_cores, core), set()
    bench.pace = 20
    for x, m in [*pairs("invert", 70, count=3), (2**70, 7)]:
        assert bench.call("invert", x, m | 1, 70, layout=layout).reason is Status.OK
        seen.add((tuple(rom.machine.trace), rom.machine.remains))
    assert len(seen) == 1


@pytest.mark.parametrize(
    ("core", "m", "bits", "options", "reason"),
    [
        ("full", 10, 70, {}, Status.UNSUPPORTED),
        ("full", 11, 70, {"calls": False}, Status.UNSUPPORTED),
        ("variable", 11, 20, {}, Status.UNSUPPORTED),
        ("full", 11, 71, {}, Status.TOO_WIDE),
        ("full", 11, 70, {"max_polls": 1}, Status.TIMEOUT),
        ("full", 11, 70, {}, Status.DEVICE_ERROR),
        ("full", 11, 70, {}, Status.NO_DEVICE),
    ],
)
def test_a_boot_rom_says_why_it_has_no_answer(rom, small_cores, core, m, bits, options, reason):
    bench = MappedBench(rom, small_cores, core, **options)
    if reason is Status.DEVICE_ERROR:  # After the result's first word.
        bench.bus = SlowInterrupted(bench.master, 11, bench.master.reset)
    device = None if reason is Status.NO_DEVICE else bench.device
    outcome = bench.enter(rom.call, "invert", device, 3, m, bits)
    assert outcome == (reason, 0, Path.NONE, reason, 0)
    assert bench.is_wiped()
