"""What someone who watches the bus's addresses and timing learns of the operands: nothing."""

import pytest
from device_bench import ONES
from device_library import Status
from test_device_results import PRIME, PROTOCOLS, WAYS, pairs

from xgcd.model.registers import GCD_REGISTERS


def footprint(bench, name, a, b, bits):
    """All of a call's transfers but the secret data, and the core's own count."""
    outcome = bench.call(name, a, b, bits)
    assert outcome.reason is Status.OK
    secrets = dict.fromkeys(("a", "b", "x", "gcd", "error", "operand", "result"), ONES)
    secrets |= dict.fromkeys(("call_sum", "write_sum", "x_sum", "gcd_sum"), ONES)
    secrets["summary"] = GCD_REGISTERS["summary"]["verdict"].mask
    secrets["receipt"] = GCD_REGISTERS["receipt"]["verdict"].mask
    seen = (each._replace(value=each.value | secrets.get(each.register, 0)) for each in bench.log)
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
@PROTOCOLS
def test_the_bus_shows_the_same_for_all_operands(connect, core, name, interrupt, calls):
    """But for the parity of a modulus, where that chooses between a call and the windows."""
    bench, bits = connect(core, interrupt=interrupt, calls=calls), 45
    oversized = [(2**bits, 7), (3, 2**bits + 1)]
    operands = pairs(name, bits, count=3) + oversized
    shown = calls and name != "gcd"
    seen = {(b % 2 * shown, footprint(bench, name, a, b, bits)) for a, b in operands}
    assert len(seen) == 1 + shown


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
def test_a_refused_job_never_reaches_the_bus(connect_either, core, name, bits, reason):
    bench = connect_either(core)
    assert bench.call(name, 12345, PRIME % 2**bits, bits).reason is reason
    assert bench.log == []
