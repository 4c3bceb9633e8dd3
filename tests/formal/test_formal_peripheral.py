"""The peripheral's quick proofs pass, and each proof catches faults in the generator's source."""

import json
import subprocess

import pytest

from tests.support.mutants import Mutant, applying_test, finding_test, kinds_in
from xgcd.formal.catalogue import PROOFS
from xgcd.formal.lib.sby import prove
from xgcd.formal.lib.verilog import flip_flops
from xgcd.host.tools.programs import find_tool, tool_environment
from xgcd.model import Design
from xgcd.model.top_level import TOP
from xgcd.rtl import BUSES, verilog

QUICK = ["bus-wishbone", "job-pm", "call-pm", "wipe-sict"]


AXI = "buses/axi4_lite"


def fault(name, proof, claim, file, old, new, *, slow=True):
    return Mutant(name, proof, f"claim_{claim}", f"rtl/peripheral/{file}.py", old, new, slow)


# fmt: off
MUTANTS = [
    fault("ack outlives the strobe", "bus-wishbone", "answers_only_when_selected", "buses/wishbone",
          "selected & answering & ~bus.error", "answering & ~bus.error"),
    fault("ack comes with err", "bus-wishbone", "never_ack_and_err", "buses/wishbone",
          "selected & answering & ~bus.error", "selected & answering"),
    fault("error is never answered", "bus-wishbone", "answers_in_time", "buses/wishbone",
          "selected & bus.error", "0"),
    fault("write is made twice", "bus-wishbone", "one_access_for_each_write", "buses/wishbone",
          "asking & self.wb_we_i", "selected & self.wb_we_i"),
    fault("abandoned read shows its data", "bus-wishbone", "no_data_outside", "buses/wishbone",
          "Mux(selected, bus.read_data, 0)", "bus.read_data"),
    fault("gap after a window is mapped", "bus-wishbone", "error_follows_the_map", "register_file",
          "if words < 1 << low:", "if False:"),
    fault("response does not wait", "bus-axi4-lite", "[br]_stays_valid", AXI,
          "access | (valid & ~ready)", "access"),
    fault("response is given twice", "bus-axi4-lite", "[br]_follows_a_request", AXI,
          "access | (valid & ~ready)", "access | (valid & ~ready) | fresh"),
    fault("stalled response is lost", "bus-axi4-lite", "[br]_holds_still", AXI,
          "Mux(ready, 0, offered)", "0"),
    fault("taken response is kept", "bus-axi4-lite", "taken_data_is_gone", AXI,
          "Mux(ready, 0, offered)", "Mux(ready & (name == 'b'), 0, offered)"),
    fault("write does not wait for its data", "bus-axi4-lite", "address_with_data", AXI,
          "self.s_axi_awvalid & self.s_axi_wvalid", "self.s_axi_awvalid"),
    fault("stalled write blocks reads", "bus-axi4-lite", "r_in_time", AXI,
          "& ~can_write", "& ~can_write & ~self.s_axi_bvalid"),
    fault("read overtakes its response", "bus-axi4-lite", "(r_precedes|read_response)", AXI,
          " & ~self.s_axi_rvalid", ""),
    fault("ready follows valid at once", "bus-axi4-lite", "no_path_through", AXI,
          "arready.eq(reading)", "arready.eq(reading & self.s_axi_arvalid)"),
    fault("response lasts into a reset", "bus-axi4-lite", "silent_in_reset", AXI,
          "waiting & ~ResetSignal(allow_reset_less=True)", "waiting", slow=False),
    fault("error is DECERR", "bus-axi4-lite", "[br]_okay_or_slverr", AXI,
          "Cat(Const(0, 1), bus.error)", "Cat(bus.error, bus.error)"),
    fault("a good write never ends", "bus-apb", "ready_in_time", "buses/apb",
          "pready.eq(ready)", "pready.eq(bus.error | ~self.pwrite)"),
    fault("takes another slave's transfer", "bus-apb", "one_access_for_each", "buses/apb",
          "self.psel & ~self.penable", "~self.penable"),
    fault("strobes are ignored", "bus-apb", "write_request", "buses/apb",
          "strobes.eq(self.pstrb)", "strobes.eq(15)"),
    fault("a read's error is dropped", "bus-apb", "(read|write)_response", "buses/apb",
          "error & self.psel & self.penable",
          "error & self.psel & self.penable & self.pwrite"),
    fault("error lasts into a reset", "bus-apb", "error_only_at_the_end", "buses/apb",
          "error & self.psel & self.penable", "bus.error"),
    fault("read-only registers take writes", "bus-apb", "error_follows_the_map", "register_file",
          "~Cat(writable)", "~Cat(readable)"),
    fault("registers with no reset are skipped", "wipe-pm", "(wipe|reset)_clears", "../lib/wipe",
          "register._reset_less = False", "pass"),
    fault("one unit is passed over", "wipe-sict", "wipe_clears", "../lib/wipe",
          "for inner, *_ in fragment.subfragments:",
          "for inner in (f for f, name, _ in fragment.subfragments if name != 'sequencer'):",
          slow=False),
    fault("the wide rows survive", "wipe-inverse255", "(wipe|reset)_clears", "../lib/wipe",
          "register._reset_less = False", "register._reset_less = len(register) > 250"),
    fault("reset does not wipe", "wipe-jump-debug", "reset_clears", "../writer/top",
          "~reset if clocking.is_active_low else reset", "0"),
    fault("pause holds off a wipe", "wipe-sict-debug", "wipe_clears", "block",
          "eq(registers.command.wipe", "eq(registers.command.wipe & ~self._control.paused"),
    fault("operands take writes while busy", "job-pm", "registers_hold_still", "register_file",
          "Access.IDLE: idle,", "Access.IDLE: Const(1),"),
    fault("pause unlocks the operands", "job-jump-debug", "registers_hold_still", "register_file",
          "Access.IDLE: idle,", "Access.IDLE: idle | self.paused,"),
    fault("start while busy restarts", "job-pm", "one_request_for_each_start", "control",
          "self.start & ~committed", "self.start"),
    fault("unfinished result shows", "job-sict", "(x|iterations)_reads", "jobs/windows",
          "Mux(answered, result[name], 0)", "result[name]"),
    fault("loop shows while it runs", "job-jump-debug", "state_only_in_a_pause", "block",
          "control.paused & (registers", "(registers"),
    fault("interrupt has no mask", "job-pm", "irq", "block",
          " & registers.interrupt.enable", ""),
    fault("variable time needs no consent", "job-pm", "variable_time_only_if_allowed", "jobs/gcd",
          "~config.variable_time & ~has.constant_time", "config.montgomery & ~has.montgomery"),
    fault("mode is inverted", "job-jump-debug", "request_constant_time", "jobs/gcd",
          '"constant_time": ~registers.config', '"constant_time": registers.config'),
    fault("oversized operand is cut short", "job-sict", "request_[ab]", "jobs/gcd",
          "bits_fit & ~excess.any()", "bits_fit"),
    fault("CLEARING forgets the windows", "erased-limb-uneven", "windows_shows_as_clearing",
          "jobs/limb", "super().is_clear() & ~self._windows.clearing", "super().is_clear()"),
    fault("RESULT takes a write", "bus-wishbone", "error_follows_the_map", "calls",
          '(passes | at["result"])', "passes"),
    fault("operand does not wait", "bus-apb-limb", "no_access_to_erasing_ram", "calls",
          "bus.stall.eq(inner.stall)", "bus.stall.eq(inner.stall & passes)"),
    fault("operand out of turn is stored", "job-pm", "a_stores", "calls",
          "self._redirect(m, at, opens | pushes,",
          'self._redirect(m, at, opens | bus.write & at["operand"],'),
    fault("modulus starts the job", "job-pm", "(one_request|done)", "calls",
          "is_final & (phase == Phase.NUMBER)", "is_final"),
    fault("window A is open to all", "call-pm", "re(sult|ceipt)_reads", "calls",
          'GCD_REGISTERS["a"].offset\n', 'GCD_REGISTERS["b"].offset\n'),
    fault("step count goes unnoticed", "call-jump", "re(sult|ceipt)_reads", "calls",
          ' | self._is_at("step_count")', ""),
    fault("second start goes unnoticed", "call-pm", "re(sult|ceipt)_reads", "calls",
          "starts | changes)", "changes)"),
    fault("big-endian words ascend", "call-sict", "b_is_as_sent", "calls",
          "Mux(descends, place - 1, place + 1)", "place + 1"),
    fault("coefficient shows as an inverse", "call-pm", "result_reads", "calls",
          "pops & (self.status == Status.OK)", "pops"),
    fault("unconverged job is sealed", "call-pm", "receipt_reads", "calls",
          " & (self.status != Status.NOT_CONVERGED)", ""),
    fault("any flag is sealed", "call-pm", "receipt_reads", "calls",
          "self.status != Status.BAD_OPERANDS", "self.status != Status.NOT_CONVERGED"),
    fault("partial fingerprint counts", "call-pm", "re(sult|ceipt)_reads", "calls",
          "(~is_whole | self._is_other", "(self._is_other"),
    fault("scale is not kept", "call-jump", "scale_is_as_sent", "calls",
          '"b", "scale", "owner")', '"b", "owner")'),
    fault("engine gets half the modulus", "call-pm", "sealed_request_b", "jobs/gcd",
          "numbers[name][1:])", "numbers[name][1:4] if name == 'b' else numbers[name][1:])"),
    fault("engine is asked twice", "call-pm", "sealed_call_made_one_request", "jobs/windows",
          "request.valid.eq(control.starting)", "request.valid.eq(control.busy)"),
    fault("receipt spares the modulus", "wipe-sict", "receipt_clears_the_block", "block",
          " | (calls.wipe if calls else 0)", ""),
    fault("number is kept", "wipe-sict", "receipt_clears_all_but_the_kept", "calls",
          '"b", "scale", "owner")', '"a", "b", "scale", "owner")', slow=False),
    fault("receipt does not wipe a RAM's block", "wipe-limb", "receipt_clears_the_block", "calls",
          "self.wipe.eq(ends &", "self.wipe.eq(ends & (self.status == 0) &"),
    fault("wipe spares what is kept", "wipe-sict", "wipe_clears", "../lib/wipe",
          "in assigned.masks():\n            groups",
          "in (r for r in assigned.masks() if r[0].name != 'b_word0'):\n            groups"),
    fault("another modulus gets a result", "job-built-in", "(x_reads|error_)", "jobs/modulus",
          "registers.b_differs |", "registers.b_differs & registers.config.montgomery |"),
    fault("flagged job shows its x", "job-built-in", "x_reads", "jobs/modulus",
          "Mux(flagged, 0, value)", "value"),
    fault("short frame writes", "bus-spi", "only_a_whole_frame_writes", "buses/spi",
          "(place == _WHOLE)", "(place >= _WHOLE)"),
    fault("clock counts as the select rises", "bus-spi", "one_read_for_each_frame", "buses/spi",
          "sck & ~last_sck & ~deselected", "sck & ~last_sck"),
    fault("word outlives its frame", "bus-spi", "nothing_is_kept", "buses/spi",
          "(header, word, strobes, *flags)", "(header, strobes, *flags)"),
    fault("cut read consumes", "bus-spi-poly", "only_a_whole_frame_consumes", "buses/spi",
          "ends & offered", "offered"),
    fault("left-out word counts as right", "job-built-in", "(x_reads|error_)", "built_in",
          "init=zeros", "init=(1 << len(digits)) - 1"),
    fault("another modulus is sealed", "call-built-in", "receipt_reads", "calls",
          "is_sealed &= ~self.foreign", "is_sealed &= ~self.foreign | 1"),
    fault("wipe spares the comparison", "wipe-built-in", "wipe_clears", "../lib/wipe",
          "in assigned.masks():\n            groups",
          "in (r for r in assigned.masks() if r[0].name != 'b_written'):\n            groups"),
    fault("alarm wipes nothing", "fault-wishbone", "fault_clears_the_block", "block",
          "wiping | fault.reported)", "wiping)"),
    fault("seal outlasts an alarm", "fault-wishbone", "receipt_shows_the_fault", "calls",
          "(self.status != Status.NOT_CONVERGED)", "1"),
    fault("result is not in the sum", "call-self-check", "receipt_reads", "sums",
          "popped | stores", "stores"),
]
# fmt: on


