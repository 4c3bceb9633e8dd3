"""What someone who watches the bus's addresses and timing learns of the operands: nothing."""

import pytest
from device_library import Status
from test_device_results import PRIME, WAYS, pairs


def footprint(bench, name, a, b, bits):
    """All of a call's transfers but the secret data, and the core's own count."""
    outcome = bench.call(name, a, b, bits)
    assert outcome.reason is Status.OK
    secret = ("a", "b", "x", "gcd", "error")
    seen = (each._replace(value=None) if each.register in secret else each for each in bench.log)
    return outcome.cycles, *seen


@pytest.mark.parametrize(
    ("core", "name"),
    [
        ("full", "invert"),
        ("full", "gcd"),
        ("inverter", "invert_be"),
        ("sict", "invert_le"),
        ("limb", "invert"),
    ],
)
@WAYS
def test_the_bus_shows_the_same_for_all_operands(connect, core, name, interrupt):
    bench, bits = connect(core, interrupt=interrupt), 45
    oversized = [(2**bits, 7), (3, 2**bits + 1)]
    operands = pairs(name, bits, count=3) + oversized
    assert len({footprint(bench, name, a, b, bits) for a, b in operands}) == 1


def test_the_bus_shows_the_same_for_all_numbers_modulo_p25519(connect):
    bench, numbers = connect("sict", interrupt=True), (0, 1, 3**160, 2**256 - 1)
    assert len({footprint(bench, "invert_p25519", x, PRIME, 255) for x in numbers}) == 1


def test_the_comparison_notices_variable_time(connect):
    bench = connect("full")
    assert len({footprint(bench, "invert_var", x, 2**61 - 1, 61) for x in (1, 3**38)}) == 2


@pytest.mark.parametrize(
    ("core", "name", "bits", "reason"),
    [
        ("variable", "invert", 20, Status.UNSUPPORTED),
        ("variable", "invert_be", 20, Status.UNSUPPORTED),
        ("variable", "gcd", 20, Status.UNSUPPORTED),
        ("inverter", "gcd", 64, Status.UNSUPPORTED),
        ("inverter", "gcdext_var", 64, Status.UNSUPPORTED),
        ("inverter", "invert", 65, Status.TOO_WIDE),
        ("full", "invert", 71, Status.TOO_WIDE),
        ("full", "invert_p25519", 255, Status.TOO_WIDE),
    ],
)
def test_a_refused_job_never_reaches_the_bus(connect, core, name, bits, reason):
    bench = connect(core)
    assert bench.call(name, 12345, PRIME % 2**bits, bits).reason is reason
    assert bench.log == []
