"""On 32-bit RISC-V, the C library is right, and runs and leaves the same for all secrets."""

import math
import random

import gmpy2
import pytest
from rv32 import PERIPHERAL, RV32I, Machine, number
from rv32_peripheral import Peripheral

from xgcd.model import MODULI

BITS = 70
OK, NO_INVERSE, BAD_OPERAND = range(3)


BUILDS = ["-O2", "-Os"]
SLOW_BUILDS = [f"{level} {flag}" for level in BUILDS for flag in (RV32I, "-DXGCD_MULTIPLY_BITS=16")]


@pytest.fixture(
    scope="module",
    params=[*BUILDS, *(pytest.param(flags, marks=pytest.mark.slow) for flags in SLOW_BUILDS)],
)
def machine(request, tmp_path_factory):
    return Machine(tmp_path_factory.mktemp("rv32"), request.param.split())


@pytest.fixture(params=["software", "hardware"])
def device(request, machine):
    """The first argument of a call."""
    if request.param == "software":
        yield 0
        return
    machine.peripheral, probed = Peripheral(), bytearray(64)
    assert machine.call("xgcd_probe", probed, number(PERIPHERAL, 256)) == OK  # `base` comes first.
    yield probed
    assert machine.peripheral.jobs


def secrets(parity):
    """Pairs that are zero, one, short, full, too large and random. Only m's parity is fixed."""
    rng = random.Random(parity)
    special = [0, 1, 6, 2**32, 2**BITS - 1, 2**BITS]
    pairs = [(x, m) for x in special for m in (0, 3 << 40, 2**BITS - 1)] + [(1, 2**BITS + 2)]
    pairs += [(rng.getrandbits(BITS), rng.getrandbits(BITS)) for _ in range(6)]
    return [(x, m & ~1 | parity) for x, m in pairs]


def check(machine, name, calls):
    """Each call is its arguments, with ``...`` for the output, then that output and the status."""
    traces, remains = set(), set()
    for arguments, expected, status in calls:
        out = bytearray(b"\xa5" * len(expected))
        assert machine.call(name, *(out if each is ... else each for each in arguments)) == status
        assert out == expected
        traces.add(tuple(machine.trace))
        remains.add(machine.remains)
    assert len(traces) == len(remains) == 1


def inverse(x, m, bits=BITS):
    if (x | m) >> bits or m == 0:
        return 0, BAD_OPERAND
    return (pow(x, -1, m), OK) if math.gcd(x, m) == 1 else (0, NO_INVERSE)


def words(value):
    return number(value, BITS)


def big_endian(value):
    return bytearray(value.to_bytes((BITS + 7) // 8, "big"))


@pytest.mark.parametrize("parity", [0, 1], ids=["even", "odd"])
@pytest.mark.parametrize(("name", "form"), [("xgcd_invert", words), ("xgcd_invert_be", big_endian)])
def test_inverse(machine, device, name, form, parity):
    cases = [(x, m, *inverse(x, m)) for x, m in secrets(parity)]
    calls = [
        ((device, ..., form(x), form(m), BITS, 0), form(y), status) for x, m, y, status in cases
    ]
    check(machine, name, calls)


def test_p25519(machine, device):
    p = MODULI["p25519"]
    cases = [(x, *inverse(x, p, 256)) for x in (0, 1, 2 * p, 2**256 - 1, 3**160)]
    calls = [((device, ..., number(x, 256), 0), number(y, 256), status) for x, y, status in cases]
    check(machine, "xgcd_invert_p25519", calls)


def test_gcd(machine, device):
    calls = []
    for a, b in secrets(0) + secrets(1):
        g, status = (0, BAD_OPERAND) if (a | b) >> BITS else (math.gcd(a, b), OK)
        calls.append(((device, ..., words(a), words(b), BITS, 0), words(g), status))
    check(machine, "xgcd_gcd", calls)


def test_jacobi(machine):
    calls = []
    for x, m in secrets(1):
        symbol, status = (0, BAD_OPERAND) if (x | m) >> BITS else (gmpy2.jacobi(x, m), OK)
        calls.append(((..., words(x), words(m), BITS), number(symbol % 2**32, 32), status))
    check(machine, "xgcd_jacobi", calls)


def test_conversions(machine):
    cases = [(x, *((0, BAD_OPERAND) if x >> BITS else (x, OK))) for x, _ in secrets(0)]
    length = len(big_endian(0))
    calls = [((..., BITS, big_endian(x), length), words(y), status) for x, y, status in cases]
    check(machine, "xgcd_from_be", calls)
    calls = [((..., length, words(x), BITS), big_endian(y), status) for x, y, status in cases]
    check(machine, "xgcd_to_be", calls)


@pytest.mark.parametrize("device", ["hardware"], indirect=True)
def test_a_job_through_the_windows_takes_few_instructions(machine, device):
    """They, and not the core, are most of the time that a small CPU waits."""
    out, p = number(0, 255), MODULI["p25519"]
    assert machine.call("xgcd_invert", device, out, number(9, 255), number(p, 255), 255, 0) == OK
    assert out == number(pow(9, -1, p), 255)
    assert machine.instructions < 700


def test_the_trace_tells_variable_time_apart(machine):
    traces = set()
    for x in (1, 3**44):
        machine.call("xgcd_invert_var", 0, words(0), words(x), words(2**BITS - 3), BITS, 0)
        traces.add(tuple(machine.trace))
    assert len(traces) == 2