@pytest.mark.parametrize("name", QUICK)
def test_quick_proofs(name, tmp_path):
    prove(PROOFS[name].work(), tmp_path)


test_the_proof_finds_the_fault = finding_test(MUTANTS)
test_every_mutant_applies = applying_test(MUTANTS)


def test_every_kind_of_proof_and_every_bus_has_a_mutant():
    kinds, aimed_at = kinds_in("xgcd.formal.peripheral"), {mutant.proof for mutant in MUTANTS}
    assert {kinds[name] for name in aimed_at} == set(kinds.values())
    assert {f"bus-{bus}" for bus in BUSES} <= aimed_at


@pytest.fixture(scope="module")
def peripheral():
    design = Design(engine="jump", width=8, steps=1, with_scale=True)
    return verilog(design, TOP, bus="axi4-lite", debug=True)


def test_the_flip_flops_in_the_text_are_all_the_state_that_yosys_finds(peripheral, tmp_path):
    (tmp_path / "design.v").write_text(peripheral, encoding="utf-8")
    script = f"read_verilog design.v; hierarchy -top {TOP}; proc -norom; flatten; write_json d.json"
    command = [find_tool("yosys"), "-q", "-p", script]
    subprocess.run(command, cwd=tmp_path, env=tool_environment(), check=True)
    module = json.loads((tmp_path / "d.json").read_bytes())["modules"][TOP]
    ports = [cell["connections"] for cell in module["cells"].values()]
    state = {net for cell in ports for net in cell.get("Q", [])}
    listed = {net for path in flip_flops(peripheral) for net in module["netnames"][path]["bits"]}
    assert listed == state
    assert not module.get("memories")


def test_a_clocked_block_of_another_form_is_refused(peripheral):
    with pytest.raises(ValueError, match="not one whole register"):
        flip_flops(peripheral.replace("posedge", "negedge", 1))
