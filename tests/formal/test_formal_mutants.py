"""Each of the plus-minus engine's proofs catches faults in a copy of the generator's source."""

import pytest

from tests.support.mutants import Mutant, applying_test, covering_test, finding_test, mutated_text
from xgcd.formal.pm import catalogue

EARLY_EXIT = ("rtl/pm/engine.py", "(is_zero & ~constant_time)", "is_zero")
MUTANTS = [
    Mutant(
        "shift drops its carry",
        "operators-12",
        "claim_shift",
        "rtl/lib/shift.py",
        "self.i_sum[self.amount - 1] | self.i_carry[self.amount - 1]",
        "0",
    ),
    Mutant(
        "shift extends each word's own sign",
        "operators-12",
        "claim_shift",
        "rtl/lib/shift.py",
        "Cat(self.i_sum[kept], top).as_signed()),\n            self.o_carry.eq(self.i_carry[kept]",
        "self.i_sum.as_signed() >> self.amount),\n"
        "            self.o_carry.eq(self.i_carry.as_signed() >> self.amount",
        slow=True,
    ),
    Mutant(
        "negation lacks its one",
        "operators-12",
        "claim_negate",
        "rtl/lib/carry_save.py",
        "Const(0, self.width), Const(1, 1)",
        "Const(0, self.width), Const(0, 1)",
        slow=True,
    ),
    *(
        Mutant(
            f"adder drops the carry from place {place} alone",
            f"operators-{width}",
            "claim_(add|subtract|choose)",
            "rtl/lib/carry_save.py",
            "Cat(other.pending, outer)",
            f"Cat(other.pending, outer[:{place}], Const(0, 1), outer[{place + 1}:])",
            slow=width > 300,
        )
        for width, place in ((259, 150), (1028, 700))
    ),
    Mutant(
        "checker's own adder drops a carry",
        "sums",
        "claim_(represents|congruent)",
        "formal/lib/sums.py",
        "(x & y) | (x & z) | (y & z)",
        "(x & y) | (x & z)",
        slow=True,
    ),
    Mutant(
        "negative multiple is not inverted",
        "datapath-p25519-pm-narrow",
        "claim_uy_multiple",
        "rtl/pm/step.py",
        "~size if negative else size",
        "size",
        slow=True,
    ),
    Mutant(
        "values have a guard bit too few",
        "datapath-p25519-pm-narrow",
        "claim_ab_(quotient|in_range_of_shift)",
        "rtl/pm/loop.py",
        "value_bits(design) + GUARD_BITS",
        "value_bits(design) + GUARD_BITS - 1",
        slow=True,
    ),
    Mutant(
        "even operand is loaded as it is",
        "datapath-p25519-pm-narrow",
        "claim_a_loaded",
        "rtl/pm/loop.py",
        "Mux(A_even, B, 0)",
        "zero",
        slow=True,
    ),
    Mutant(
        "waiting request overwrites the job",
        "registers-p25519-pm-narrow",
        "claim_follow",
        "rtl/pm/engine.py",
        "hold_request(m, fields, idle)",
        "hold_request(m, fields, self.request.valid)",
        slow=True,
    ),
    Mutant(
        "look-ahead reads a stale delta",
        "control-p25519-pm-narrow",
        "claim_selects",
        "rtl/pm/control.py",
        "delta_negative=next_delta[-1]",
        "delta_negative=self.delta[-1]",
        slow=True,
    ),
    Mutant(
        "look-ahead loses a bit of the multiple",
        "control-pm255",
        "claim_selects",
        "rtl/pm/lookahead.py",
        " + self.offset)",
        " + (self.offset & -2))",
        slow=True,
    ),
    Mutant(
        "delta starts at one",
        "control-p25519-pm-narrow",
        "claim_delta",
        "rtl/pm/control.py",
        "Mux(self.load, 0, next_delta)",
        "Mux(self.load, 1, next_delta)",
        slow=True,
    ),
    Mutant(
        "count is an iteration short",
        "count-p25519-pm-narrow",
        "claim_whole_count",
        "rtl/gcd/counter.py",
        "self.budget.slack - 1",
        "self.budget.slack - 1 - self.budget.cost",
        slow=True,
    ),
    Mutant(
        "loop stalls while the counter runs",
        "count-p25519-pm-narrow",
        "claim_loop_has_run",
        "rtl/pm/engine.py",
        "loop.run.eq(1)",
        "loop.run.eq(counter.count[0])",
        slow=True,
    ),
    Mutant(
        "triple is five times the operand",
        "triples-pm1024-narrow",
        "claim_(uy|mn)_triple",
        "rtl/pm/column.py",
        "self.operand.shift_left(1)",
        "self.operand.shift_left(2)",
        slow=True,
    ),
    Mutant(
        "loop starts before the triple has settled",
        "triples-pm1024",
        "claim_(uy|mn)_triple",
        "rtl/pm/column.py",
        "self._tripler.latency + 1",
        "self._tripler.latency",
        slow=True,
    ),
    Mutant(
        "result does not wait for ready",
        "handshake-p25519-pm-narrow",
        "claim_result_stays_valid",
        "rtl/one_shot.py",
        "(result.valid & result.ready)",
        "result.valid",
    ),
    Mutant(
        "result is a cycle later than stated",
        "handshake-p25519-pm-narrow",
        "claim_result_on_time",
        "rtl/pm/engine.py",
        "iterations + 2",
        "iterations + 1",
        slow=True,
    ),
    Mutant(
        "wide operand is not flagged",
        "flags-p25519-pm-narrow",
        "claim_flags_bad_operands",
        "rtl/gcd/operands.py",
        "too_many_bits | ~fits",
        "too_many_bits",
        slow=True,
    ),
    Mutant(
        "waiting request spoils the result",
        "no-memory-p25519-pm-narrow",
        "claim_same_result",
        "rtl/pm/engine.py",
        "take_a.eq(b_is_zero & ~check.bad)",
        "take_a.eq(b_is_zero & ~check.bad & ~self.request.valid)",
        slow=True,
    ),
    Mutant(
        "core without a bound always gives up",
        "all-requests-plain-narrow",
        "wrong result",
        "rtl/pm/engine.py",
        "converged.eq(is_zero)",
        "converged.eq(0)",
        slow=True,
    ),
    Mutant(
        "core without a bound runs even operands",
        "all-requests-plain-narrow",
        "wrong result",
        "rtl/gcd/operands.py",
        " | ~has_odd(self.design, self.a, self.b)",
        "",
        slow=True,
    ),
    Mutant(
        "negative inverse is not reduced",
        "all-requests-p25519-pm-narrow",
        "wrong result",
        "rtl/gcd/finisher.py",
        "m.d.sync += step_up",
        "m.d.sync += []",
        slow=True,
    ),
    Mutant(
        "reported count leaks an operand's bit",
        "constant-time-p25519-pm-narrow",
        "claim_same_iterations",
        "rtl/pm/engine.py",
        "result.iterations.eq(self.counter.count)",
        "result.iterations.eq(self.counter.count ^ self.check.a[0])",
        slow=True,
    ),
    Mutant("early exit", "constant-time-p25519-pm-narrow", "claim_same_valid", *EARLY_EXIT),
    Mutant("early exit", "constant-time-p25519-pm", "claim_same_valid", *EARLY_EXIT, slow=True),
]

test_the_proof_finds_the_fault = finding_test(MUTANTS)
test_every_mutant_applies = applying_test(MUTANTS)
test_every_kind_of_proof_has_a_mutant = covering_test(catalogue, MUTANTS)


def test_a_mutant_that_does_not_apply_is_an_error():
    with pytest.raises(ValueError, match="0 times"):
        mutated_text(MUTANTS[0]._replace(old="no such text"))
