"""With the self-check every single flip voids its job, and the proofs and campaigns can tell."""

import json
import re
from dataclasses import replace
from itertools import product

import pytest

from tests.support.mutants import Mutant, applying_test, faulty_verilog, finding_test
from xgcd.formal.catalogue import PROOFS
from xgcd.formal.fault_injection import OTHER, RIGHT, VOID, WRONG_OK, Campaign
from xgcd.formal.lib.circuit import EVERYWHERE, FlatCircuit
from xgcd.formal.lib.sby import prove
from xgcd.formal.lib.verilog import flip_flops
from xgcd.host.sim.netlist import netlist
from xgcd.model import Design, Request
from xgcd.rtl import make_engine
from xgcd.rtl.jump.loop import formats

INVERTER = Design(engine="jump", width=8, steps=3, inverse_only=True, self_check=True)
FULL = Design(
    engine="jump",
    width=9,
    steps=2,
    carry_spacing=3,
    with_scale=True,
    with_step_count=True,
    with_raw_state=True,
    self_check=True,
)
FIXED = Design(engine="jump", modulus=251, steps=5, constant_time=True, self_check=True)
WIDER = replace(INVERTER, width=64, carry_spacing=8)
REQUEST = Request(100, 251)
PARITY, ONE_SHOT, ENGINE = "rtl/lib/parity.py", "rtl/one_shot.py", "rtl/jump/engine.py"


def every_flip(design, request, ports=None):
    """The outcomes of flipping each flip-flop in each cycle, with a second job to follow."""
    campaign, right = Campaign(ports or netlist(design)), design.model(request)
    cycles = campaign.cycles(make_engine(design).cycles(right.iterations)[0])
    assert campaign.run(request, right, [[]], jobs=2) == {RIGHT: 1}
    runs = [[flip] for flip in product(cycles, campaign.flip_flops)]
    return campaign.run(request, right, runs, jobs=2)


@pytest.mark.parametrize(
    ("design", "request_"),
    [
        (INVERTER, REQUEST),
        pytest.param(FULL, Request(300, 135, scale=5, constant_time=True), marks=pytest.mark.slow),
        pytest.param(INVERTER, Request(7, 10), marks=pytest.mark.slow),
        pytest.param(FIXED, REQUEST, marks=pytest.mark.slow),
    ],
)
def test_every_flip_voids_its_job_and_spares_the_next(design, request_):
    assert every_flip(design, request_).keys() == {VOID}


def test_without_it_flips_give_wrong_results():
    endings = every_flip(replace(INVERTER, self_check=False), REQUEST)
    assert min(endings[WRONG_OK], endings[OTHER], endings[RIGHT]) > 0


def test_two_neighbours_that_flip_together_are_noticed():
    campaign, right = Campaign(netlist(INVERTER)), INVERTER.model(REQUEST)
    runs = [list(product([4], pair)) for pair in campaign.neighbours]
    assert campaign.run(REQUEST, right, runs).keys() == {VOID}


@pytest.mark.parametrize("design", [INVERTER, FULL, FIXED])
def test_it_takes_no_cycle(design):
    checked, bare = (make_engine(replace(design, self_check=each)) for each in (True, False))
    assert checked.cycles(7) == bare.cycles(7)


@pytest.mark.parametrize(
    "synthesis", ["synth -flatten -noabc", pytest.param("synth_ecp5", marks=pytest.mark.slow)]
)
def test_synthesis_merges_no_flip_flops(tool, tmp_path, synthesis):
    """Two that had been merged would flip together. Without their attribute, some are."""

    def are_apart(text):
        tool(text, "yosys", "-q", "-p", f"read_verilog core.v; {synthesis}; write_json gates.json")
        names = json.loads((tmp_path / "gates.json").read_text())["modules"]["xgcd"]["netnames"]
        kept = names.keys() & flip_flops(verilog)
        nets = [net for path in kept for net in names[path]["bits"] if net not in ("0", "1")]
        return len(set(nets)) == len(nets)

    verilog = netlist(INVERTER).verilog
    assert are_apart(verilog) and not are_apart(verilog.replace("(* keep *) ", ""))


