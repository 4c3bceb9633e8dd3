"""``PolyCore`` and ``open_poly_simulator``, on the simulated RTL of a tiny ring."""

from itertools import islice
from random import Random

import pytest

from tests.support import poly_oracle as oracle
from xgcd.host import Core, CoreError, InputError, PolyCore, ToolError, VdfCore
from xgcd.host.poly_simulator import open_poly_simulator
from xgcd.host.sim.session import TimedResult
from xgcd.model import Design, Status
from xgcd.model.poly import Ring, schedule
from xgcd.model.poly import core as model
from xgcd.model.stimulus.polynomials import polynomials
from xgcd.tb.lib.marks import needs_verilator

TINY = Design(engine="poly", ring="7:x^5-x-1")
FACTOR = [3, -1, 1]  # of the modulus

BACKENDS = [pytest.param("verilator", marks=needs_verilator), "amaranth"]


@pytest.fixture
def core():
    with PolyCore(TINY) as opened:
        yield opened


@pytest.mark.parametrize("backend", BACKENDS)
def test_the_ports_show_the_models_results(backend):
    statuses = set()
    with open_poly_simulator(TINY, backend=backend) as simulator:
        for job in islice(polynomials(Ring.parse(TINY.ring), Random(1)), 12):
            run = simulator.run(job)
            assert run == TimedResult(model.run(TINY, job), schedule.cycles(TINY))
            statuses.add(run.result.status)
    assert statuses == {Status.OK, Status.NO_INVERSE, Status.BAD_OPERANDS}


@pytest.mark.parametrize(
    ("job", "cause"),
    [([1] * 4, "not 4"), ([1] * 6, "not 6"), ([8] * 5, "3-bit port"), ([-1] * 5, "3-bit port")],
)
def test_what_the_port_cannot_carry_is_refused(job, cause):
    with open_poly_simulator(TINY) as simulator:
        with pytest.raises(ValueError, match=cause):
            simulator.run(job)
        assert simulator.run([2, 0, 0, 0, 0]).result.coefficients == (4, 0, 0, 0, 0)


def test_any_integers_and_short_lists(core):
    random = Random(2)
    for length in [*range(6)] * 5:
        operand = [random.randint(-(10**30), 10**30) for _ in range(length)]
        assert core.invert(iter(operand)).inverse == oracle.centred_inverse(core.ring, operand)


@pytest.mark.parametrize(
    ("operand", "inverse"),
    [
        ([], None),
        ([7, -14], None),
        (FACTOR, None),
        ([1], [1, 0, 0, 0, 0]),
        ([2], [-3, 0, 0, 0, 0]),
        ([0, 1], [-1, 0, 0, 0, 1]),
    ],
)
def test_zero_a_zero_divisor_constants_and_x_all_take_the_same_time(core, operand, inverse):
    assert vars(core.invert(operand)) == {"inverse": inverse, "cycles": schedule.cycles(TINY)}


def test_a_refused_polynomial_leaves_the_core_usable(core):
    with pytest.raises(InputError, match=r"has 6 coefficients, but one in 7:.* has at most 5"):
        core.invert([1, 0, 0, 0, 0, 0])
    with pytest.raises(TypeError):
        core.invert([1.0])
    assert core.invert([-1]).inverse == [-1, 0, 0, 0, 0]


def test_each_core_refuses_the_others_designs():
    with pytest.raises(InputError, match="needs the poly engine, not pm"):
        PolyCore(Design(width=8))
    with pytest.raises(InputError, match=r"use `xgcd poly-invert` or PolyCore"):
        Core(TINY)
    with pytest.raises(InputError, match="needs the vdf engine, not poly"):
        VdfCore(TINY)


def test_a_closed_core_says_so(core):
    core.close()
    with pytest.raises(ToolError, match="is closed"):
        core.invert([1])


