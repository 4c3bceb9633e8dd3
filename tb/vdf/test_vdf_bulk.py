"""Many jobs through the squarer in Verilator, against plain squaring."""

from collections import Counter
from random import Random

import pytest

from xgcd.host.vdf_simulator import open_vdf_simulator
from xgcd.model import Design, Status
from xgcd.model.vdf import VdfRequest
from xgcd.model.vdf.core import run
from xgcd.tb.lib.marks import slow
from xgcd.tb.vdf.jobs import any_form, any_ports, small_forms

NARROW = Design(engine="vdf", width=64)


def statuses(design, requests):
    """Checks each answer, and counts the verdicts. The simulator enforces the bound on time."""
    seen = Counter()
    with open_vdf_simulator(design, backend="verilator") as core:
        for request in requests:
            result = core.run(request).result
            assert result == run(design, request), request
            seen[result.status] += 1
    return seen


@pytest.mark.parametrize("limit", [160, slow(1500)])
def test_every_form_of_small_discriminants(limit):
    """These have the identity, the ties of the reduction, and forms that share a factor."""
    requests = [VdfRequest(*form, count) for form in small_forms(limit) for count in (0, 1)]
    assert statuses(NARROW, requests).keys() == {Status.OK, Status.NO_INVERSE}


@pytest.mark.parametrize(
    ("width", "count"),
    [(64, 600), slow(64, 20_000), slow(67, 3000), slow(1024, 300), slow(2048, 100)],
)
def test_forms_of_every_shape(width, count):
    design, random = Design(engine="vdf", width=width), Random(count)
    seen = statuses(design, [any_form(design, random, random.randrange(4)) for _ in range(count)])
    assert seen[Status.OK] > count // 2


def test_malformed_requests():
    random = Random(1)
    assert (
        statuses(NARROW, [any_ports(NARROW, random) for _ in range(400)])[Status.BAD_OPERANDS] > 250
    )


def test_the_cycle_counts():
    with open_vdf_simulator(NARROW, backend="verilator") as core:
        runs = [core.run(VdfRequest(0xDB25AE03FCCE164F, 2, 1, count)) for count in (0, 1, 100)]
    assert [each.cycles for each in runs] == [292, 1028, 47684]