def test_a_column_s_groups_are_local_and_take_their_late_bits_last():
    circuit, column = FlatCircuit(netlist(WIDER).verilog, split=EVERYWHERE), "engine.loop.de"
    number, hints = formats(WIDER)["de"], {}
    for name, extra in (("first", 0), ("second", WIDER.steps)):
        held = circuit.struct(f"{column}.{name}", number.layout(extra))
        taken = (circuit.chosen_by(*circuit["rst"], circuit.flip_flops[net])[0] for net in held)
        hints |= zip(taken, number.hints(extra), strict=True)

    def leaves(net, depth=0):
        kind, reads = circuit.gates.get(net, ("", ()))
        if net in hints:
            yield hints[net], depth
        elif kind == "xor":
            for read in reads:
                yield from leaves(read, depth + 1)

    groups = [list(leaves(circuit.registers[net])) for net in circuit[f"{column}.parity_bits"]]
    assert sum(map(len, groups)) == len(hints)
    latest = max(hint.delay for hint in hints.values())
    for group in groups:
        places = [hint.place for hint, _ in group]
        assert max(places) - min(places) < 16
        # A balanced tree of 16 would add 4 gates to the latest.
        assert max(hint.delay + depth for hint, depth in group) <= latest + 3


def test_each_column_s_select_lines_have_a_wipe_of_their_own():
    verilog = netlist(WIDER).verilog
    circuit, served = FlatCircuit(verilog), {}
    for path in flip_flops(verilog):
        if found := re.fullmatch(r"engine\.loop\.(fg|de)\.row.\..*_copy\d+", path):
            taken = circuit.chosen_by(*circuit["rst"], circuit.flip_flops[circuit[path][0]])[0]
            for line in circuit.paths(r"engine\.wipe\d*"):
                if circuit.chosen_by(*circuit[line], taken):
                    served.setdefault(line, set()).add(found[1])
    assert "engine.wipe" not in served and sorted(map(list, served.values())) == [["de"], ["fg"]]


def test_the_proofs_of_a_narrow_core(tmp_path):
    assert PROOFS["parity-jump-checked-fixed-narrow"].work()
    prove(PROOFS["alarm-jump-checked-fixed-narrow"].work(), tmp_path)


def fault(name, kind, complaint, file, old, new):
    return Mutant(name, f"{kind}-jump-checked-narrow", complaint, file, old, new, slow=True)


# fmt: off
# A campaign on a narrow core finds all of these.
NARROW = [
    fault("a module's last bit has no group", "parity", "raises no alarm", PARITY,
          "sorted(range(len(held))", "sorted(range(len(held) - (len(held) > 9))"),
    fault("the handshake flags do not vote", "alarm", "claim_", ONE_SHOT,
          "voted(m, name, copies) if self.design.self_check else copies", "copies"),
    fault("a result on offer is voided a cycle late", "alarm", "claim_(status|zeros)", ONE_SHOT,
          "self.faulty.eq(self.alarm | noticed)",
          'self.faulty.eq(Cat(copied(m, "late", self.alarm, 1)).any() | noticed)'),
    fault("a fault does not end the job", "alarm", "claim_offered_in_time", ONE_SHOT,
          "ending |= noticed", "ending |= 0"),
    fault("a void result shows its numbers", "alarm", "claim_zeros", ENGINE,
          "map(self._trusted, (upright, inverted))", "self._trusted(upright), inverted"),
]
MUTANTS = [
    *NARROW,
    fault("a reset leaves the wrong parity", "parity", "no flip-flop flipped", PARITY,
          "init=sum(b << at for at, b in enumerate(odd))", "init=0"),
    fault("a tree loses an early bit", "parity", "no flip-flop flipped", PARITY,
          "first ^ second", "second"),
    Mutant("only the lowest bits of copies are compared", "parity-jump-checked", "raises no alarm",
           PARITY, "in zip(*family, strict=True))", "in list(zip(*family))[:1])", slow=True),
]
# fmt: on

test_the_proof_finds_the_fault = finding_test(MUTANTS)
test_every_mutant_applies = applying_test(MUTANTS)


@pytest.mark.slow
@pytest.mark.parametrize("mutant", NARROW, ids=lambda m: m.name)
def test_the_campaign_finds_the_fault(mutant, tmp_path):
    ports = replace(netlist(INVERTER), verilog=faulty_verilog(mutant, INVERTER, tmp_path))
    endings = [every_flip(INVERTER, Request(a, 251), ports) for a in (100, 101, 102)]
    assert any(each.keys() != {VOID} for each in endings)
