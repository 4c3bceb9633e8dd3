"""Each of the short-iteration engine's proofs catches faults in a copy of the source."""

from tests.support.mutants import Mutant, applying_test, covering_test, finding_test
from xgcd.formal.sict import catalogue

ENGINE, SEQUENCER = "rtl/sict/engine.py", "rtl/sict/sequencer.py"
MUTANTS = [
    Mutant(
        "result keeps circling",
        "handshake-sict-inverse-narrow",
        "claim_result_holds_still",
        "rtl/sict/column.py",
        "(phase.done, held)",
        "(phase.done, held.rotate_right(1))",
    ),
    Mutant(
        "operand may be one bit too wide",
        "flags-sict-inverse-narrow",
        "claim_flags_bad_operands",
        SEQUENCER,
        "left <= place",
        "left < place",
        slow=True,
    ),
    Mutant(
        "loop is an iteration short",
        "count-sict-full-narrow",
        "claim_exact_cycles",
        SEQUENCER,
        "left.eq(self.iterations)",
        "left.eq(self.iterations - 1)",
        slow=True,
    ),
    Mutant(
        "Montgomery flag is read from the port during the job",
        "count-sict-inverse-narrow",
        "claim_exact_cycles",
        SEQUENCER,
        "self.montgomery, phase.idle",
        "self.montgomery, phase.idle | phase.setup",
        slow=True,
    ),
    Mutant(
        "even value skips the doublings",
        "constant-time-sict-inverse-narrow",
        "claim_same_valid",
        ENGINE,
        "request.montgomery if",
        "request.montgomery & request.a[0] if",
        slow=True,
    ),
    Mutant(
        "reported count leaks an operand's bit",
        "constant-time-sict-full-narrow",
        "claim_same_iterations",
        ENGINE,
        "iterations.eq(sequencer.iterations)",
        "iterations.eq(sequencer.iterations ^ self.x.result[0])",
        slow=True,
    ),
    Mutant(
        "large modulus is ignored",
        "constant-time-sict255",
        "claim_same_ready",
        "rtl/one_shot.py",
        "ready & ~request.valid)",
        "ready & (~request.valid | request.payload.b[-1]))",
        slow=True,
    ),
    Mutant(
        "waiting request spoils the result",
        "no-memory-sict-inverse-narrow",
        "claim_same_result",
        "rtl/one_shot.py",
        "self.show_answer(m, showing)",
        "self.show_answer(m, showing & ~request.valid)",
        slow=True,
    ),
    Mutant(
        "inverse modulo 1 is not folded",
        "all-requests-sict-inverse-narrow",
        "wrong result",
        ENGINE,
        "move | phase.double | phase.fold",
        "move | phase.double",
        slow=True,
    ),
    Mutant(
        "x decides the halving for an even b too",
        "all-requests-sict-full-narrow",
        "wrong result",
        ENGINE,
        "Mux(b_is_odd, odd, self.y.odd.as_value())",
        "odd",
        slow=True,
    ),
]

test_the_proof_finds_the_fault = finding_test(MUTANTS)
test_every_mutant_applies = applying_test(MUTANTS)
test_every_kind_of_proof_has_a_mutant = covering_test(catalogue, MUTANTS)
