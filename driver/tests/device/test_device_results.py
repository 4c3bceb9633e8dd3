"""Sound devices: every function, on each kind of core. ``Bench.call`` checks the answers."""

import itertools
import random
from dataclasses import replace

import pytest
from device_bench import START, Bench
from device_cores import SMALL_CORES, Cores
from device_library import Status, words

from xgcd.model import MODULI, PRESETS, Design

PRIME = MODULI["p25519"]
FUNCTIONS = ["invert", "invert_var", "invert_be", "invert_le", "gcd", "gcdext_var"]
WAYS = pytest.mark.parametrize("interrupt", [False, True], ids=["polling", "interrupt"])
PROTOCOLS = pytest.mark.parametrize("calls", [True, False], ids=["calls", "windows"])


def expected_reason(design, name, bits):
    if bits > design.width:
        return Status.TOO_WIDE
    lacks_time = not name.endswith("_var") and not design.has_bound
    lacks_gcd = name.startswith("gcd") and design.inverse_only
    return Status.UNSUPPORTED if lacks_time or lacks_gcd else Status.OK


def pairs(name, bits, count):
    """Edge cases, then ``count`` random pairs of each parity, and with a common factor."""
    rng, ones = random.Random(f"{name} {bits}"), 2**bits - 1
    found = [(0, 0), (0, 1), (1, 0), (1, 1), (0, ones), (ones, 1), (ones, ones)]
    found += [(ones - 1, ones), (ones, ones - 1), (2 ** (bits - 1), ones), (ones, 2 ** (bits - 1))]
    for _ in range(count):
        for low_a, low_b in itertools.product((0, 1), repeat=2):
            found.append((rng.getrandbits(bits) & ~1 | low_a, rng.getrandbits(bits) & ~1 | low_b))
        factor = rng.getrandbits(bits // 2) + 1
        found.append(tuple(factor * rng.randint(0, ones // factor) for _ in "ab"))
    if name == "gcdext_var":
        return [(rng.choice((a, -a)), rng.choice((b, -b))) for a, b in found]
    return found


def check_function(bench, name, bits, count):
    for a, b in pairs(name, bits, count):
        assert bench.call(name, a, b, bits).reason is expected_reason(bench.design, name, bits)


@pytest.mark.parametrize("name", FUNCTIONS)
@pytest.mark.parametrize("core", SMALL_CORES)
@WAYS
@PROTOCOLS
def test_each_function_on_each_core(connect, core, name, interrupt, calls):
    bench = connect(core, interrupt=interrupt, calls=calls)
    # At its full width, which test_p25519 covers, sict takes 10,000 cycles.
    check_function(bench, name, 40 if core == "sict" else bench.design.width, count=2)


@pytest.mark.parametrize("core", SMALL_CORES)
def test_narrow_jobs(connect, core):
    bench = connect(core, interrupt=True)
    for bits in (1, 2, 7, 31, 32, 33, 64, 65):
        for name in ("invert", "gcdext_var"):
            check_function(bench, name, bits, count=1)


def test_p25519(connect):
    for interrupt, numbers in ((False, [3**160]), (True, [0, 1, PRIME, PRIME + 1, 2**256 - 1])):
        bench = connect("sict", interrupt=interrupt)
        for x in numbers:
            assert bench.call("invert_p25519", x, PRIME, 255).reason is Status.OK


@pytest.mark.parametrize("core", ["inverter", "scaled", "limb"])
@PROTOCOLS
def test_a_quotient(connect, core, calls):
    """It is one job on a core with a scale, and on any other the device still finds the inverse."""
    bench = connect(core, calls=calls)
    bits, rng = bench.design.width, random.Random(core)
    for y, m in pairs("divide", bits, count=2):
        for x in {rng.randint(0, m), m, min(m + 1, 2**bits - 1)}:
            assert bench.call("divide", y, m, dividend=x).reason is Status.OK
            is_scaled = bool(
                bench.values("scale") or len(bench.values("operand")) == 3 * words(bits)
            )
            assert is_scaled == (bench.design.with_scale and m % 2 == 1)


def test_a_job_touches_only_the_words_it_needs(connect):
    bench = connect("full")
    wide = bench.call("gcd", 21, 35, 70).cycles
    narrow = bench.call("gcd", 21, 35, 33).cycles
    assert narrow < wide
    assert [len(bench.values(name)) for name in ("a", "b", "gcd", "x", "y")] == [2, 2, 2, 0, 0]


def test_only_variable_time_calls_stop_early(connect):
    bench = connect("full")
    full = bench.call("invert", 2, 3).cycles
    assert full == bench.call("invert", 3**44, 2**70 - 1).cycles
    assert bench.call("invert_var", 2, 3).cycles < full / 2
    assert bench.call("gcdext_var", 2, 3).cycles < full / 2


@pytest.mark.parametrize("running", [False, True], ids=["finished", "running"])
@PROTOCOLS
def test_what_another_user_left_does_no_harm(connect_either, running, calls):
    for core, leftovers in (
        ("full", [("a", 2), ("b", 2)]),
        ("scaled", [("scale", 0)]),
        ("limb", [("b", 3), ("scale", 0)]),
    ):
        bench = connect_either(core, calls=calls)
        for register, word in [("a", 0), ("b", 0), *leftovers]:
            bench.direct.write(register, word, 5)
        bench.direct.write("command", 0, START)
        bench.master.idle(0 if running else bench.device.max_cycles + 2)
        assert bench.call("invert", 10, 1009, 20).reason is Status.OK


@pytest.mark.slow
def test_presets_and_other_engines(library):
    designs = {name: PRESETS[name] for name in ("inverse255-fast", "pm255", "limb4096")}
    designs["sict"] = Design(engine="sict", width=33)
    designs["everything"] = replace(SMALL_CORES["scaled"], width=160, with_raw_state=True)
    designs["narrowest"] = Design(width=8)
    cores = Cores(designs)
    for core, interrupt in itertools.product(designs, (False, True)):
        bench = Bench(library, cores, core, interrupt=interrupt)
        for name in FUNCTIONS:
            check_function(bench, name, bench.design.width, count=5)
        reason = bench.call("invert_p25519", 3**160, PRIME, 255).reason
        assert reason is expected_reason(bench.design, "invert_p25519", 255)
