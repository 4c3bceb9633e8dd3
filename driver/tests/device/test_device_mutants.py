"""Each of the driver's safeguards has a test that fails without it."""

from functools import partial

import pytest
import test_device_background as background
import test_device_built_in as built_in
import test_device_calls as calls
import test_device_faults as faults
import test_device_prepared as prepared
import test_device_probe as probe
import test_device_results as results
import test_device_secrets as secrets
from device_bench import Bench, MappedBench
from device_cores import Cores
from device_library import Interpreted, Status
from device_mutating import mutated_sources
from rv32 import Machine

JOB = {"name": "invert", "a": faults.X, "b": faults.M}
RESET = partial(faults.test_a_reset_before_any_transfer, **JOB, interrupt=False)
REFUSAL = secrets.test_a_refused_job_never_reaches_the_bus
STRANGER = probe.test_a_stranger_is_not_written_to
SOUND = partial(
    results.test_each_function_on_each_core, name="invert", interrupt=False, calls=False
)
SAME_BUS = partial(
    secrets.test_the_bus_shows_the_same_for_all_operands,
    core="full", name="invert", interrupt=False, calls=False,
)  # fmt: skip
DISPLACED = partial(
    background.test_the_result_of_a_job_that_took_its_place_is_not_taken, seen_done=False
)
IMPOSTOR = partial(
    prepared.test_another_modulus_at_the_same_address_is_not_taken_for_it, other="modulus"
)
CLEARING = partial(calls.test_a_call_returns_only_once_the_ram_is_clear, core="limb", bits=100)
WRITE_CONFIG = "port_write(port, XGCD_REG_CONFIG, config_of(device, job));"


def reset_in_a_call(job, layout):
    return partial(calls.test_a_reset_before_any_transfer, job=job, layout=layout)


