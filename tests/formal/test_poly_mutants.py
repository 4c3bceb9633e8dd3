"""The polynomial engine's proof finds each way in which its timing could leak."""

from tests.support.mutants import Mutant, applying_test, finding_test

MUTANTS = [
    Mutant(
        "a zero head saves the last step",
        "constant-time-poly-flat",
        "claim_same_valid",
        "rtl/poly/flat.py",
        "closing.eq(left == 1)",
        "closing.eq((left == 1) | (working & ~shifted[:bits].any() & (left == 2)))",
    ),
    Mutant(
        "a zero divisor's pivot is not skipped",
        "constant-time-poly-paged",
        "claim_same_valid",
        "rtl/poly/ram_rows.py",
        "self.inverse.valid.eq(holding & past_pivot)",
        "self.inverse.valid.eq(holding & (past_pivot | ~self.invertible))",
        slow=True,
    ),
    Mutant(
        "a bad coefficient stalls the request",
        "constant-time-sntrup761-r3",
        "claim_same_ready",
        "rtl/poly/engine.py",
        "rows.waiting & ~answering",
        "rows.waiting & ~refused & ~answering",
        slow=True,
    ),
]

test_the_proof_finds_the_fault = finding_test(MUTANTS)
test_every_mutant_applies = applying_test(MUTANTS)
