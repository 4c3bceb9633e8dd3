"""Each safeguard of the self-check, in the driver or the peripheral, has a test that needs it."""

from functools import partial

import pytest
import test_device_self_check as transfers
import test_device_upsets as upsets
from device_bench import Bench
from device_checking import DESIGNS, CheckingCore, checking_core
from device_mutating import mutated_sources, mutated_text

from tests.support.mutants import Mutant, applying_test, faulty_verilog


def spoiling(use):
    return partial(transfers.test_a_fault_in_any_transfer_of_a_job, use=use, interrupt=False)


def built_in(connect):
    transfers.test_the_same_with_a_built_in_modulus(connect, "background")


SUMS, JOB, CALL = "device/self_check.c", "device/job.c", "device/call.c"
A_CALL = partial(transfers.test_a_fault_in_any_transfer_of_a_call, use="invert", interrupt=False)
SOME = spoiling("divide")
# A file, some of its text, what to change that to, and the test that must notice.
IN_THE_DRIVER = {
    "any writes": (SUMS, "wrong = sum ^ port_read(port, XGCD_REG_WRITE_SUM)", "wrong = 0", SOME),
    "any inverse": (SUMS, "if (job->v)", "if (0)", SOME),
    "any GCD": (SUMS, "if (job->g)", "if (0)", spoiling("background gcd")),
    "any summary": (
        SUMS, "wrong |= summary ^", "(void)summary, ",
        partial(transfers.test_a_job_that_only_seems_to_have_ended, calls=False),
    ),
    "trusts the last wipe": (
        SUMS, "device->capabilities))\n", "device->capabilities) + 1)\n",
        transfers.test_a_job_that_cannot_be_wiped_is_not_believed,
    ),
    "blames the device": ("device/device.c", "causes == (", "causes != (", SOME),
    "blames the bus for a time-out": (
        SUMS, "status == XGCD_TIMEOUT ||", "",
        partial(transfers.test_a_job_that_never_ends_is_still_a_time_out, calls=False),
    ),
    "no second look": (JOB, "return holds ?", "return 1 ?", SOME),
    "no second look at the modulus": (
        JOB, "XGCD_UNSUPPORTED && is_foreign(device, job)", "XGCD_UNSUPPORTED", built_in,
    ),
    "no reason for a failed poll": (
        "integer/background.c", "&& checks_itself(job->device)", "&& 0", spoiling("background gcd"),
    ),
    "trusts the probe": (
        "device/device.c", "!is_bus_sound(device)", "!is_bus_sound(device) && 0",
        transfers.test_a_wrong_word_in_the_probe_never_turns_the_check_off,
    ),
    "tries each line at one level": (
        "device/device.c", "&& carries(port, ~stripes)", "",
        partial(transfers.test_the_probe_finds_any_stuck_data_line, write=True),
    ),
    "believes the receipt's verdict": (CALL, "(answer & XGCD_", "(receipt & XGCD_", A_CALL),
    "wipes once": (
        "device/steps.h", "(capabilities & KNOWN_SELF_CHECK) &&", "0 &&",
        transfers.test_a_fault_in_a_job_that_follows_a_kept_scale,
    ),
    "sends one fingerprint": (
        CALL, "if (checks_itself(device))\n            port", "if (0)\n            port",
        transfers.test_a_fault_with_two_moduli_at_one_address,
    ),
    "believes any seal": (CALL, "checks_itself(device) ? SEALED :", "0 ? 0 :", A_CALL),
    "no reason for a failed call": (CALL, "checks && *outcome ==", "0 && *outcome ==", A_CALL),
    "a wrong word means no device": (
        "integer/inversion.c", "XGCD_NO_DEVICE && checks_itself(device)", "XGCD_BUSY", A_CALL,
    ),
}  # fmt: skip


def flipping(only):
    def check(library, core):
        for way in upsets.ways():
            upsets.check_campaign(library, core, 0, only, [way])

    return check


def next_transfer(library, core):
    upsets.check_config_after_a_flip(core)


def a_call(library, core):
    A_CALL(lambda **options: Bench(library, core, "full", **options))


def start_frame(library, core):
    upsets.check_start_frame(core)


def mutant(name, bus, check, file, old, new):
    return Mutant(name, bus, check, f"rtl/peripheral/{file}.py", old, new, slow=True)


IN_THE_PERIPHERAL = [
    mutant("no guard", "apb", flipping("a_word0[0]"), "block", "guard(circuit, alarm)", "pass"),
    mutant("deaf to the engine", "apb", flipping("job_b[0]"), "block", " | self.engine.faulty", ""),
    mutant(
        "deaf to the adapter", "wishbone", flipping("answering"), "block",
        " | self.outer_alarm", "",
    ),
    mutant(
        "CONFIG shows for a cycle", "apb", next_transfer, "block",
        'is_at(bus.address, "config")', "0",
    ),
    mutant("a seal for any sum", "apb", a_call, "calls", "== self.summary", "| 1"),
    mutant(
        "a start ends the report", "apb", flipping("a_word0[0]"), "fault",
        "self.reported & ~self.wipe", "self.reported & ~self.wipe & ~self.start",
    ),
    mutant(
        "no interrupt", "apb", flipping("interrupt_word0"), "block",
        "self.irq.eq(fault.irq)", "self.irq.eq(0)",
    ),
    mutant(
        "one flip-flop for the mask", "apb", flipping("fault.enabled"), "fault",
        "votes=True", "votes=False",
    ),
    mutant(
        "one for an error response", "wishbone", flipping("bus_error"), "register_file",
        "votes=self._guarded", "votes=False",
    ),
    mutant(
        "one for an acknowledgement", "wishbone", flipping("answering"), "buses/wishbone",
        "votes=self.self_check", "votes=False",
    ),
    mutant(
        "one for a response", "axi4-lite", flipping("waiting"), "buses/axi4_lite",
        "~ready), votes=self.self_check", "~ready), votes=False",
    ),
    mutant(
        "one for a held refusal", "axi4-lite", flipping("held_refused"), "buses/axi4_lite",
        "votes=True", "votes=False",
    ),
    mutant(
        "a frame acts after a flip", "spi", start_frame, "buses/spi",
        "ends &= ~upset & ~peripheral.outer_alarm", "ends &= ~upset",
    ),
]  # fmt: skip

test_each_still_applies_to_the_peripheral = applying_test(IN_THE_PERIPHERAL)


@pytest.mark.parametrize("name", IN_THE_DRIVER)
def test_each_still_applies_to_the_driver(name):
    assert mutated_text(*IN_THE_DRIVER[name][:3])


@pytest.mark.slow
@pytest.mark.parametrize("name", IN_THE_DRIVER)
def test_a_fault_in_the_driver_is_caught(link_library, tmp_path, name):
    *change, test = IN_THE_DRIVER[name]
    library = link_library(*mutated_sources(tmp_path, *change))

    def connect(name="full", **options):
        return Bench(library, checking_core(name, "wishbone"), name, **options)

    with pytest.raises(AssertionError):
        test(connect)


@pytest.mark.slow
@pytest.mark.parametrize("fault", IN_THE_PERIPHERAL, ids=lambda fault: fault.name)
def test_a_fault_in_the_peripheral_is_caught(library, tmp_path, fault):
    _, bus, check, *_ = fault
    core = CheckingCore("full", bus, faulty_verilog(fault, DESIGNS["full"], tmp_path, bus=bus))
    with pytest.raises(AssertionError, match=r"edge|bus\.|invert|transfer"):
        check(library, core)
