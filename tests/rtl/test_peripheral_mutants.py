"""Each of the peripheral's benches catches faults in a copy of the source."""

import pytest

from tests.support.mutants import Mutant, cases, faulty_verilog, mutated_text
from xgcd.model import Design
from xgcd.rtl import BUSES
from xgcd.tb.lib.launch import BenchError
from xgcd.tb.lib.sources import SOURCES
from xgcd.tb.peripheral.launch import run_benches
from xgcd.tb.peripheral.test_peripheral_spi import LONG_ERASING, ONE_LANE

APB, AXI, BLOCK, CONTROL, GCD, POLY, FILE, VDF, WINDOW, WISHBONE = (
    f"rtl/peripheral/{name}.py"
    for name in (
        *("buses/apb", "buses/axi4_lite", "block", "control", "jobs/gcd", "jobs/poly"),
        *("register_file", "jobs/vdf", "jobs/windows", "buses/wishbone"),
    )
)
CALLS, SPI = "rtl/peripheral/calls.py", "rtl/peripheral/buses/spi.py"
BUILT_IN, MODULUS = "rtl/peripheral/built_in.py", "rtl/peripheral/jobs/modulus.py"
SICT, ROWS, WIPE = "model/engines/sict.py", "rtl/poly/paged.py", "rtl/lib/wipe.py"
# The least engine that has every kind of window, and one without constant time.
SMALL = Design(engine="sict", width=8)
NO_BOUND = Design(width=12, even=2, odd=2, inverse_only=True)
SQUARER = Design(engine="vdf", width=67)
INVERTER = Design(engine="poly", ring="5:x^3-x-1", lanes=2)
IN_RAM = Design(engine="limb", width=72, with_scale=True)
# Its numbers have two words, and it takes a scale and keeps a modulus.
TWO_WORDS = Design(engine="jump", width=34, steps=2, with_scale=True, with_step_count=True)
ONE_MODULUS = Design(engine="jump", modulus=2**33 + 13, steps=2, with_scale=True)
CHECKING = Design(engine="jump", width=8, steps=1, self_check=True)
LIMB, TOP = "rtl/peripheral/jobs/limb.py", "rtl/writer/top.py"
BUS_OF = {AXI: "axi4-lite", WISHBONE: "wishbone"}
ON_SPI = {"spi": SMALL, "spi_poly": ONE_LANE, "spi_ram": LONG_ERASING}


def mutant(name, bench, test, file, old, new):
    """A fault that ``test``, in ``bench``, must fail on."""
    return Mutant(name, bench, test, file, old, new, slow=True)


