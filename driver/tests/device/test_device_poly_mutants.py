"""Each safeguard of the polynomial inverter's driver has a test that fails without it."""

from functools import partial

import pytest
import test_device_poly as poly
from device_mutating import mutated_sources, mutated_text


def nonsense(kind):
    return partial(poly.test_an_answer_that_makes_no_sense, kind=kind)


def other_ring(name, prime, degree):
    return partial(poly.test_another_ring_runs_in_software, name=name, prime=prime, degree=degree)


SOUND = partial(poly.test_results_are_flints, name="paged", interrupt=False)
CLEARING = poly.test_a_wipe_and_a_probe_wait_for_the_clearing

# For each file, the text to change, what to change it to, and the test that must notice.
MUTANTS = {
    "poly/poly_device.c": {
        "any degree": ("!= ring->degree", "== 0", other_ring("paged", 7, 6)),
        "any prime": ("!= ring->prime", "== 0", other_ring("other prime", 2, 4)),
        "any modulus": ("!= modulus", "== 0", other_ring("other terms", 3, 4)),
        "trusts the probe": (
            "!xgcd_device_is_present(device)", "0",
            poly.test_a_device_that_has_gone_since_the_probe_is_not_written_to,
        ),
        "no first wipe": (
            "status = xgcd_wipe(device);", ";",
            partial(poly.test_what_another_user_left_does_no_harm, words=5, cycles=0),
        ),
        "leaves the interrupt masked": (
            "XGCD_INTERRUPT_ENABLE", "0", poly.test_the_interrupt_spares_the_polling,
        ),
        "writes without READY": (
            "!= loading)", "!= loading && 0)",
            poly.test_a_lost_start_gets_no_coefficient,
        ),
        "waits for a lost word": (
            "wants_more ?", "0 ?",
            partial(poly.test_a_lost_or_repeated_transfer, register="operand", times=0),
        ),
        "allows no gap": ("COEFFICIENT 16u", "COEFFICIENT 1u", SOUND),
        "ignores LAST": (
            "!= flags", "< XGCD_POLY_RESULT_VALID", nonsense("all last words"),
        ),
        "takes q": ("- 1u - residue", "- residue", nonsense("a residue of q")),
        "takes zeros": (
            "| (mask_if_nonzero(any) ^ invertible)", "", nonsense("an inverse of zeros"),
        ),
        "ignores a flag": ("errors & ~XGCD_POLY_ERROR_NO_INVERSE", "0", nonsense("a flag")),
        "any cycle count": ("*cycles != device", "*cycles > device", nonsense("too few cycles")),
        "reads only an inverse that exists": (
            "return unload(", "return !*invertible ? XGCD_OK : unload(",
            partial(poly.test_the_bus_shows_the_same_for_all_operands,
                    name="paged", interrupt=False),
        ),
        "no last wipe": ("xgcd_wipe(device) == XGCD_OK", "1", SOUND),
        "trusts the last wipe": (
            "status, ending)", "status, 0 * ending)", poly.test_a_last_wipe_that_fails_is_reported,
        ),
    },
    "device/device.c": {
        "a wipe does not wait": (
            "return xgcd_device_wipe(&device->port, device->capabilities)",
            "return (port_write(&device->port, XGCD_REG_COMMAND, XGCD_COMMAND_WIPE), 1)", CLEARING,
        ),
        "a probe does not wait": (
            "!xgcd_device_wipe(port, capabilities)",
            "(port_write(port, XGCD_REG_COMMAND, XGCD_COMMAND_WIPE), 0)", CLEARING,
        ),
    },
    "device/steps.h": {
        "takes the degree for a width": (
            "IS_POLY(capabilities) ?", "0 ?", poly.test_other_kinds_of_call_leave_an_inverter_alone,
        ),
        "the polls overflow": ("fits ?", "1 ?", poly.test_the_count_of_polls_does_not_overflow),
    },
}  # fmt: skip
CASES = [(file, name) for file, mutants in MUTANTS.items() for name in mutants]


def test_every_mutant_applies():
    texts = {mutated_text(file, *MUTANTS[file][name][:2]) for file, name in CASES}
    assert len(texts) == len(CASES)


@pytest.mark.slow
@pytest.mark.parametrize(("file", "name"), CASES)
def test_a_broken_driver_is_caught(link_library, connect_inverter, tmp_path, file, name):
    sources = mutated_sources(tmp_path, file, *MUTANTS[file][name][:2])
    connect = partial(connect_inverter, library=link_library(*sources))
    connect()  # It must get as far as the test.
    with pytest.raises(AssertionError):
        MUTANTS[file][name][-1](connect)
