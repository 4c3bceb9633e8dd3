"""Squarings through the RTL, by way of ``VdfCore``, against chiavdf and plain squaring."""

from dataclasses import asdict

import pytest

from tests.support import chia
from xgcd.host import Core, CoreError, InputError, ToolError, VdfCore
from xgcd.host.simulator import open_simulator
from xgcd.host.vdf_simulator import open_vdf_simulator
from xgcd.model import Design, Status
from xgcd.model.vdf import Form, VdfRequest
from xgcd.model.vdf.core import run

SEED = bytes(range(32))
NARROW = Design(engine="vdf", width=64)
D64 = chia.discriminant(SEED, 64)
D2048 = -(3**1292 + 5182)  # a negated prime


@pytest.fixture(scope="module")
def core():
    with VdfCore(NARROW) as core:
        yield core


@pytest.fixture(scope="module")
def chia_core():
    with VdfCore(Design(engine="vdf", width=1024)) as core:
        yield core


def form_of(answer):
    return Form(answer.a, answer.b, answer.c)


def plainly(D, iterations, form=(2, 1)):
    form = Form.from_ab(D, *form).reduced()
    for _ in range(iterations):
        form = form.squared()
    return form


def check_rows(core, rows):
    assert rows
    for row in rows:
        answer = core.square(int(row["discriminant"], 0), row["iterations"])
        assert form_of(answer) == Form(*(int(row[name], 0) for name in "abc")), row


def is_short(row):
    return row["bits"] <= 64 and row["iterations"] <= 100


def test_the_short_public_vectors(vectors, core):
    check_rows(core, [row for row in vectors("classgroup.jsonl") if is_short(row)])


@pytest.mark.slow
def test_the_other_public_vectors(vectors, chia_core):
    check_rows(chia_core, [row for row in vectors("classgroup.jsonl") if not is_short(row)])


@pytest.mark.parametrize(("bits", "iterations"), [(16, 10), (40, 10), (64, 1), (64, 30)])
def test_chiavdf_agrees(core, bits, iterations):
    answer = core.square(chia.discriminant(SEED, bits), iterations)
    assert form_of(answer) == chia.squared(SEED, bits, iterations)


@pytest.mark.slow
@pytest.mark.parametrize("iterations", [100, 10_000])
def test_1024_bits_match_chiavdf_in_1500_cycles_a_squaring(chia_core, iterations):
    answer = chia_core.square(chia.discriminant(SEED, 1024), iterations)
    assert form_of(answer) == chia.squared(SEED, 1024, iterations)
    assert answer.cycles <= 1500 * iterations


@pytest.mark.slow
def test_2048_bits_match_plain_squaring_in_3000_cycles_a_squaring():
    with VdfCore(Design(engine="vdf", width=2048)) as core:
        answer = core.square(D2048, 200)
    assert form_of(answer) == plainly(D2048, 200)
    assert answer.cycles <= 3000 * 200


