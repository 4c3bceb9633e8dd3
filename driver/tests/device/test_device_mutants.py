"""Each of the driver's safeguards has a test that fails without it."""

from functools import partial

import pytest
import test_device_faults as faults
import test_device_probe as probe
import test_device_results as results
import test_device_secrets as secrets
from c_tools import DRIVER
from device_bench import Bench
from device_library import Status

JOB = {"name": "invert", "a": faults.X, "b": faults.M}
RESET = partial(faults.test_a_reset_before_any_transfer, **JOB, interrupt=False)
REFUSAL = secrets.test_a_refused_job_never_reaches_the_bus
STRANGER = probe.test_a_stranger_is_not_written_to
SOUND = partial(results.test_each_function_on_each_core, name="invert", interrupt=False)
WRITE_CONFIG = "port_write(port, XGCD_REG_CONFIG, config_of(job));"

# The text of device.c to change, what to change it to, and the test that must notice.
MUTANTS = {
    "any identity": ("!= identity", "== 1", partial(STRANGER, stranger="identity")),
    "any later version": (
        "!= major",
        "< major",
        partial(STRANGER, stranger="later major"),
    ),
    "any width": ("width <= XGCD_INT_BITS", "1", partial(STRANGER, stranger="too wide")),
    "trusts the probe": (
        "== device->capabilities;",
        "!= 1;",
        partial(probe.test_a_device_that_has_changed_since_the_probe_is_not_written_to,
                stranger="zeros"),
    ),
    "one bit too wide": (
        "job->bits > FIELD",
        "job->bits - 1 > FIELD",
        partial(REFUSAL, core="full", name="invert", bits=71, reason=Status.TOO_WIDE),
    ),
    "secrets to a variable-time core": (
        "job->variable_time ? MODES",
        "1 ? MODES",
        partial(REFUSAL, core="variable", name="invert", bits=20, reason=Status.UNSUPPORTED),
    ),
    "always stops early": (
        "job->variable_time ? XGCD_CONFIG",
        "1 ? XGCD_CONFIG",
        partial(secrets.test_the_bus_shows_the_same_for_all_operands,
                core="full", name="invert", interrupt=False),
    ),
    "reads only an inverse that exists": (
        "if (job->v)",
        "if (job->v && job->coprime)",
        partial(secrets.test_the_bus_shows_the_same_for_all_operands,
                core="full", name="invert", interrupt=False),
    ),
    "a word past the window": (
        "job->m, n);",
        "job->m, n); port_write(port, XGCD_REG_B + 4 * n, 0);",
        partial(SOUND, core="inverter"),
    ),
    "ignores the lack of an inverse": ("mask_if_odd(~errors", "mask_if_odd(~0u",
                                       partial(SOUND, core="full")),
    "no first wipe": (
        "if (!wipe(&device->port, device->capabilities))",
        "if (0)",
        partial(results.test_what_another_user_left_does_no_harm, running=False),
    ),
    "no last wipe": ("wiped = wipe(", "wiped = 1 || wipe(", partial(SOUND, core="full")),
    "does not wait for the RAM": (
        "== XGCD_STATUS_CLEARING &&", "== 1 &&", faults.test_a_call_waits_for_a_core_that_has_ram,
    ),
    "takes a RAM that never clears": (
        "(BUSY_OR_DONE | XGCD_STATUS_CLEARING)", "BUSY_OR_DONE",
        faults.test_a_call_waits_for_a_core_that_has_ram,
    ),
    "no wipe after a fault": (
        "wiped = wipe(",
        "wiped = status == XGCD_OK && wipe(",
        partial(faults.test_never_done, max_polls=1),
    ),
    "trusts the last wipe": ("&& !wiped", "&& 0", faults.test_a_last_wipe_that_fails_is_reported),
    "misses a reset": ("== config_of(job) ?", "!= 1 ?", RESET),
    "misses a reset among the operands": ("job->m, n);", f"job->m, n); {WRITE_CONFIG}",
                                          faults.test_a_reset_among_the_operands),
    "waits for a device that was reset": ("progress != XGCD_STATUS_BUSY", "progress > 1", RESET),
    "ignores an ignored write": (
        "errors & ~XGCD_ERROR_NO_INVERSE",
        "errors & ~XGCD_ERROR_NO_INVERSE & ~XGCD_ERROR_IGNORED_WRITE",
        faults.test_any_flag_on_a_good_job_counts_even_if_it_is_unknown,
    ),
    "any cycle count": ("job->cycles == 0 ||", "", faults.test_an_impossible_cycle_count),
    "impatient": (
        "POLLS_PER_CYCLE 64u",
        "POLLS_PER_CYCLE 2u",
        faults.test_the_default_time_out_allows_for_a_much_faster_bus,
    ),
    "leaves the interrupt masked": (
        "XGCD_INTERRUPT_ENABLE",
        "0",
        faults.test_the_interrupt_spares_the_polling,
    ),
    "gives up with the interrupt": (
        "polls = 1;",
        "return XGCD_TIMEOUT;",
        faults.test_a_lost_interrupt_still_gives_the_result,
    ),
    "waits again": ("polls = 1;", ";", faults.test_a_wait_that_times_out_is_not_repeated),
}  # fmt: skip


@pytest.mark.parametrize("name", MUTANTS)
def test_a_broken_driver_is_caught(link_library, small_cores, tmp_path, name):
    old, new, test = MUTANTS[name]
    source = (DRIVER / "src/device/device.c").read_text(encoding="utf-8")
    assert source.count(old) == 1
    mutant = tmp_path / "device.c"
    mutant.write_text(source.replace(old, new), encoding="utf-8")
    connect = partial(Bench, link_library(mutant), small_cores)
    connect("full")  # It must get as far as the test.
    with pytest.raises(AssertionError):
        test(connect)