def forge(core, monkeypatch, coefficients, statuses=(Status.OK,) * 5, lasts=(0, 0, 0, 0, 1)):
    """Answers in the core's place, leading coefficient first. Returns the values that it gets."""
    sent = []

    def exchange_many(requests, results, progress):
        sent.extend(request["coefficient"] for request in requests)
        transfers = zip(statuses, coefficients, lasts, strict=True)
        return [{"status": s.value, "coefficient": c, "last": e} for s, c, e in transfers], 777

    monkeypatch.setattr(core._session._core, "exchange_many", exchange_many)
    return sent


def test_the_answer_is_the_cores_and_the_leading_coefficient_goes_first(core, monkeypatch):
    sent = forge(core, monkeypatch, [1, 0, 0, 0, 6])
    assert vars(core.invert([0, -6])) == {"inverse": [-1, 0, 0, 0, 1], "cycles": 777}
    assert sent == [0, 0, 0, 1, 0]


@pytest.mark.parametrize(
    ("operand", "status", "coefficients", "cause"),
    [
        ([0, 1], Status.OK, [1, 0, 0, 1, 6], "does not check out"),
        ([0, 1], Status.OK, [2, 0, 0, 0, 5], "does not check out"),  # twice the inverse
        ([0, 1], Status.OK, [1, 0, 7, 0, 6], "does not check out"),  # right, but not reduced
        (FACTOR, Status.OK, [0] * 5, "does not check out"),
        ([0, 1], Status.NO_INVERSE, [0] * 5, "but there is an inverse"),
        ([0, 1], Status.BAD_OPERANDS, [0] * 5, "reported BAD_OPERANDS"),
        ([0, 1], Status.NOT_CONVERGED, [1, 0, 0, 0, 6], "reported NOT_CONVERGED"),
    ],
)
def test_a_lying_core_is_caught(core, monkeypatch, operand, status, coefficients, cause):
    forge(core, monkeypatch, coefficients, [status] * 5)
    with pytest.raises(CoreError, match=cause):
        core.invert(operand)


def test_an_error_tells_nothing_of_the_operand(core, monkeypatch):
    forge(core, monkeypatch, [0] * 5)
    messages = set()
    for operand in ([1], [3, 1, 4, 1, 5]):
        with pytest.raises(CoreError, match="does not check out") as caught:
            core.invert(operand)
        messages.add(str(caught.value))
    assert len(messages) == 1


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"lasts": [0] * 5}, "as its last"),
        ({"lasts": [0, 0, 0, 1, 1]}, "as its last"),
        ({"statuses": [Status.NO_INVERSE, *[Status.OK] * 4]}, "changed its status"),
    ],
)
def test_transfers_that_are_not_one_result_end_the_simulator(core, monkeypatch, changes, cause):
    forge(core, monkeypatch, [1, 0, 0, 0, 6], **changes)
    with pytest.raises(ToolError, match=cause):
        core.invert([0, 1])
    with pytest.raises(ToolError, match="open a new one"):
        core.invert([0, 1])


@pytest.mark.slow
def test_an_error_from_progress_ends_a_long_job_even_with_a_trace(tmp_path):
    seen = []

    def report(cycles):
        seen.append(cycles)
        if len(seen) == 3:
            raise TimeoutError

    design = Design(engine="poly", ring="2:x^20000+1", lanes=1)
    with pytest.raises(TimeoutError), PolyCore(design, trace=tmp_path / "w.vcd") as core:
        core.invert([1], progress=report)
    assert 0 < seen[0] < seen[1] < seen[2] < schedule.cycles(design)
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_a_ring_whose_spelling_is_too_long_for_a_command_line():
    degree, notices = 20_000, []
    ring = "2:" + "+".join(f"x^{power}" for power in range(degree + 1))
    with PolyCore(Design(engine="poly", ring=ring), notify=notices.append) as core:
        assert core.invert([0, 1]).inverse == [1] * degree
    assert all(len(notice) < 200 for notice in notices)
