"""Prepared moduli. What ``Bench.prepare`` returns checks each answer, and that x does not stay."""

import pytest
from device_library import OBJECT_BYTES, Path, Status, words
from rv32 import number
from test_device_calls import EACH_JOB, JOBS, Slow, SlowInterrupted, registers_of
from test_device_results import PROTOCOLS, WAYS, expected_reason

from xgcd.model import MODULI


def prepared(connect, job, **options):
    core, bits, x, m = JOBS[job]
    bench = connect(core)
    bench.bus = Slow(bench.master)
    status, invert = bench.prepare(m, bits, **options)
    assert status is Status.OK
    return bench, invert, x


def sends_the_modulus(bench):
    return "call" in registers_of(bench)


@EACH_JOB
@pytest.mark.parametrize("layout", ["apart", "on a", "across a"])
def test_each_call_sends_only_its_number(connect_either, job, layout):
    bench, invert, x = prepared(connect_either, job)
    _, bits, _, m = JOBS[job]
    for each in (x, 0, 1, m, m - 1, 2**bits - 1, *[2**bits] * (bits % 32 > 0)):
        assert invert(each, layout=layout).reason is Status.OK
        assert len(bench.values("operand")) == words(bits)


@pytest.mark.parametrize("core", ["full", "inverter", "variable", "scaled", "limb"])
@WAYS
@PROTOCOLS
def test_any_modulus_on_each_core(connect, core, interrupt, calls):
    bench = connect(core, interrupt=interrupt, calls=calls)
    bits = min(bench.design.width, 67) - 1
    for m in (2**bits - 1, 2**bits - 2, 1, 0, 2**bits + 1):
        for r_bits in (0, 32 * words(bits), 1):
            status, invert = bench.prepare(m, bits, r_bits)
            assert status is (Status.OK if 0 < m < 2**bits else Status.BAD_OPERAND)
            for x in (11, 6):
                assert invert(x).reason is expected_reason(bench.design, "invert", bits)


def test_montgomery_form_takes_no_more_transfers(connect_either):
    bench, invert, a = prepared(connect_either, "curve", r_bits=256)
    m, r = MODULI["p256"], 2**256
    assert invert(a * r % m).result == pow(a, -1, m) * r % m
    assert len(bench.values("operand")) == 8


@EACH_JOB
@pytest.mark.parametrize("event", ["wipe", "reset", "invert", "gcd", "another modulus"])
def test_a_modulus_that_was_lost_is_sent_again(connect_either, job, event):
    bench, invert, x = prepared(connect_either, job)
    if event == "another modulus":
        assert bench.prepare(1009, JOBS[job][1], slot=1)[1](x).reason is Status.OK
    elif event in ("wipe", "reset"):
        bench.wipe() if event == "wipe" else bench.master.reset()
    else:
        bench.call(event, 3, 7, 20, wiped=event == "invert" or not bench.design.inverse_only)
    was_lost = (event, job) != ("gcd", "curve")  # That core cannot do a GCD.
    assert (invert(x).reason, sends_the_modulus(bench)) == (Status.OK, was_lost)
    assert (invert(x).reason, sends_the_modulus(bench)) == (Status.OK, False)


@EACH_JOB
def test_preparing_again_replaces_the_modulus(connect_either, job):
    bench, _, x = prepared(connect_either, job)
    assert bench.prepare(1009, JOBS[job][1])[1](x).reason is Status.OK


@EACH_JOB
def test_a_copy_works(connect_either, job):
    bench, invert, x = prepared(connect_either, job)
    bench.moduli[1][:] = bench.moduli[0]
    assert invert(x, slot=1).reason is Status.OK


@EACH_JOB
@pytest.mark.parametrize("other", ["modulus", "scale"])
def test_another_modulus_at_the_same_address_is_not_taken_for_it(connect_either, job, other):
    """As when two processes share the device, or a copy is put back."""
    bench, invert, x = prepared(connect_either, job)
    _, bits, _, m = JOBS[job]
    saved = bytes(bench.moduli[0])
    bench.prepare(m - 2**40 * (other == "modulus"), bits, 8 * (other == "scale"))
    bench.moduli[0][:] = saved
    is_kept = other == "modulus" or bench.design.with_scale
    assert invert(x).reason is (Status.DEVICE_ERROR if is_kept else Status.OK)
    assert invert(x).reason is Status.OK


@EACH_JOB
@pytest.mark.parametrize("layout", ["apart", "on a"])
def test_a_reset_in_the_middle(connect_either, job, layout):
    bench, invert, x = prepared(connect_either, job)
    invert(x)
    for moment in (3, len(bench.log) - 2, len(bench.log) - 1):
        bench.bus = SlowInterrupted(bench.master, moment, bench.master.reset)
        assert invert(x, layout=layout).reason is Status.DEVICE_ERROR
        bench.bus = Slow(bench.master)
        assert invert(x).reason is Status.OK


@EACH_JOB
def test_release_leaves_nothing(connect_either, job):
    bench, invert, x = prepared(connect_either, job)
    invert(x)
    assert not bench.is_wiped()
    assert bench.invoke("release", bench.moduli[0]) is Status.OK
    assert bench.is_wiped()
    assert bench.moduli[0] == bytes(OBJECT_BYTES)
    arguments = bench.moduli[0], number(0, 256), number(x, 256), None
    assert (bench.invoke("invert_prepared", *arguments), bench.log) == (Status.BAD_ARGUMENT, [])


def test_release_after_preparing_again_was_refused(connect):
    bench, _, _ = prepared(connect, "narrow")
    assert bench.invoke("prepare", bench.device, bench.moduli[0], None, 70) is Status.BAD_ARGUMENT
    assert bench.invoke("release", bench.moduli[0]) is Status.OK
    assert bench.is_wiped()


@EACH_JOB
@pytest.mark.parametrize("missing", ["out", "x"])
def test_a_refused_call_leaves_no_number(connect_either, job, missing):
    bench, invert, x = prepared(connect_either, job)
    arguments = {"out": number(1, 256), "x": number(x, 256)} | {missing: None}
    status = bench.invoke("invert_prepared", bench.moduli[0], *arguments.values(), None)
    assert status is Status.BAD_ARGUMENT
    assert bench.is_wiped(besides=("b", "config", "owner"))
    assert invert(x).path is Path.HARDWARE


@pytest.mark.parametrize("layout", ["apart", "on a"])
def test_a_mapped_call_runs_and_leaves_the_same_for_all_secrets(connect_mapped, layout):
    bench, seen = connect_mapped("curve"), set()
    bench.pace = 40
    machine = bench.library.machine
    for x, m in [(3**160, 2**255 - 19), (0, 2**255 - 1), (2**255, 7), (5, 2**255 + 1)]:
        _, invert = bench.prepare(m, 255)
        preparing = (tuple(machine.trace), machine.remains)
        invert(x, layout=layout)
        seen.add((preparing, tuple(machine.trace), machine.remains))
    assert len(seen) == 1