MUTANTS = [
    mutant(
        "registers without a reset are not wiped", "wipe", "at_every_cycle_of_a_job", WIPE,
        "register._reset_less = False", "pass",
    ),
    mutant(
        "one control bit is not wiped", "wipe", "from_any_state", WIPE,
        "register._reset_less = False", "register._reset_less = register.name == 'b_is_odd'",
    ),
    mutant(
        "a reset is no wipe", "wipe", "one_cycle_of_reset_does_the_same", WIPE,
        "register._reset_less = False", "pass",
    ),
    mutant(
        "the reset has the wrong polarity", "map", "identity_and_first_values", TOP,
        "~reset if clocking.is_active_low else reset", "reset",
    ),
    mutant(
        "an engine has another's number", "map", "identity_and_first_values", SICT,
        "number=3", "number=2",
    ),
    mutant(
        "any strobe writes the whole word", "map", "writes_store_their_strobed_bytes", FILE,
        "Mux(strobe, new, old)", "Mux(self.bus.strobes.any(), new, old)",
    ),
    mutant(
        "a command ignores its strobes", "map", "a_command_needs_its_bit_and_its_strobe", FILE,
        "bus.write_data & lanes", "bus.write_data",
    ),
    mutant(
        "a write to a result gets no error", "map", "near_misses_fail_and_change_nothing", FILE,
        "bus.write & ~Cat(writable)", "bus.write & ~Cat(readable)",
    ),
    mutant(
        "one stray word is mapped", "sweep", "every_bad_access_fails_and_changes_nothing", FILE,
        "readable.append(chosen)", "readable.append(chosen | (bus.address == 0x3A54))",
    ),
    mutant(
        "an error is acknowledged too", "map", "near_misses_fail_and_change_nothing", WISHBONE,
        "answering & ~bus.error", "answering",
    ),
    mutant(
        "y is not sign-extended", "jobs", "negative_numbers_fill_their_windows", WINDOW,
        "Mux(answered, result[name], 0)", "Mux(answered, result[name].as_unsigned(), 0)",
    ),
    mutant(
        "bits above the width are dropped", "jobs", "bits_above_the_width_are_flagged", GCD,
        "bits_fit & ~excess.any()", "bits_fit",
    ),
    mutant(
        "OPERAND_BITS is cut short", "jobs", "too_many_operand_bits_are_flagged", GCD,
        "at_most(config.operand_bits, width)", "at_most(config.operand_bits[:15], width)",
    ),
    mutant(
        "constant time is not refused", "jobs", "what_the_core_lacks_is_refused", GCD,
        "~config.variable_time & ~has.constant_time", "config.variable_time & 0",
    ),
    mutant(
        "CYCLES starts at 1", "bare_core", "results_and_cycles_are_the_bare_cores", CONTROL,
        "self.cycles.eq(0)", "self.cycles.eq(1)",
    ),
    mutant(
        "results show while busy", "busy", "a_running_job_shows_nothing", WINDOW,
        "Mux(answered, result[name], 0)", "self.engine.answer[name]",
    ),
    mutant(
        "writes are stored while busy", "busy", "each_locked_write_is_dropped_and_reported", FILE,
        "chosen & unlocked[register.access])", "chosen)",
    ),
    mutant(
        "a start is taken while busy", "busy", "random_writes_never_disturb_a_job", CONTROL,
        "self.start & ~committed", "self.start",
    ),
    mutant(
        "the interrupt has no mask", "interrupt", "the_mask_hides_it_but_keeps_it", BLOCK,
        "control.interrupt & registers.interrupt.enable", "control.interrupt",
    ),
    mutant(
        "an acknowledgement beats the job's end", "interrupt", "it_rises_as_the_job_ends", CONTROL,
        "self.answered.eq(1), self.interrupt.eq(1)",
        "self.answered.eq(1), self.interrupt.eq(~self.acknowledge)",
    ),
    mutant(
        "a start beside a wipe counts", "interrupt", "a_wipe_overrides_a_start", BLOCK,
        " & ~registers.command.wipe", "",
    ),
    mutant(
        "the engine runs on in a pause", "debug", "a_pause_freezes_everything", BLOCK,
        "EnableInserter(~control.paused)", "EnableInserter(control.paused | 1)",
    ),
    mutant(
        "a pause comes a cycle late", "debug", "single_steps_give_the_same_result", CONTROL,
        "self.cycles + 1 == self.stop", "self.cycles == self.stop",
    ),
    mutant(
        "the numbers are swapped", "debug", "the_numbers_are_the_models", BLOCK,
        "number == index)", "number == index ^ 1)",
    ),
    mutant(
        "the numbers show without a pause", "debug", "only_a_pause_shows_a_number", BLOCK,
        "(control.paused & (registers", "(1 & (registers",
    ),
    mutant(
        "a stalled response is lost", "axi4_lite", "reads_alongside_writes", AXI,
        "held.eq(untaken)", "held.eq(0)",
    ),
    mutant(
        "a write does not wait for its data", "axi4_lite", "address_and_data_at_any_distance", AXI,
        "self.s_axi_awvalid & self.s_axi_wvalid", "self.s_axi_awvalid",
    ),
    mutant(
        "a response lasts into a reset", "axi4_lite", "no_response_during_a_reset", AXI,
        "waiting & ~ResetSignal(allow_reset_less=True)", "waiting",
    ),
    mutant(
        "a read and a write go at once", "axi4_lite", "reads_alongside_writes", AXI,
        "~self.s_axi_rvalid & ~can_write", "~self.s_axi_rvalid",
    ),
    mutant(
        "a wide discriminant is cut short", "vdf", "oversized_words_are_flagged", VDF,
        "Cat(discriminant[self.design.width :], a[half:])", "a[half:]",
    ),
    mutant(
        "progress hides until the end", "vdf", "progress_shows_and_results_do_not", WINDOW,
        "register in self.engine.OUTPUTS", "register in ()",
    ),
    mutant(
        "a pause shows the wrong number", "vdf_debug", "pauses_change_nothing", BLOCK,
        "number == index)", "number == index ^ 2)",
    ),
    mutant(
        "the linear term is misread", "poly", "identity_and_first_values", POLY,
        "linear=linear", "linear=middle[0]",
    ),
    mutant(
        "a write to RESULT pops it", "poly", "other_accesses_move_no_coefficient", FILE,
        "eq(pops & chosen)", "eq((bus.read | bus.write) & chosen)",
    ),
    mutant(
        "a read of OPERAND pushes", "poly", "other_accesses_move_no_coefficient", FILE,
        "bus.write & chosen & ready", "(bus.read | bus.write) & chosen & ready",
    ),
    mutant(
        "ERROR goes with the last word", "poly", "results_are_flints", POLY,
        "status, control.busy)", "status, 1)",
    ),
    mutant(
        "a stalled read pops again", "poly", "results_are_flints", AXI,
        "bus.read.eq(reading)",
        "bus.read.eq(reading | self.s_axi_rvalid & ~self.s_axi_rready & ~writing)",
    ),
    mutant(
        "excess bits are dropped", "poly", "unfit_words_are_flagged", POLY,
        "word[self.ring.bits :]", "word[self.ring.bits : 31]",
    ),
    mutant(
        "a partial word passes", "poly", "unfit_words_are_flagged", POLY,
        "~registers.operand_strobes.all()", "~registers.operand_strobes[0]",
    ),
    mutant(
        "a flagged job has a result", "poly", "unfit_words_are_flagged", POLY,
        "offered & ~bad_word", "offered",
    ),
    mutant(
        "a dropped word is not reported", "poly", "a_word_without_ready", FILE,
        "return chosen & ~ready", "return chosen & 0",
    ),
    mutant(
        "a start keeps the count", "poly", "a_start_drops_a_job", POLY,
        "count.eq(0)", "count.eq(count * control.busy)",
    ),
    mutant(
        "a start does not reset the engine", "poly", "a_start_drops_a_job", BLOCK,
        "ResetInserter(self._restart)(self.engine)", "self.engine",
    ),
    mutant(
        "an early read loses a word", "poly", "a_running_job_shows_nothing", POLY,
        "result_taken & control.answered", "result_taken",
    ),
    mutant(
        "a start aborts a running job", "poly", "a_running_job_shows_nothing", CONTROL,
        "running if self.streamed", "running & 0 if self.streamed",
    ),
    mutant(
        "the wipe misses delta", "poly_wipe", "from_any_state", WIPE,
        "register._reset_less = False", "register._reset_less = register.name == 'minus_delta'",
    ),
    mutant(
        "clearing ends early", "poly_wipe", "at_every_cycle_of_a_job", BLOCK,
        "self.binding.is_clear() &", "(self.binding.is_clear() | ~self._control.busy) &",
    ),
    mutant(
        "STATUS hides the clearing", "poly_wipe", "status_shows_when_it_is_over", BLOCK,
        ".eq(clearing)", ".eq(clearing & self._control.busy)",
    ),
    mutant(
        "a word of RAM is not cleared", "poly_wipe", "at_every_cycle_of_a_job", ROWS,
        "(swap | sweep.clearing)", "(swap | sweep.clearing & ~slots[2].last)",
    ),
    mutant(
        "a read takes the engine's word", "ram", "reads_of_the_operands", LIMB,
        "self.is_clear() & is_free", "self.is_clear()",
    ),
    mutant(
        "only the first word is sent", "ram", "a_narrow_job_replaces", LIMB,
        "windows.highest_word)", "windows.highest_word & 0)",
    ),
    mutant(
        "a start does not wait for the windows", "ram", "a_start_waits", LIMB,
        "~all_read & self.is_clear()", "~all_read",
    ),
    mutant(
        "a write does not wait for the clearing", "ram", "words_that_were_never_written", FILE,
        "inside & self.ram_clearing", "inside & self.ram_clearing & 0",
    ),
    mutant(
        "a result's bytes are not reversed", "calls", "every_option_gives_the_inverse", CALLS,
        "reverses.eq(pops & big_endian)", "reverses.eq(0)",
    ),
    mutant(
        "a whole word counts as two", "calls", "the_width_sets_the_number_of_words", CALLS,
        "(bits - 1)[", "bits[",
    ),
    mutant(
        "a coefficient shows as an inverse", "calls", "only_an_inverse_is_shown", CALLS,
        "pops & (self.status == Status.OK)", "pops",
    ),
    mutant(
        "bad operands pass for no inverse", "calls", "bits_above_the_width_are_flagged", CALLS,
        "Cat(error.no_inverse, error.bad_operands)", "error.no_inverse | error.bad_operands",
    ),
    mutant(
        "a call starts with its last word", "calls", "the_job_is_the_ordinary_one", CALLS,
        "m.d.sync += self.start.eq", "m.d.comb += self.start.eq",
    ),
    mutant(
        "a flagged call ends sooner", "calls", "constant_time_holds_on_the_bus", BLOCK,
        "given |= self._calls.start",
        "given |= self._calls.start & ~registers.b[0] "
        "| delayed(m, 'late', self._calls.start & registers.b[0])",
    ),
    mutant(
        "only an inverse is wiped", "calls", "the_receipt_leaves_nothing", CALLS,
        "self.wipe.eq(ends &", "self.wipe.eq(ends & (self.status == 0) &",
    ),
    mutant(
        "a word does not wait for the RAM's erasing", "calls", "the_next_access_finds", CALLS,
        "bus.stall.eq(inner.stall)", "bus.stall.eq(inner.stall & passes)",
    ),
    mutant(
        "an early receipt closes a call", "closed_calls", "other_accesses_leave_it_sound", CALLS,
        '(bus.read & at["result"])', '(bus.read & (at["result"] | at["receipt"] & ~ends))',
    ),
    mutant(
        "a step count goes unnoticed", "closed_calls", "a_write_to_what_a_job_reads", CALLS,
        ' | self._is_at("step_count")', "",
    ),
    mutant(
        "a start goes unnoticed", "closed_calls", "a_start_closes_it", CALLS,
        "starts | changes)", "changes)",
    ),
    mutant(
        "a number that just fits counts as too wide", "calls", "a_job_that_fits", CALLS,
        "<< self.top_bits", "<< self.top_bits >> 1",
    ),
    mutant(
        "a write with no strobes closes a call", "closed_calls", "other_accesses_leave", CALLS,
        "bus.write & bus.strobes.any()", "bus.write",
    ),
    mutant(
        "a wipe spares a call's phase", "closed_calls", "a_wipe_or_a_reset_closes_it", WIPE,
        "in assigned.masks():\n            groups",
        "in (e for e in assigned.masks() if e[0].name != 'phase'):\n            groups",
    ),
    mutant(
        "a surplus read goes unnoticed", "closed_calls", "an_access_too_many", CALLS,
        ' | (bus.read & at["result"])', "",
    ),
    mutant(
        "the seal needs no result word", "closed_calls", "an_access_too_few", CALLS,
        "(phase == Phase.RECEIPT)", "((phase == Phase.RECEIPT) | (phase == Phase.RESULT))",
    ),
    mutant(
        "an early read counts", "closed_calls", "a_result_that_is_read_early", CALLS,
        " & self.answered)", ")",
    ),
    mutant(
        "a partial word counts", "closed_calls", "a_partial_word_closes_it", CALLS,
        "bus.strobes.all()", "bus.strobes.any()",
    ),
    mutant(
        "a call of no bits opens", "closed_calls", "a_call_that_the_core_cannot_take", CALLS,
        "bits.any() & ", "",
    ),
    mutant(
        "CALL reopens a closed call", "closed_calls", "a_closed_call_needs_a_wipe", CALLS,
        "(phase == Phase.FRESH)", "((phase == Phase.FRESH) | (phase == Phase.CLOSED))",
    ),
    mutant(
        "the scale is not kept", "kept_calls", "one_modulus_serves_many_numbers", CALLS,
        '"b", "scale", "owner")', '"b", "owner")',
    ),
    mutant(
        "the number is kept", "kept_calls", "the_receipt_leaves_nothing_of_the_number", CALLS,
        '"b", "scale", "owner")', '"a", "b", "scale", "owner")',
    ),
    mutant(
        "no wipe reaches a kept owner", "kept_calls", "a_wipe_or_a_reset_clears", WIPE,
        "in assigned.masks():\n            groups",
        "in (e for e in assigned.masks() if e[0].name != 'owner_word0'):\n            groups",
    ),
    mutant(
        "the fingerprint is not kept", "kept_calls", "the_same_fingerprint", CALLS,
        "self._last, self._fingerprint)", "self._last)",
    ),
    mutant(
        "a fingerprint's top bit is not compared", "kept_calls", "anything_else_between", CALLS,
        "self.bus.write_data != self._fingerprint",
        "self.bus.write_data[:31] != self._fingerprint[:31]",
    ),
    mutant(
        "a modulus has to be written", "built_in", "a_job_need_not_write_it", BUILT_IN,
        "write & strobes.any()", "write",
    ),
    mutant(
        "a wrong byte is never put right", "built_in", "another_modulus_is_flagged", BUILT_IN,
        "flag.eq(~byte.any())", "flag.eq(~byte.any() & (flag | ~self._written))",
    ),
    mutant(
        "a word that is left out counts as right", "built_in", "the_verdict_is_that_of", BUILT_IN,
        "init=zeros", "init=(1 << len(digits)) - 1",
    ),
    mutant(
        "any width will do", "built_in", "another_width_is_flagged", MODULUS,
        "~registers.config.operand_bits.matches(0, design.width)", "0",
    ),
    mutant(
        "the flag follows the registers", "built_in", "a_flag_stays_with_its_job", MODULUS,
        "m.If(control.starting)", "m.If(1)",
    ),
    mutant(
        "a call skips its scale too", "built_in", "a_call_may_leave_it_out", CALLS,
        'Mux(self._asked("scaled"), Phase.SCALE, Phase.NUMBER)', "Phase.NUMBER",
    ),
    mutant(
        "another modulus is sealed", "built_in", "a_call_for_another_modulus", CALLS,
        "is_sealed &= ~self.foreign", "is_sealed &= ~self.foreign | 1",
    ),
    mutant(
        "a write that lacks its last bit acts", "spi", "a_transfer_of_any_other_length", SPI,
        "(place == _WHOLE)", "place.matches(_WHOLE - 1, _WHOLE)",
    ),
    mutant(
        "the count of bits goes round", "spi", "a_transfer_of_any_other_length", SPI,
        "rises & (place != _SPOILT)", "rises",
    ),
    mutant(
        "a reset begins a transfer", "spi", "a_reset_spoils", SPI, "init=_SPOILT", "init=_FIRST",
    ),
    mutant(
        "the adapter keeps a word", "spi", "the_adapter_keeps_nothing", SPI,
        "(header, word, strobes, *flags)", "(header, strobes, *flags)",
    ),
    mutant(
        "MISO outlives the select", "spi", "traffic_for_another_device", SPI,
        "self.spi_miso.eq(0)", "self.spi_miso.eq(self.spi_miso)",
    ),
    mutant(
        "the pins take a cycle longer", "spi", "every_limit_at_once", SPI,
        "[first.eq(pin), ", "[(extra := Signal(name=f'{name}_0')).eq(pin), first.eq(extra), ",
    ),
    mutant(
        "a read consumes at once", "spi_poly", "a_transfer_of_any_other_length", FILE,
        "self.pop if self.tentative_ports else bus.read", "bus.read",
    ),
    mutant(
        "a read consumes what it has not sent", "spi_poly", "a_coefficient_that_comes", SPI,
        "ends & offered", "ends & ~writes",
    ),
    mutant(
        "a write that is put off acts", "spi_ram", "a_write_acts_exactly", SPI,
        "~refused & ~stalled", "~refused",
    ),
    mutant(
        "the host is not told to repeat", "spi_ram", "only_a_window_is_put_off", SPI,
        "Mux(stalled, SpiStatus.AGAIN, 0)", "0",
    ),
    mutant(
        "the registers' alarm is not reported", "self_check", "a_flip_in_any_register", BLOCK,
        "alarm | self.engine.faulty | self.outer_alarm", "self.engine.faulty | self.outer_alarm",
    ),
    mutant(
        "any sum gets a seal", "self_check", "a_seal_needs_the_sum", CALLS,
        "== self.summary", "| 1",
    ),
    mutant(
        "a receipt leaves the report's mask", "self_check", "a_receipt_clears_the_mask", BLOCK,
        "self._calls.wipe | self._calls.forget", "self._calls.wipe",
    ),
]  # fmt: skip