@pytest.mark.parametrize("iterations", [0, 3])
@pytest.mark.parametrize(
    ("D", "form"),
    [
        (D64, (1, 1)),
        (D64, (2, -1)),
        (-3, (1, -1)),
        (-7, (2, 1)),  # The default form is not reduced here.
        (-59, (3, 1)),  # 5 modulo 8
        (D64, (2, 2**32 - 1)),
        (D64, (1, 1 - 2**32)),
        (D64, (2, 2**32 + 1)),
        (D64, (2, -(2**32) - 1)),
        (D64, ((1 - D64) // 8, 1)),
    ],
)
def test_a_given_form(core, D, form, iterations):
    assert form_of(core.square(D, iterations, form=form)) == plainly(D, iterations, form)


@pytest.fixture
def forge(core, monkeypatch):
    """Answers in the core's place, and returns the list of the requests that it then gets."""

    def install(**changes):
        requests = []

        def exchange(transfers, results, progress):
            requests.extend(transfers)
            return [{"status": 0, "a": 2, "b": -1, "c": 3, "iterations": 1} | changes], 777

        monkeypatch.setattr(core._session._core, "exchange_many", exchange)
        return requests

    return install


def test_the_host_reduces_only_what_the_ports_cannot_carry_and_squares_nothing(core, forge):
    requests = forge(b=1)  # a sound form, but not the square
    for form in [(3, -1), (2, 2**32 + 1)]:
        assert asdict(core.square(-23, 1, form=form)) == {"a": 2, "b": 1, "c": 3, "cycles": 777}
    assert [(request["a"], request["b"]) for request in requests] == [(3, -1), (2, 1)]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"c": 4}, "does not check out"),
        ({"a": 3, "c": 2}, "does not check out"),
        ({"a": 0}, "does not check out"),
        ({"iterations": 0}, "does not check out"),
        ({"status": Status.BAD_OPERANDS}, "reported BAD_OPERANDS"),
        ({"status": Status.NO_INVERSE, "iterations": 0}, "reported NO_INVERSE"),  # 23 is prime.
    ],
)
def test_a_wrong_answer_is_never_returned(core, forge, changes, cause):
    forge(**changes)
    with pytest.raises(CoreError, match=cause):
        core.square(-23, 1)


def test_a_core_that_counts_past_the_end_is_stopped(monkeypatch):
    with VdfCore(NARROW) as core:
        monkeypatch.setattr(core._session._core, "exchange_many", lambda _, __, report: report(2))
        with pytest.raises(CoreError, match="past the 1 squarings"):
            core.square(-23, 1)


def test_bad_input_leaves_the_core_usable(core):
    with pytest.raises(InputError, match="65 bits, but only 64 fit"):
        core.square(-(2**64) - 7, 1)
    with pytest.raises(InputError, match="from 0 to 2\\^64 - 1, not -1"):
        core.square(-23, -1)
    with pytest.raises(InputError, match=r"after 1 squaring the .* -39 is composite"):
        core.square(-39, 2**64 - 1)
    assert form_of(core.square(-39, 1)) == Form(3, 3, 4)


def test_progress_can_end_a_job():
    def stop(done):
        raise TimeoutError(done)

    with VdfCore(NARROW) as core:
        with pytest.raises(TimeoutError, match=r"^1$"):
            core.square(D64, 2**64 - 1, progress=stop)
        with pytest.raises(ToolError, match="in the middle of a request"):
            core.square(D64, 1)


def test_the_ports_with_no_host_arithmetic():
    with open_vdf_simulator(NARROW) as simulator:
        with pytest.raises(ValueError, match="does not fit its port"):
            simulator.run(VdfRequest(23, 2, 2**32, 1))
        for fields in [(20, 1, 0, 1), (23, 5, 1, 1), (39, 2, 1, 2), (23, 3, -1, 2)]:
            assert simulator.run(VdfRequest(*fields)).result == run(NARROW, VdfRequest(*fields))


@pytest.mark.parametrize("backend", ["amaranth", pytest.param("verilator", marks=pytest.mark.slow)])
def test_each_backend_gives_the_same_cycles_and_a_waveform(core, backend, tmp_path):
    seen = []
    with VdfCore(NARROW, simulator=backend, trace=tmp_path / "run.vcd") as traced:
        assert traced.simulator == backend
        answer = traced.square(-23, 1, form=(2, -1), progress=seen.append)
    assert answer == core.square(-23, 1, form=(2, -1))
    assert set(seen) <= {1}
    assert "$enddefinitions" in (tmp_path / "run.vcd").read_text()


def test_each_kind_of_core_refuses_the_other_kind_of_design():
    with pytest.raises(InputError, match="needs the vdf engine, not pm"):
        VdfCore(Design(width=64))
    with pytest.raises(InputError, match=r"GCD or inverse needs .* not vdf: .* VdfCore"):
        Core(NARROW, port="absent")
    with pytest.raises(InputError, match=r"GCD or inverse needs .* not vdf: .* VdfCore"):
        open_simulator(NARROW).__enter__()
