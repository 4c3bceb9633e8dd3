"""Each safeguard of the squarer's driver has a test that fails without it."""

from functools import partial

import pytest
import test_device_vdf as vdf
from c_tools import DRIVER
from device_library import Status
from device_mutating import mutated_sources

SOUND = partial(vdf.test_results_are_the_models, name="even", interrupt=True)
REFUSAL = partial(vdf.test_a_refused_job_never_reaches_the_bus, bits=64, status=Status.BAD_OPERAND)
NONSENSE = vdf.test_an_answer_that_makes_no_sense
STALL = vdf.test_a_job_times_out_once_its_count_has_stood_still_for_max_cycles

# The text of vdf.c to change, what to change it to, and the test that must notice.
MUTANTS = {
    "drops the sign of b": ("n, b->negative,", "n, 0,", SOUND),
    "leaves the interrupt masked": ("XGCD_INTERRUPT_ENABLE", "0", SOUND),
    "reads unused words": (
        "i < used ?",
        "1 ?",
        partial(vdf.test_fewer_bits_than_the_core_has, name="even"),
    ),
    "cuts T to 32 bits": ("(uint32_t)(job->squarings >> 32)", "0", vdf.test_flagged_jobs),
    "cuts a short": (
        "!fits(a->words, n, half)",
        "0",
        partial(REFUSAL, changes={"a": vdf.SHORT.a + 2**32}),
    ),
    "needs no output": (
        "out ? discriminant",
        "1 ? discriminant",
        vdf.test_null_pointers_and_no_bits,
    ),
    "any engine": (
        "== XGCD_ENGINE_VDF",
        "!= 0",
        partial(vdf.test_a_stranger_is_not_written_to, stranger={"capabilities": 2 << 28 | 64}),
    ),
    "keeps a collected job": ("end(job, intact ?", "(intact ?", vdf.test_start_poll_and_collect),
    "aborts nothing": ("job->device ? end", "0 ? end", vdf.test_abort),
    "trusts the last wipe": ("&& !wiped", "&& 0", vdf.test_abort),
    "trusts its writes": ("holds_request(job) ?", "1 ?", vdf.test_a_wrong_word_fails_the_start),
    "takes any job's result": (
        "!holds_request(job) ||",
        "",
        vdf.test_a_job_does_not_take_anothers_result,
    ),
    "misses a late reset": ("intact ?", "1 ?", vdf.test_a_reset_before_any_transfer),
    "ignores a flag": ("!errors &&", "", partial(NONSENSE, forged={"error": 16})),
    "takes too few squarings": (
        "&& job->progress.squarings == job->squarings",
        "",
        partial(NONSENSE, forged={"progress": 2}),
    ),
    "lets a count fall": (
        "squarings < last->squarings ||",
        "",
        partial(vdf.test_a_count_that_falls, register="progress"),
    ),
    "tears a count": ("high == before", "1", vdf.test_a_count_that_carries_during_its_reads),
    "gives up a cycle early": ("> job->device->max_cycles", ">= job->device->max_cycles", STALL),
    "misses a stall": ("stalled || ", "", STALL),
    "misses a dead clock": (
        "|| !job->polls_left",
        "",
        vdf.test_a_clock_that_stands_still_times_out,
    ),
    "waits on a dead clock": (
        "job.polls_left = 1;",
        ";",
        vdf.test_a_job_outlasts_a_wait_unless_its_clock_has_stopped,
    ),
}
SOURCE = (DRIVER / "src/vdf/vdf.c").read_text(encoding="utf-8")


def test_every_mutant_applies():
    assert [name for name, (old, *_) in MUTANTS.items() if SOURCE.count(old) != 1] == []


@pytest.mark.slow
@pytest.mark.parametrize("name", MUTANTS)
def test_a_broken_driver_is_caught(link_library, connect_squarer, tmp_path, name):
    old, new, test = MUTANTS[name]
    sources = mutated_sources(tmp_path, "vdf/vdf.c", old, new)
    connect = partial(connect_squarer, library=link_library(*sources))
    connect()  # It must get as far as the test.
    with pytest.raises(AssertionError):
        test(connect)