@pytest.mark.parametrize("fault", cases(MUTANTS))
def test_the_bench_finds_the_fault(fault, tmp_path):
    design = NO_BOUND if "has.constant_time" in fault.old else SMALL
    design = SQUARER if fault.proof.startswith("vdf") else design
    design = INVERTER if fault.proof.startswith("poly") else design
    design = TWO_WORDS if fault.proof.endswith("calls") else design
    design = ONE_MODULUS if fault.proof == "built_in" else design
    design = CHECKING if fault.proof == "self_check" else design
    design = IN_RAM if fault.proof == "ram" or "RAM's" in fault.name else design
    # Only on Wishbone does a read have strobes, and so could pass for a word of the operand.
    bus = BUS_OF.get(fault.file, "wishbone" if design is INVERTER else "apb")
    if fault.proof in ON_SPI:
        design, bus = ON_SPI[fault.proof], "spi"
    debug = fault.proof.endswith("debug")
    text = faulty_verilog(fault, design, tmp_path, bus=bus, debug=debug)
    with pytest.raises(BenchError, match=rf"\n{fault.complaint}\w*: (failure|error)"):
        run_benches([fault.proof], design, bus, debug=debug, jobs=1, text=text)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("design", "bus"),
    [(NO_BOUND, "apb"), (TWO_WORDS, "apb"), *((SMALL, b) for b in BUSES if b != "spi")],
)
def test_the_benches_pass_without_a_fault(design, bus):
    others = {"vdf", "vdf_debug", "poly", "poly_wipe", "ram", "built_in", "self_check", *ON_SPI}
    others |= {"axi4_lite"} if bus != "axi4-lite" else set()
    benches = {fault.proof for fault in MUTANTS} - others
    run_benches(sorted(benches), design, bus, debug=True, jobs=1)


@pytest.mark.parametrize("fault", MUTANTS, ids=lambda fault: fault.name)
def test_every_mutant_applies(fault):
    assert fault.new in mutated_text(fault)


def test_every_bench_has_a_mutant():
    benches = (SOURCES / "tb" / "peripheral").glob("bench_*.py")
    assert {f"bench_{fault.proof}" for fault in MUTANTS} == {bench.stem for bench in benches}
