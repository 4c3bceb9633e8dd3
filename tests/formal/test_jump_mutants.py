"""Each of the jump engine's proofs catches faults in a copy of the source."""

from itertools import product

from tests.formal.test_jump_result_mutants import MUTANTS as OF_THE_RESULT
from tests.formal.test_self_check import MUTANTS as OF_THE_SELF_CHECK
from tests.support.mutants import Mutant, applying_test, covering_test, finding_test
from xgcd.formal.catalogue import PROOFS
from xgcd.formal.jump import catalogue
from xgcd.model import Design
from xgcd.model.engines.jump import MAX_STEPS
from xgcd.model.jump import goes_downward
from xgcd.rtl.jump.binary import pace

CHOOSER, COLUMN, ENGINE, LOOP, MULTIPLES = (
    f"rtl/jump/{name}.py" for name in ("chooser", "column", "engine", "loop", "multiples")
)
RATIO, REDUCER, ROW, SEQUENCER, SLOT, TERMS = (
    f"rtl/jump/{name}.py" for name in ("ratio", "reducer", "row", "sequencer", "slot", "terms")
)
MUTANTS = [
    Mutant(
        "the entries lose their signs",
        "loop-jump-inverse-narrow",
        "wrong sum in engine.loop.fg",
        ROW,
        "self.first.word.as_signed()",
        "self.first.word",
    ),
    Mutant(
        "two borrows at one place are corrected as one",
        "loop-jump-full-narrow",
        "wrong sum",
        TERMS,
        "(p, q, p + q)",
        "(p, q, p)",
        slow=True,
    ),
    Mutant(
        "carry from the low places needs both words",
        "loop-jump-inverse-narrow",
        "(do not cancel|wrong sum)",
        ROW,
        "left[self._steps - 1] | right[self._steps - 1]",
        "left[self._steps - 1] & right[self._steps - 1]",
        slow=True,
    ),
    Mutant(
        "two carry chains carry into one place",
        "loop-jump-chains-2",
        "(do not cancel|wrong sum)",
        "rtl/jump/chains.py",
        "place - len(ones) + index",
        "place - len(ones)",
        slow=True,
    ),
    Mutant(
        "one place of a wide word is dropped",
        "loop-inverse255",
        "wrong sum",
        ROW,
        "self.second.word.as_signed()",
        "self.second.word.as_signed() & ~(1 << 200)",
        slow=True,
    ),
    Mutant(
        "a copy of the select lines is a cycle late",
        "loop-inverse255",
        "f does not hold still",
        "rtl/lib/logic.py",
        'delayed(m, f"{name}_copy{index}", value)',
        'delayed(m, f"{name}_copy{index}", delayed(m, "late", value) if index else value)',
        slow=True,
    ),
    Mutant(
        "coefficients have no room for their borrows",
        "loop-jump-options-narrow",
        "no room for the borrows of column de",
        LOOP,
        "for extra in (2, 3)",
        "for extra in (2, 2)",
        slow=True,
    ),
    Mutant(
        "an even b takes its multiples from a, not from -a",
        "loop-jump-full-narrow",
        "wrong multiple of a",
        LOOP,
        "~self.a[:steps]",
        "self.a[:steps]",
        slow=True,
    ),
    Mutant(
        "borrows survive a load",
        "loop-jump-inverse-narrow",
        "wrong value written to g",
        COLUMN,
        ", self.second.borrows.eq(0)]",
        "]",
        slow=True,
    ),
    Mutant(
        "a row is 2 short of its sum",
        "loop-jump-full-narrow",
        "wrong sum",
        ROW,
        "if one is not None][1:]",
        "if one is not None][2:]",
        slow=True,
    ),
    Mutant(
        "a resting row adds its borrows",
        "hold-jump-steps-2",
        "f does not hold still",
        COLUMN,
        "rows[0].ignore_borrows.eq(self.rest)",
        "rows[0].ignore_borrows.eq(0)",
        slow=True,
    ),
    Mutant(
        "a resting row takes new borrows",
        "hold-jump-chains-1",
        "f does not hold still",
        COLUMN,
        '"resting", self.rest',
        '"resting", self.rest & self.load',
        slow=True,
    ),
    Mutant(
        "a resting loop goes on looking up jumps",
        "hold-jump-steps-1",
        "wrong value written to the select lines",
        CHOOSER,
        "self.load | self.rest",
        "self.load",
        slow=True,
    ),
    Mutant(
        "a lowest word misses the load",
        "hold-jump-steps-1",
        "low_copy0 is not selected from the next lines and entries",
        COLUMN,
        "row.next_second.eq(words[1])",
        "row.next_second.eq(rows[1].result.word)",
        slow=True,
    ),
    Mutant(
        "a lowest word is selected from the other entry",
        "loop-jump-inverse-narrow",
        "wrong sum in engine.loop.fg.row1",
        ROW,
        "(self.next_first, self.next_second)",
        "(self.next_first, self.next_first if self.row else self.next_second)",
        slow=True,
    ),
    Mutant(
        "a wipe fills a lowest word with ones",
        "hold-jump-steps-2",
        "a wipe leaves a wrong word",
        SLOT,
        "(held,) = copied(m, name, Cat(chosen[zeros:], *ones), 1)",
        'flip = (lambda word: ~word) if name == "slot3_low" else Cat; '
        "held = flip(copied(m, name, flip(Cat(chosen[zeros:], *ones)), 1)[0])",
        slow=True,
    ),
    Mutant(
        "an early word is not the lowest word",
        "hold-jump-steps-4",
        "early_copy0 is no copy",
        SLOT,
        "_select(lines, words, range(width))",
        '_select(lines, words[:: 1 if label == "low" else -1], range(width))',
        slow=True,
    ),
    Mutant(
        "the early slice adds one word twice",
        "loop-jump-dense-narrow",
        "early is not the result",
        ROW,
        '"early", left, right',
        '"early", left, left',
        slow=True,
    ),
    Mutant(
        "the look-ahead's bits lose their carry",
        "hold-jump-chains-1",
        "(low|early) is not the result",
        ROW,
        "right[self._steps :], self._carry(left, right)]",
        "right[self._steps :]]",
        slow=True,
    ),
    Mutant(
        "two packed lines change places",
        "loop-jump-chains-2",
        "wrong select line",
        SLOT,
        "Cat(bits[code]) == number",
        "Cat(bits[code][::-1]) == number",
        slow=True,
    ),
    Mutant(
        "two downward multiples share a code",
        "loop-jump-sparse-3",
        "wrong select line in engine.loop.de.row1",
        SLOT,
        "if number >> place & 1",
        "if min(number, 6) >> place & 1",
        slow=True,
    ),
    Mutant(
        "a run of zeros drops the carry into it",
        "loop-jump-sparse-3",
        "(do not cancel|wrong sum in engine.loop.de)",
        "rtl/jump/sparse.py",
        "Cat(carries.pop(), parts",
        "Cat(carries.pop() & 0, parts",
        slow=True,
    ),
    Mutant(
        "a Sklansky adder lacks its last level",
        "loop-jump-sparse-3",
        "wrong sum in digit",
        "rtl/jump/digit_adders.py",
        "- 1).bit_length()):",
        "- 1).bit_length() - 1):",
        slow=True,
    ),
    Mutant(
        "the moves share the slot that gives 2^K times f",
        "loop-jump-sparse-3",
        "(do not cancel|depends on the jump)",
        TERMS,
        "(1 << steps, 0) not in slot",
        "(1 << steps, 0) in slot",
        slow=True,
    ),
    Mutant(
        "downward multiples clear the negated sum",
        "loop-jump-sparse-2",
        "wrong multiple of b",
        MULTIPLES,
        "pow(sign * (2 * half + 1),",
        "pow(2 * half + 1,",
        slow=True,
    ),
    Mutant(
        "row 0's corrections are a place too low",
        "loop-jump-inverse-narrow",
        "wrong sum in engine.loop.fg.row0",
        ROW,
        "place + 1 - self.row",
        "place",
        slow=True,
    ),
    Mutant(
        "a merged digit lacks a multiple",
        "loop-jump-dense-narrow",
        "sums are not the model's",
        MULTIPLES,
        "- {0},",
        "- {0, -5},",
        slow=True,
    ),
    Mutant(
        "a built-in multiple has the wrong sign",
        "loop-jump-sparse-narrow",
        "wrong sum in engine.loop.de",
        ROW,
        "Const(k // (k & -k) * modulus %",
        "Const(abs(k) // (k & -k) * modulus %",
        slow=True,
    ),
    Mutant(
        "a built-in modulus does not store its result",
        "loop-jump-sparse-narrow",
        "wrong value written to x",
        ENGINE,
        "loop.stored.eq(reducer.x)",
        "loop.stored.eq(reducer.x[1:])",
        slow=True,
    ),
    Mutant(
        "the loop rests for only a cycle",
        "count-jump-sparse-narrow",
        "claim_rests_to_the_end",
        REDUCER,
        "self.rest | third",
        "third",
        slow=True,
    ),
    Mutant(
        "η starts at 1",
        "chooser-jump-inverse-narrow",
        "wrong first eta",
        CHOOSER,
        "Mux(self.load, -steps,",
        "Mux(self.load, 1 - steps,",
        slow=True,
    ),
    Mutant(
        "a swap takes 1 from η",
        "chooser-jump-full-narrow",
        "wrong next eta",
        TERMS,
        "jump.offset + jump.negates",
        "jump.offset",
        slow=True,
    ),
    Mutant(
        "f is its own inverse modulo 16",
        "chooser-jump-dense-narrow",
        "wrong ratio",
        RATIO,
        "pow(2 * half + 1, -1, 1 << steps)",
        "2 * half + 1",
        slow=True,
    ),
    Mutant(
        "a distant η is clamped to the wrong end",
        "chooser-jump-sparse-2",
        "wrong clamped eta",
        CHOOSER,
        "Mux(is_near, moved[-1], turned[-1])",
        "Mux(is_near, moved[-1], eta[-1])",
        slow=True,
    ),
    Mutant(
        "one entry of the table is its neighbour's",
        "chooser-jump-quickest-narrow",
        "wrong jump for eta = 2 and g/f = 19",
        CHOOSER,
        "(value, found)]",
        "(value, found + ((value, found) == (2, 19)))]",
        slow=True,
    ),
    Mutant(
        "the chooser reads g's bits in reverse",
        "hold-jump-steps-4",
        "early_g is not from row g",
        LOOP,
        "chooser.early_g.eq(fg.early_second)",
        "chooser.early_g.eq(fg.early_second[::-1])",
        slow=True,
    ),
    Mutant(
        "a weight multiplies the other entry",
        "loop-jump-inverse-narrow",
        "wrong sum in the excess",
        MULTIPLES,
        "enumerate((self.first, self.second))",
        "enumerate((self.second, self.first))",
        slow=True,
    ),
    Mutant(
        "a digit's lines are decoded in reverse",
        "loop-jump-quickest-narrow",
        "wrong lines in row",
        MULTIPLES,
        "for value in values]",
        "for value in values[::-1]]",
        slow=True,
    ),
    Mutant(
        "an even b takes its multiples from n and m",
        "loop-jump-full-narrow",
        "not those of column mn",
        LOOP,
        "Cat(mn.low_first, mn.low_second,",
        "Cat(mn.low_second, mn.low_first,",
        slow=True,
    ),
    Mutant(
        "result does not wait for ready",
        "handshake-jump-inverse-narrow",
        "claim_result_stays_valid",
        "rtl/one_shot.py",
        "(result.valid & result.ready)",
        "result.valid",
        slow=True,
    ),
    Mutant(
        "raw e runs on under the result",
        "handshake-jump-options-narrow",
        "claim_result_holds_still",
        ENGINE,
        "with m.If(ran):",
        'with m.If(ran | (letter == "e")):',
        slow=True,
    ),
    Mutant(
        "a scale of 1 is refused for b = 0",
        "flags-jump-options-narrow",
        "claim_flags_bad_operands",
        ENGINE,
        "~scale[1:]",
        "~scale",
        slow=True,
    ),
    Mutant(
        "the raw state misses an iteration that is counted",
        "count-jump-options-narrow",
        "claim_runs_once",
        SEQUENCER,
        "self.first | counter.advance",
        "self.first | (counter.advance & (counter.count != 1))",
        slow=True,
    ),
    Mutant(
        "a fixed count ends early",
        "count-jump-options-narrow",
        "claim_(copied_in_time|whole_count)",
        SEQUENCER,
        "self.constant_time | counted",
        "self.constant_time",
        slow=True,
    ),
    Mutant(
        "early exit in constant time",
        "constant-time-jump-options-narrow",
        "claim_same_valid",
        SEQUENCER,
        "self.is_zero & ~self.fixed",
        "self.is_zero",
        slow=True,
    ),
    Mutant(
        "waiting request spoils the result",
        "no-memory-jump-full-narrow",
        "claim_same_result",
        "rtl/one_shot.py",
        "self.show_answer(m, showing)",
        "self.show_answer(m, showing & ~request.valid)",
        slow=True,
    ),
    Mutant(
        "no inverse is not zeroed",
        "all-requests-jump-inverse-narrow",
        "wrong result",
        ENGINE,
        "sound &= reducer.coprime",
        "sound &= 1",
        slow=True,
    ),
]

test_the_proof_finds_the_fault = finding_test(MUTANTS)
test_every_mutant_applies = applying_test(MUTANTS)
test_every_kind_of_proof_has_a_mutant = covering_test(
    catalogue, [*MUTANTS, *OF_THE_RESULT, *OF_THE_SELF_CHECK]
)


def test_the_loop_of_a_narrow_core_is_proved():
    assert PROOFS["loop-jump-inverse-narrow"].work()


def test_every_kind_of_reducer_is_proved():
    def kind(design):
        return pace(design), goes_downward(design), design.inverse_only

    kinds = ({}, {"inverse_only": True}, {"modulus": 3}, {"modulus": 3, "with_scale": True})
    possible = {
        kind(Design(engine="jump", width=width, steps=steps, carry_chains=chains, **options))
        for width, steps, chains, options in product(
            [1 << n for n in range(3, 13)], range(1, MAX_STEPS + 1), (False, True), kinds
        )
    }
    assert possible == set(map(kind, catalogue.DESIGNS.values()))
