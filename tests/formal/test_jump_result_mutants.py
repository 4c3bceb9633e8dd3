"""The proofs of a jump core's result catch faults, those that random tests miss among them."""

import json
import os
import subprocess
import sys
from dataclasses import replace
from math import gcd
from random import Random

import pytest

from tests.support.mutants import (
    Mutant,
    applying_test,
    faulty_verilog,
    finding_test,
    mutated_text,
)
from xgcd.formal.catalogue import PROOFS
from xgcd.host.sim.netlist import netlist
from xgcd.host.sim.verilator_backend import open_verilator
from xgcd.model import PRESETS, Status
from xgcd.tb.lib.marks import needs_verilator
from xgcd.tb.lib.sources import copy_package

BINARY, ENGINE, REDUCER, SEQUENCER = (
    f"rtl/jump/{name}.py" for name in ("binary", "engine", "reducer", "sequencer")
)


def fault(name, proof, complaint, file, old, new):
    return Mutant(name, proof, complaint, file, old, new, slow=True)


# fmt: off
BLIND_SPOT = fault(
    "the test for f = 1 leaves out place 203", "zero-tests-inverse255", "coprime is wrong",
    REDUCER, "f.matches(1))", "f.matches(1) | 1 << 203)",
)
MUTANTS = [
    BLIND_SPOT,
    fault("the test for g = 0 leaves out place 150", "zero-tests-p256", "is_zero is wrong",
          ENGINE, "g.matches(0))", "g.matches(0) | 1 << 150)"),
    fault("the test for b = 0 leaves out its top", "zero-tests-jump-full-narrow", "b_is_zero",
          REDUCER, '"b_is_zero", ~self.b)', '"b_is_zero", ~self.b[:-1])'),
    fault("f = -1 is not coprime", "zero-tests-jump-inverse-slow", "coprime is wrong",
          REDUCER, "f.matches(-1)", "f.matches(1)"),
    fault("a borrow is lost if it crosses 64 places", "binary-p25519-fixed", "sign of d is wrong",
          BINARY, "is_small & (~lowest | saved))",
          "is_small & (~lowest | saved) & ~(is_small[5:11].all() << 10))"),
    Mutant("a digit of 1 that owes 2 does not borrow", "binary-jump-inverse-slow", "is wrong",
           BINARY, "is_small & (~lowest | saved)", "is_small & ~lowest"),
    fault("a digit that owes 2 takes off only 1", "binary-jump-scaled", "x is wrong at place",
          BINARY, "(saved & asked) | (odd & ~lowest)", "odd & ~lowest"),
    fault("a sign of one cycle leaves out the 1 that negates", "binary-jump-quickest", "is wrong",
          BINARY, "across.carry, across.pending)", "across.carry, Const(0, 1))"),
    fault("the raw state keeps its borrows", "binary-jump-quickest", "raw_f is wrong",
          ENGINE, "copy.word[:-1].eq(bits)",
          "copy.word[:-1].eq(Mux(copy.borrows.any(), copy.word, bits))"),
    fault("the GCD loses its top bit", "binary-jump-full-narrow", "7 bits in gcd",
          REDUCER, '"gcd": Out(design.width)', '"gcd": Out(design.width - 1)'),
    fault("the coefficients load again for one f", "loop-jump-inverse-narrow", "late_load",
          "rtl/jump/loop.py", '"late_load", self.load)',
          '"late_load", self.load | (~self.rest & (self.f.word == 77)))'),
    fault("a negative f gets no last move", "reducer-inverse255", "claim_reduced",
          REDUCER, "subtract | (third & ~below & negate)", "subtract"),
    fault("downward multiples keep the usual first moves", "reducer-p25519-fixed", "claim_reduced",
          REDUCER, "if goes_downward(self.design):", "if False:"),
    fault("a sign of one cycle is read after two", "reducer-jump-quickest", "claim_reduced",
          REDUCER, "stage[self.pace.before :]", "stage[1:]"),
    fault("the loop rests a cycle late", "reducer-jump-inverse-slow", "claim_reduced",
          REDUCER, "self.rest | third", "self.rest | stage[4]"),
    fault("a row with b = 0 is reduced too", "reducer-jump-full-narrow", "claim_one_move",
          REDUCER, "self.subtract.eq(moves & (", "self.subtract.eq(1 & ("),
    fault("the test for a zero g is read late", "verdict-jump-quickest-narrow", "claim_(status|x)",
          SEQUENCER, "ALL_SET_LATENCY - self.lag)", "ALL_SET_LATENCY + 1 - self.lag)"),
    fault("bad operands are in time only for the status", "verdict-jump-options-narrow", "claim_",
          ENGINE, 'delayed(m, "bad", Cat(faults).any())',
          'wire(m, "bad", delayed(m, "found", Cat(faults).any()) & self.reducer.done)'),
    fault("one bit of a negated result stays upright", "verdict-inverse255", "claim_x",
          ENGINE, "(inverted, ~register)", "(inverted, ~register ^ 1 << 99)"),
    fault("variable time runs on past a zero", "count-jump-full-narrow", "claim_stops_at_zero",
          SEQUENCER, "self.is_zero & ~self.fixed", "self.is_zero & ~self.fixed & counter.count[0]"),
    fault("a waiting request reaches the scale", "unaccepted-jump-options-narrow", "a busy core",
          ENGINE, "hold_request(m, fields, self.sequencer.idle)",
          "hold_request(m, fields, self.sequencer.idle | self.reducer.done)"),
]
# fmt: on

test_the_proof_finds_the_fault = finding_test(MUTANTS)
test_every_mutant_applies = applying_test(MUTANTS)


@pytest.mark.parametrize("kind", ["zero-tests", "binary", "unaccepted"])
def test_quick_proofs(kind):
    assert PROOFS[f"{kind}-jump-options-narrow"].work()


@needs_verilator
@pytest.mark.slow
def test_random_requests_miss_a_fault_that_gives_a_wrong_inverse(tmp_path):
    design, draw, factor = PRESETS["inverse255"], Random(1), 2**203 + 1
    ports = replace(netlist(design), verilog=faulty_verilog(BLIND_SPOT, design, tmp_path))
    with open_verilator(ports, None, print) as core:

        def is_right(a, b):
            (result,), _ = core.exchange_many([{"a": a, "b": b, "operand_bits": 0}], 1)
            wanted = (Status.OK, pow(a, -1, b)) if gcd(a, b) == 1 else (Status.NO_INVERSE, 0)
            return (result["status"], result["x"]) == wanted

        assert all(
            is_right(draw.getrandbits(255), draw.getrandbits(255) | 1) for _ in range(10_000)
        )
        assert not all(is_right(n * factor, (2 * n + 1) * factor) for n in range(1, 20))


@pytest.mark.slow
def test_the_command_withdraws_what_rests_on_a_failed_proof(tmp_path):
    (mutant,) = (each for each in MUTANTS if each.name == "f = -1 is not coprime")
    (copy_package(tmp_path) / mutant.file).write_text(mutated_text(mutant), encoding="utf-8")
    words = ["-m", "xgcd.cli", "prove", "--width", "9", "--steps", "1", "--inverse-only", "--json"]
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, *words], cwd=tmp_path, env=environment, capture_output=True, check=False
    )
    report = json.loads(done.stdout)
    assert done.returncode == 1 and not report["passed"]
    assert [each["name"] for each in report["proofs"] if not each["passed"]] == ["zero-tests"]
    assert "x is the inverse" in report["failed"][0]
    assert not any("inverse" in fact for fact in report["proved"] + report["only_tested"])