# For each file, some of its text, what to change that to, and the test that must notice.
THROUGH_THE_WINDOWS = {
    "device/device.c": {
        "any identity": ("!= identity", "== 1", partial(STRANGER, stranger="identity")),
        "any later version": ("!= major", "< major", partial(STRANGER, stranger="later major")),
        "any width": ("width <= XGCD_INT_BITS", "1", partial(STRANGER, stranger="too wide")),
    },
    "device/steps.h": {
        "trusts the probe": (
            "== device->capabilities;", "!= 1;",
            partial(probe.test_a_device_that_has_changed_since_the_probe_is_not_written_to,
                    stranger="zeros"),
        ),
        "one bit too wide": (
            "bits > FIELD", "bits - 1 > FIELD",
            partial(REFUSAL, core="full", name="invert", bits=71, reason=Status.TOO_WIDE),
        ),
        "secrets to a variable-time core": (
            "may_stop_early ? MODES", "1 ? MODES",
            partial(REFUSAL, core="variable", name="invert", bits=20, reason=Status.UNSUPPORTED),
        ),
        "a GCD to an inverter": (
            "if (needs & ~capabilities)", "if (0)",
            partial(REFUSAL, core="inverter", name="gcd", bits=64, reason=Status.UNSUPPORTED),
        ),
        "does not wait for the RAM": (
            "== XGCD_STATUS_CLEARING &&", "== 1 &&",
            faults.test_a_call_waits_for_a_core_that_has_ram,
        ),
        "takes a RAM that never clears": (
            "(BUSY_OR_DONE | XGCD_STATUS_CLEARING)", "BUSY_OR_DONE",
            faults.test_a_call_waits_for_a_core_that_has_ram,
        ),
        "waits for a device that was reset": (
            "(status & BUSY_OR_DONE) == XGCD_STATUS_BUSY", "(status & BUSY_OR_DONE) <= 1", RESET,
        ),
        "impatient": (
            "POLLS_PER_CYCLE 64u", "POLLS_PER_CYCLE 2u",
            faults.test_the_default_time_out_allows_for_a_much_faster_bus,
        ),
        "gives up with the interrupt": (
            "polls = 1;", "return XGCD_TIMEOUT;",
            faults.test_a_lost_interrupt_still_gives_the_result,
        ),
        "waits again": ("polls = 1;", ";", faults.test_a_wait_that_times_out_is_not_repeated),
    },
    "device/job.c": {
        "always stops early": ("job->variable_time ? XGCD_CONFIG", "1 ? XGCD_CONFIG", SAME_BUS),
        "reads only an inverse that exists": (
            "if (job->v)", "if (job->v && job->coprime)", SAME_BUS,
        ),
        "a word past the window": (
            "job->m, n);\n    if (job->scale)",
            "job->m, n); port_write(port, XGCD_REG_B + 4 * n, 0); if (job->scale)",
            partial(SOUND, core="inverter"),
        ),
        "ignores the lack of an inverse": (
            "mask_if_odd(~errors", "mask_if_odd(~0u", partial(SOUND, core="full"),
        ),
        "no first wipe": (
            "if (!wipe(port, device->capabilities))", "if (0)",
            partial(results.test_what_another_user_left_does_no_harm, running=False, calls=False),
        ),
        "no last wipe": ("wiped = wipe(", "wiped = 1 || wipe(", partial(SOUND, core="full")),
        "no wipe after a fault": (
            "wiped = wipe(", "wiped = status == XGCD_OK && wipe(",
            partial(faults.test_never_done, max_polls=1),
        ),
        "trusts the last wipe": (
            "&& !wiped", "&& 0", faults.test_a_last_wipe_that_fails_is_reported,
        ),
        "misses a reset": ("== config_of(device, job) ?", "!= 1 ?", RESET),
        "misses a reset among the operands": (
            "if (job->scale)", f"{WRITE_CONFIG} if (job->scale)",
            faults.test_a_reset_among_the_operands,
        ),
        "ignores an ignored write": (
            "errors & ~XGCD_ERROR_NO_INVERSE",
            "errors & ~XGCD_ERROR_NO_INVERSE & ~XGCD_ERROR_IGNORED_WRITE",
            faults.test_any_flag_on_a_good_job_counts_even_if_it_is_unknown,
        ),
        "any cycle count": ("job->cycles == 0 ||", "", faults.test_an_impossible_cycle_count),
        "leaves the interrupt masked": (
            "XGCD_INTERRUPT_ENABLE", "0", faults.test_the_interrupt_spares_the_polling,
        ),
        "another job's number": (
            "other = difference(port, XGCD_REG_A, job->x, n)", "other = 0",
            partial(DISPLACED, other={"a": 2}),
        ),
        "another job's modulus": (
            "other |= difference(port, XGCD_REG_B, job->m, n);", "",
            partial(DISPLACED, other={"b": 2**32 - 17}),
        ),
        "another job's scale": (
            "other |= difference(port, XGCD_REG_SCALE, job->scale, n);", ";",
            partial(DISPLACED, other={"name": "divide", "dividend": 2}),
        ),
        "a result before it is ready": (
            "is_done && ", "", background.test_nor_that_of_the_same_job_while_it_runs,
        ),
    },
    "integer/background.c": {
        "no time-out": (
            "&& --job->polls_left", "", background.test_a_job_that_never_ends_times_out,
        ),
        "an abort leaves the device": (
            "is_on_device ?", "0 ?", partial(background.test_its_end_leaves_no_number, end="abort"),
        ),
    },
}  # fmt: skip
THROUGH_CALLBACKS = {
    "device/call.c": {
        "any receipt": (
            "return health == SEALED;", "return 1;", reset_in_a_call("narrow", "apart"),
        ),
        "leaves the RAM": ("return is_wiped(", "return 1 || is_wiped(", CLEARING),
        "no wipe after a fault": (
            "xgcd_device_wipe(port, device->capabilities);", "",
            partial(calls.test_never_done, job="narrow"),
        ),
        "no fingerprint": (
            "port_write(port, XGCD_REG_FINGERPRINT, kept->fingerprint);\n        if", "if",
            partial(IMPOSTOR, job="narrow"),
        ),
    },
    "integer/inversion.c": {
        "overwrites its inputs": (
            "by_call(task, own->x,", "by_call(task, task->out,", reset_in_a_call("narrow", "on a"),
        ),
    },
    "integer/prepared.c": {
        "the fingerprint omits the modulus": (
            "modulus->m, n), modulus->scale", "modulus->m, 1), modulus->scale",
            partial(IMPOSTOR, job="narrow"),
        ),
        "a release leaves the device": (
            "can_keep(device) ?", "0 ?",
            partial(prepared.test_release_leaves_nothing, job="narrow"),
        ),
    },
}  # fmt: skip
THROUGH_A_MAPPED_PORT = {
    "device/quick.h": {
        "any receipt": ("(receipt & HEALTH) != sealed", "0", reset_in_a_call("curve", "apart")),
        "leaves the RAM": ("!is_wiped(await_clear(", "0 && is_wiped(await_clear(", CLEARING),
        "trusts the probe": (
            "!= device->capabilities)", "== 1)",
            partial(calls.test_a_device_that_has_changed_is_not_written_to, job="curve"),
        ),
        "only an exact overlap": (
            "n * WORD_BYTES - 1;\n    return (uintptr_t)a", "0 * n;\n    return (uintptr_t)a",
            reset_in_a_call("curve", "across a"),
        ),
        "the wrong end's parity": (
            "(options & XGCD_CALL_BIG_ENDIAN) ?", "0 ?",
            partial(calls.test_any_operands_on_a_mapped_port, core="curve", bits=256,
                    name="invert_be"),
        ),
    },
    "device/quick.c": {
        "overwrites its modulus": (
            "|| overlap(out, call->m, n)", "", reset_in_a_call("narrow", "on b"),
        ),
        "secrets to a variable-time core": (
            "is_public ? 0", "1 ? 0",
            partial(REFUSAL, core="variable", name="invert", bits=20, reason=Status.UNSUPPORTED),
        ),
    },
    "device/traceless.h": {
        "leaves its scratch": (
            "from[0] = 0, ", "",
            partial(calls.test_a_mapped_call_runs_and_leaves_the_same_for_all_secrets,
                    name="invert", bits=255, layout="on a"),
        ),
    },
    "integer/inversion.c": {
        "no wipe after a fault": (
            "recover(task);", ";",
            partial(calls.test_never_done, job="curve"),
        ),
    },
    "integer/prepared.c": {
        "no fingerprint": (
            "quick_send_fingerprint(registers, modulus, checks);", "",
            partial(IMPOSTOR, job="curve"),
        ),
        "overwrites its number": (
            "RARELY(overlap(out, x, CURVE_WORDS))", "0",
            partial(prepared.test_a_reset_in_the_middle, job="curve", layout="on a"),
        ),
        "a refusal leaves the number": (
            "xgcd_wipe(modulus->device);", "",
            partial(prepared.test_a_refused_call_leaves_no_number, job="curve", missing="out"),
        ),
    },
}  # fmt: skip

