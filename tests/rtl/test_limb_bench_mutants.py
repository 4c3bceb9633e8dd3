"""Each of the limb engine's benches catches faults in a copy of the source."""

import pytest

from tests.support.mutants import Mutant, applying_test, cases, faulty_verilog
from xgcd.tb.lib.launch import BenchError, run_bench
from xgcd.tb.limb.test_limb_benches import WRITE_PORT, core

LOCKSTEP, STREAMS = "limb.bench_lockstep", "limb.bench_limb_streams"
EVERY_PASS = "every_pass_matches_the_model"


def mutant(name, bench, test, file, old, new):
    return Mutant(name, bench, test, f"rtl/limb/{file}.py", old, new, slow=True)


MUTANTS = [
    mutant("a multiple is unsigned", LOCKSTEP, EVERY_PASS, "row",
           "low[-1].replicate(2) | self.more", "self.more"),
    mutant("η is off by one", LOCKSTEP, EVERY_PASS, "divsteps",
           "subtracts | is_minus_one", "subtracts"),
    mutant("a zero d has a sign", LOCKSTEP, EVERY_PASS, "verdict",
           "signs_differ & d_is_not_zero", "signs_differ"),
    mutant("the closing pass adds too little", LOCKSTEP, EVERY_PASS, "loop",
           "(0, 0, -1, -2)", "(0, 0, -1, -1)"),
    mutant("a narrow multiplier drops a carry", LOCKSTEP, EVERY_PASS, "product",
           "low[LIMB_BITS:], carry)", "low[LIMB_BITS:], carry & high[0])"),
    mutant("only the lowest limb of f is tested", "gcd.bench_results", "structured", "verdict",
           "f ^ self.first", "(f ^ self.first) * self.first"),
    mutant("the width is read from every transfer", STREAMS, "limbs_that_are_left_out", "loader",
           "operands.operand_bits, ~begun", "operands.operand_bits, self.taken"),
    mutant("extra limbs overwrite the last", STREAMS, "limbs_that_are_left_out", "loader",
           "present & ~is_full", "present"),
    mutant("the RAM reads on during a stall", STREAMS, "limbs_that_are_left_out", "unloader",
           "Mux(moves, place, answered_place)", "place"),
]  # fmt: skip


@pytest.mark.parametrize("fault", cases(MUTANTS))
def test_the_bench_finds_the_fault(fault, tmp_path):
    design = core(80, 4 if "product" in fault.file else 12)
    text = faulty_verilog(fault, design, tmp_path)
    with pytest.raises(BenchError, match=rf"\n{fault.complaint}\w*: (failure|error)"):
        run_bench(f"xgcd.tb.{fault.proof}", design, jobs=4, verilog=text, probes=WRITE_PORT)


test_every_mutant_applies = applying_test(MUTANTS)
