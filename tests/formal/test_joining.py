"""An argument must join up, and a fact stands only if all that it rests on does."""

from dataclasses import replace

import pytest

from xgcd.formal import promises
from xgcd.formal.argument import argument
from xgcd.formal.lib.errors import NotProvedError
from xgcd.formal.lib.joining import check_joins, check_needed, established
from xgcd.formal.lib.proof import inferred
from xgcd.model import PRESETS, Design


def step(name, assumes="", earlier=""):
    """It gives its name in capitals."""
    return inferred(name, "", gives=[name.upper()], assumes=assumes, assumes_earlier=earlier)


@pytest.mark.parametrize(
    ("proofs", "complaint"),
    [
        ([step("a"), step("b", "AC")], "b assumes what nothing gives: C"),
        ([step("a", earlier="B")], "a assumes what nothing gives: B"),
        ([step("a", "B"), step("b", "C"), step("c", "A")], "assume each other"),
        ([step("a", "A")], "assume each other: a"),
        ([step("a"), step("A")], "2 proofs with the fact 'A'"),
        ([step("a"), step("a")], "2 proofs with the name 'a'"),
    ],
)
def test_a_gap_or_a_circle_is_refused(proofs, complaint):
    with pytest.raises(NotProvedError, match=complaint):
        check_joins(proofs)


def test_an_induction_stands_or_falls_whole():
    proofs = [step("a", earlier="B"), step("b", "AC"), step("c"), step("d", "A"), step("e")]
    check_joins(proofs)
    assert established(proofs, "abcde") == list("ABCDE")
    assert established(proofs, "abde") == ["E"]
    assert established(proofs, "bcde") == ["C", "E"]


def test_a_proof_that_no_promise_rests_on_is_refused():
    proofs = [step("a", earlier="B"), step("b", "AC"), step("c"), step("d", "C"), step("e", "D")]
    check_needed(proofs, ["A", "E", "only tested"])
    with pytest.raises(NotProvedError, match="no promise rests on d"):
        check_needed(proofs, ["A", "only tested"])


JUMP = Design(engine="jump", width=233, inverse_only=True)


@pytest.mark.parametrize(
    "design",
    [
        JUMP,
        replace(JUMP, with_scale=True, with_raw_state=True, self_check=True),
        PRESETS["p25519-fixed"],
        PRESETS["xgcd1024"],
    ],
)
def test_every_promise_of_a_jump_core_has_a_proof(design):
    assert {fact for proof in argument(design) for fact in proof.gives} >= {
        *promises.promises(design)
    }


@pytest.mark.parametrize(
    "name",
    [
        *(f"bounds-jump-{claim}-{JUMP.steps}" for claim in ("table", "coefficients")),
        *("bounds-divsteps-budget", "count"),
        *("chooser", "loop", "zero-tests", "binary", "reducer", "verdict", "flags", "handshake"),
    ],
)
def test_a_jump_cores_result_rests_on(name):
    proofs = argument(JUMP)
    others = [proof for proof in proofs if proof.name != name]
    assert promises.result(JUMP) not in established(proofs, {proof.name for proof in others})
    with pytest.raises(NotProvedError, match="what nothing gives"):
        check_joins(others)