OWN_ONLY = partial(built_in.test_only_whether_the_modulus_is_its_own_shows, core="exact")
WITH_A_BUILT_IN_MODULUS = {
    "device/built_in.c": {
        "compares only the caller's words": (
            "i < words;", "i < words && i < XGCD_WORDS(bits);",
            partial(built_in.test_other_widths, x=5, m=13, bits=32, reason=Status.UNSUPPORTED),
        ),
    },
    "device/job.c": {
        "compares a secret with the modulus": (
            "(job->needs & JOB_NEEDS_ANY_MODULUS) ||", "",
            partial(OWN_ONLY, pairs=[(built_in.M, 10), (built_in.M + 2, 10)]),
        ),
        "asks for a narrow job": (
            "has_built_in(device) ? width", "0 ? width",
            partial(built_in.test_other_widths, x=5, m=built_in.M, bits=64, reason=Status.OK),
        ),
    },
    "integer/inversion.c": {
        "takes any fault for another modulus": (
            "call_is_foreign(device, &task->call))", "has_built_in(device))",
            built_in.test_a_fault_is_not_taken_for_another_modulus,
        ),
    },
}  # fmt: skip


def each(mutants):
    cases = {
        f"{file}: {name}": (file, *mutants[file][name])
        for file in mutants
        for name in mutants[file]
    }
    return pytest.mark.parametrize(("file", "old", "new", "test"), cases.values(), ids=cases)


def assert_caught(connect, test):
    connect("full")  # It must get as far as the test.
    with pytest.raises(AssertionError):
        test(connect)


@each(THROUGH_THE_WINDOWS)
def test_a_broken_job_is_caught(link_library, small_cores, tmp_path, file, old, new, test):
    library = link_library(*mutated_sources(tmp_path, file, old, new))
    assert_caught(partial(Bench, library, small_cores, calls=False), test)


@each(THROUGH_CALLBACKS)
def test_a_broken_call_is_caught(link_library, small_cores, tmp_path, file, old, new, test):
    library = link_library(*mutated_sources(tmp_path, file, old, new))
    assert_caught(partial(Bench, library, small_cores), test)


@each(THROUGH_A_MAPPED_PORT)
def test_a_broken_quick_call_is_caught(small_cores, tmp_path, file, old, new, test):
    machine = Machine(tmp_path, ["-O2"], mutated_sources(tmp_path, file, old, new))
    assert_caught(partial(MappedBench, Interpreted(machine), small_cores), test)


@pytest.mark.slow
@each(WITH_A_BUILT_IN_MODULUS)
def test_a_broken_use_of_a_built_in_modulus_is_caught(tmp_path, file, old, new, test):
    machine = Machine(tmp_path, ["-O2"], mutated_sources(tmp_path, file, old, new))
    connect = partial(MappedBench, Interpreted(machine), Cores(built_in.CORES))
    connect("exact")
    with pytest.raises(AssertionError):
        test(connect)
