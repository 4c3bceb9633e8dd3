"""Cores with a built-in modulus: the hardware takes that one, and software every other."""

from functools import partial

import pytest
from c_tools import tool
from device_bench import Bench, MappedBench
from device_cores import Cores
from device_library import Path, Status
from test_device_background import Job
from test_device_faults import Interrupted
from test_device_results import PRIME, PROTOCOLS, WAYS

from xgcd.model import Design

# A multiple of 3, whose lower word is an odd modulus too.
M, BITS = 2**33 + 13, 34
NUMBERS = [0, 1, 3, 5**14, M - 1, M, M + 1, 2**BITS - 1]
OTHERS = [13, M + 2, M + 2**32, 2**33 + 2**16 + 13, M - 1, 1, 0]
INVERSIONS = ["invert", "invert_var", "invert_be", "invert_le"]
CORES = {
    "exact": Design(engine="jump", modulus=M, steps=1, with_scale=True),
    "roomy": Design(engine="jump", modulus=M, width=65, steps=1, constant_time=True),
}
EACH_CORE = pytest.mark.parametrize("core", CORES)


@pytest.fixture(scope="module")
def small_cores():
    tool("verilator")
    return Cores(CORES)


def reason_for(m, modulus=M):
    return Status.OK if m == modulus else Status.UNSUPPORTED


def check_each_modulus(bench, name, bits=BITS, **options):
    for x, m in [*((x, M) for x in NUMBERS), *((5**14, m) for m in OTHERS)]:
        dividend = {"dividend": m // 2} if name == "divide" else {}
        outcome = bench.call(name, x, m, bits, **dividend, **options)
        assert outcome.reason is reason_for(m), (x, m)


@pytest.mark.parametrize("name", [*INVERSIONS, "divide"])
@EACH_CORE
@WAYS
@PROTOCOLS
def test_only_its_own_modulus_runs_in_hardware(connect, core, name, interrupt, calls):
    check_each_modulus(connect(core, interrupt=interrupt, calls=calls), name)


@pytest.mark.parametrize(("name", "layout"), [("invert", "on b"), ("divide", "apart")])
@EACH_CORE
def test_the_same_through_a_mapped_port(connect_mapped, core, name, layout):
    bench = connect_mapped(core)
    bench.pace = 40
    check_each_modulus(bench, name, layout=layout)


@EACH_CORE
def test_its_own_width_takes_a_call(connect_either, core):
    bench = connect_either(core)
    assert bench.call("invert", 5**14, M).reason is Status.OK
    assert len(bench.values("receipt")) == 1


@pytest.mark.parametrize(
    ("x", "m", "bits", "reason"),
    [
        (5, 13, 32, Status.UNSUPPORTED),  # Its one word is the modulus's lowest.
        (5, M + 2**64, 65, Status.UNSUPPORTED),
        (5, M, 66, Status.TOO_WIDE),
        (2**BITS + 1, M, BITS, Status.OK),  # The core has room for it, and `bits` has not.
        (5, M + 2**BITS, BITS, Status.OK),
        (5, M, 64, Status.OK),
    ],
)
def test_other_widths(connect_either, x, m, bits, reason):
    assert connect_either("roomy").call("invert", x, m, bits).reason is reason


def test_a_gcd_runs_in_software(connect):
    bench = connect("exact")
    for name in ("gcd", "gcdext_var"):
        assert bench.call(name, 15, M).reason is Status.UNSUPPORTED
    assert Job(bench, "gcd", 15, M, BITS).finish().reason is Status.UNSUPPORTED


@EACH_CORE
@pytest.mark.parametrize("r_bits", [0, 64])
def test_prepared_moduli_take_turns(connect_either, core, r_bits):
    bench = connect_either(core)
    for m in (M, M + 2, M, 13, M - 1):
        status, invert = bench.prepare(m, BITS, r_bits)
        assert status is Status.OK
        assert [invert(x).reason for x in (5**14, 3)] == [reason_for(m)] * 2


@EACH_CORE
@pytest.mark.parametrize("name", ["invert", "divide"])
def test_a_job_in_the_background(connect, core, name):
    bench = connect(core)
    for m in (M, *OTHERS):
        job = Job(bench, name, 5**14, m, BITS, m // 2 if name == "divide" else None)
        assert job.finish().reason is reason_for(m)


def test_a_fault_is_not_taken_for_another_modulus(connect_mapped):
    bench = connect_mapped("exact")
    bench.bus = Interrupted(bench.master, 8, bench.master.reset)
    assert bench.call("invert", 5**14, M).reason is Status.DEVICE_ERROR


@pytest.mark.parametrize(
    "pairs",
    [
        [(1, M), (0, M), (2**BITS - 1, M)],
        [(1, M + 2), (M, M + 2**32), (0, 13)],
        # For an even modulus the two change places, and the number is still a secret.
        [(M, 10), (M + 2, 10), (M - 1, 2**33)],
    ],
    ids=["its own", "another", "even"],
)
@EACH_CORE
def test_only_whether_the_modulus_is_its_own_shows(connect_mapped, core, pairs):
    bench, seen = connect_mapped(core), set()
    bench.pace, machine = 40, bench.library.machine
    for x, m in pairs:
        bench.call("invert", x, m, BITS)
        seen.add((tuple(machine.trace), machine.remains))
    assert len(seen) == 1


def test_a_boot_rom_takes_only_its_own_modulus_and_width(rom, small_cores):
    bench = MappedBench(rom, small_cores, "exact")
    assert bench.call("invert", 5**14, M).reason is Status.OK
    for m, bits in ((M + 2, BITS), (13, BITS), (13, 32)):
        outcome = bench.enter(rom.call, "invert", bench.device, 5, m, bits)
        assert outcome[:3] == (Status.DEVICE_ERROR, 0, Path.NONE)
        assert bench.is_wiped()


@EACH_CORE
def test_the_released_driver_is_never_wrong(released_library, small_cores, core):
    """It takes B for a register, and falls back on software when a job is flagged."""
    bench = Bench(released_library, small_cores, core)
    width = bench.design.width
    for name in INVERSIONS:
        assert bench.call(name, 5**14, M).reason is Status.OK
        for m, bits in [(13, 32), (M + 2**32, BITS), *((m, width) for m in OTHERS[:-1])]:
            assert bench.call(name, 5**13, m, bits).reason is Status.DEVICE_ERROR


@pytest.mark.slow
def test_numbers_of_eight_words(library, rv32_library):
    """They have code of their own, which has the device compare the modulus."""
    cores = Cores({"curve": Design(engine="jump", modulus=PRIME, steps=1, constant_time=True)})
    for connect in (partial(Bench, library), partial(MappedBench, rv32_library)):
        bench = connect(cores, "curve")
        bench.pace = 40
        assert bench.call("invert_p25519", 2**256 - 1, PRIME).reason is Status.OK
        for m, bits in ((PRIME, 255), (PRIME - 2**200, 255), (PRIME % 2**250, 250), (PRIME, 255)):
            for name, layout in (("invert", "apart"), ("invert", "on b"), ("invert_be", "apart")):
                outcome = bench.call(name, 3**150, m, bits, layout=layout)
                assert outcome.reason is reason_for(m, PRIME)
            _, invert = bench.prepare(m, bits)
            assert [invert(x).reason for x in (3**150, 0)] == [reason_for(m, PRIME)] * 2
            assert bench.wipe() is Status.OK
