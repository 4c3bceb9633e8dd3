"""The proofs of a bare core's secrecy pass, and find each way in which it could leak."""

import pytest

from tests.support.mutants import Mutant, applying_test, finding_test, kinds_in
from xgcd.cli.app import run

INTERFACE, ONE_SHOT, WIPE = "rtl/interface.py", "rtl/one_shot.py", "rtl/lib/wipe.py"
UNGATED_RESULT = (INTERFACE, "Mux(valid, self.answer, 0)", "self.answer")
UNGATED_REQUEST = (
    INTERFACE,
    "Mux(request.valid & request.ready, request.payload, 0)",
    "request.payload",
)
MUTANTS = [
    Mutant("values show", "residue-sict-inverse-narrow", "zero_unless_valid", *UNGATED_RESULT),
    Mutant("forms show", "residue-vdf-narrow", "zero_unless_valid", *UNGATED_RESULT, slow=True),
    Mutant(
        "the gates open a cycle early",
        "residue-jump-full-narrow",
        "zero_unless_valid",
        ONE_SHOT,
        "self.show_answer(m, showing)",
        "self.show_answer(m, showing | self.finishing)",
        slow=True,
    ),
    Mutant(
        "a reset is no wipe",
        "residue-p25519-pm-narrow",
        "cleared_by_reset",
        "rtl/writer/top.py",
        "~reset if clocking.is_active_low else reset",
        "0",
        slow=True,
    ),
    Mutant(
        "an idle core takes its inputs",
        "residue-jump-inverse-narrow",
        "stays_clear",
        ONE_SHOT,
        "(request.ready & ~request.valid) | ",
        "",
        slow=True,
    ),
    Mutant(
        "a copy of the wipe misses the result",
        "residue-jump-inverse-narrow",
        "cleared_with_result",
        ONE_SHOT,
        " | (offerings[index] & result.ready)",
        "",
        slow=True,
    ),
    Mutant(
        "a gate that powers up open stays open",
        "residue-jump-inverse-narrow",
        "zero_unless_valid",
        "rtl/jump/engine.py",
        "sound & reducer.negate, ~self.result.valid",
        "sound & reducer.negate, reducer.done",
        slow=True,
    ),
    Mutant(
        "a wide row survives",
        "residue-p256",
        "cleared_(by_reset|with_result)",
        WIPE,
        "register._reset_less = False",
        "register._reset_less = register.name == 'second'",
        slow=True,
    ),
    Mutant(
        "the last coefficient is no end",
        "residue-poly-flat",
        "cleared_with_result",
        INTERFACE,
        "result.ready & is_last",
        "result.ready & is_last & self.answer.status.any()",
        slow=True,
    ),
    Mutant("noise is latched", "unaccepted-poly-flat", "nothing_latched", *UNGATED_REQUEST),
    Mutant(
        "noise goes in", "unaccepted-vdf-narrow", "nothing_passed_on", *UNGATED_REQUEST, slow=True
    ),
    Mutant(
        "a waiting request overwrites the job",
        "unaccepted-p25519-pm-narrow",
        "nothing_latched",
        "rtl/pm/engine.py",
        "hold_request(m, fields, idle)",
        "hold_request(m, fields, self.request.valid)",
        slow=True,
    ),
    Mutant(
        "the upper row is not cleared",
        "cleared-ram-poly-paged",
        "overwritten",
        "rtl/poly/paged.py",
        "(swap | sweep.clearing)",
        "swap",
    ),
    Mutant(
        "a chain's upper row is not cleared",
        "cleared-ram-poly-chained",
        "overwritten",
        "rtl/poly/chained.py",
        "upper.write_enable.eq(writing)",
        "upper.write_enable.eq(returning)",
        slow=True,
    ),
    Mutant(
        "the last word is not cleared",
        "cleared-ram-poly-long",
        "overwritten",
        "rtl/poly/sweep.py",
        "with m.If(address == end_of_row):",
        "with m.If(address == end_of_row - 1):",
        slow=True,
    ),
]

test_the_proof_finds_the_fault = finding_test(MUTANTS)
test_every_mutant_applies = applying_test(MUTANTS)


def test_every_kind_of_proof_has_a_mutant():
    kinds = kinds_in("xgcd.formal.ports.secrecy")
    assert {kinds[mutant.proof] for mutant in MUTANTS} == set(kinds.values())


@pytest.mark.parametrize(
    "name", ["residue-sict-inverse-narrow", "unaccepted-poly-flat", "cleared-ram-poly-paged"]
)
def test_quick_proofs(name, tmp_path, capsys):
    assert run(["prove", "--catalogue", name, "--output", str(tmp_path)]) == 0, (
        capsys.readouterr().out
    )
