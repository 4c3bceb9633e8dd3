"""The proof that the Verilog is Amaranth's circuit, and that it sees a fault in the text."""

import pytest

from tests.support.cores import KINDS, core_text, options, variants
from xgcd.cli.app import run
from xgcd.formal import catalogue
from xgcd.formal.equivalence import prove_equivalent
from xgcd.formal.lib.errors import NotProvedError
from xgcd.host import ToolError
from xgcd.model import PRESETS
from xgcd.rtl.writer.export import top_level


def prove(text, folder, kind, bus="none", reset="sync"):
    level = top_level(KINDS[kind], **options(kind, bus, reset))
    prove_equivalent(text, level.elaborate(), level.signals, folder)


# These take most of the time of all the kinds.
LARGE = ("vdf", "pm", "jump-chains", "limb", "limb-shared", "limb-halved", "limb-lanes")


@pytest.mark.parametrize(("kind", "bus", "reset"), variants(slow_kinds=LARGE))
def test_the_verilog_is_amaranths_circuit(tmp_path, kind, bus, reset):
    prove(core_text(kind, bus, reset), tmp_path, kind, bus, reset)


def test_the_command_runs_it_and_has_every_preset(tmp_path, capsys):
    name = "equivalence-sict-inverse-narrow-bare-sync"
    assert run(["prove", "--catalogue", name, "--output", str(tmp_path)]) == 0
    assert capsys.readouterr().out.startswith(f"ok      {name}: proved")
    compared = [proof for name, proof in catalogue.PROOFS.items() if name.startswith("equivalence")]
    assert {proof.work.args[0] for proof in compared} >= {*PRESETS.values()}


# The core, its reset, some text, the fault, and where that must show.
FAULTS = {
    "an output": ("sict", "sync", "x = offering_copy1", "x = offering_copy0", "result_x"),
    "one value in a million": (
        "sict", "sync", "assign operands_b = request_b;",
        "assign operands_b = request_b ^ (request_b == 20'h5a5a5);", r"engine\.b_ring\.d",
    ),
    "a lost sign": ("sict", "sync", "$signed(left) <= $signed", "left <= $signed", r"bad\.d"),
    "a reset value": ("sict", "sync", "(rst) phase_idle <= 1'b1", "(rst) phase_idle <= 0", "idle"),
    "an unknown value": ("sict", "sync", "b_is_odd <= 1'b0", "b_is_odd <= 1'bx", "b_is_odd"),
    "an unknown wire": ("sict", "sync", "iterations = {10'd0,", "iterations = {10'bx,", "ations"),
    "a clock's edge": ("sict", "sync", "posedge clk", "negedge clk", r"\.c\b"),
    "an asynchronous value": (
        "sict", "async-low", "(!rst_n) phase_idle <= 1'b1", "(!rst_n) phase_idle <= 1'b0",
        r"phase_idle\.v",
    ),
    "an entry of a table": ("poly-paged", "sync", "rom = 3'd6", "rom = 3'd5", "minus_reciprocal"),
    "a RAM's address": ("poly-paged", "sync", "s[write_address]", "s[read_address]", "words"),
}  # fmt: skip


@pytest.mark.parametrize("name", FAULTS)
def test_a_planted_fault_is_found(tmp_path, name):
    kind, reset, old, new, place = FAULTS[name]
    text = core_text(kind, "none", reset)
    assert old in text
    with pytest.raises(NotProvedError, match=f"found a difference in .*{place}"):
        prove(text.replace(old, new), tmp_path, kind, reset=reset)


@pytest.mark.parametrize(
    ("new", "cause"),
    [
        ("assign operands_b = ~request_a; assign operands_b = request_b;", "drivers"),
        ("", "no driver"),
    ],
)
def test_a_net_with_two_drivers_or_none_is_refused(tmp_path, new, cause):
    text = core_text("sict").replace("assign operands_b = request_b;", new)
    with pytest.raises(ToolError) as failure:
        prove(text, tmp_path, "sict")
    assert cause in failure.value.log.read_text()
