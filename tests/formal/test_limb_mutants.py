"""The limb engine's quick proofs pass, and each kind of proof finds a fault."""

import pytest

from tests.support.mutants import Mutant, applying_test, covering_test, finding_test
from xgcd.formal.argument import argument
from xgcd.formal.catalogue import PROOFS
from xgcd.formal.lib.joining import established
from xgcd.formal.lib.sby import prove
from xgcd.formal.limb import catalogue
from xgcd.formal.promises import promises
from xgcd.model import Design
from xgcd.model.limb.schedule import ARRANGEMENTS
from xgcd.tb.lib.marks import slow

SEQUENCER, LOADER, UNLOADER, LOOP, ENGINE = (
    f"rtl/limb/{name}.py" for name in ("sequencer", "loader", "unloader", "loop", "engine")
)
ROW, PRODUCT, FINDER, RECIPROCAL, VERDICT = (
    f"rtl/limb/{name}.py" for name in ("row", "product", "divsteps", "reciprocal", "verdict")
)
ERASER, BUSES = "rtl/lib/eraser.py", "rtl/peripheral/buses"


def fault(name, proof, claim, file, old, new, *, slow=True):
    return Mutant(name, proof, f"claim_{claim}", file, old, new, slow)


# fmt: off
MUTANTS = [
    fault("a bad request is answered at once", "constant-time-limb-12", "same_", ENGINE,
          "unloader.start.eq(loop.finished)", "unloader.start.eq(loop.finished | loader.bad)",
          slow=False),
    fault("a zero line is not written", "constant-time-limb-12", "same_accesses", ENGINE,
          "eraser.write(m, modulus, loader.writing,",
          "eraser.write(m, modulus, loader.writing & loader.numbers.f.any(),"),
    fault("the closing pass is a cycle late", "timetable-limb-22", "drained",
          SEQUENCER, "shape.turns - 2)", "shape.turns + 1)"),
    fault("a limb moves on before it is taken", "handshake-limb-12", "result_", UNLOADER,
          "self.ready | ~self.valid", "self.ready | ~self.valid | ~self.last"),
    fault("a request is taken during a job", "handshake-limb-12", "not_ready_in_a_job", ENGINE,
          "~eraser.busy & ~loader.loaded", "~eraser.busy & (~loader.loaded | result.valid)"),
    fault("limbs beyond the RAM are not checked", "flags-limb-8", "flags_bad_operands", LOADER,
          "is_beyond | is_boundary | is_full", "is_beyond | is_boundary & ~is_full"),
    fault("equal limbs forget a large scale", "flags-limb-12", "flags_bad_operands", LOADER,
          "add(scale, ~b, exceeds)", "add(scale, ~b, exceeds & ~arrived)"),
    fault("the extent misses a write", "cleared-ram-limb-uneven", r"\w+knows_the_extent", ERASER,
          "self.address > self.highest", "self.address > self.highest + 1"),
    fault("the read port keeps a word", "cleared-ram-limb-12", "ram_is_zero", ERASER,
          "self.busy.eq(self.erasing)", "self.busy.eq(self.erasing & self.highest.any())"),
    fault("the loop fetches while it is idle", "cleared-ram-limb-12", "same_registers", LOOP,
          "Mux(before.valid, self.modulus, 0)", "self.modulus"),
    fault("a request may come as a port shows a word", "erasure-limb-12", r"\w+zero",
          ERASER, "self.busy.eq(self.erasing)", "self.busy.eq(self.erasing & self.highest.any())"),
    fault("a short line keeps a limb of the one before", "storage-limb-22", "reads_the_latest",
          LOADER, "(arrived & lane[0]) | self.start", "self.start"),
    fault("the modulus is read a cycle late", "storage-limb-8", "reads_the_modulus", ENGINE,
          "shape.summed - FETCHED)", "shape.summed - FETCHED + 1)"),
    fault("an idle turn has the modulus", "operands-limb-12", "d_modulus", LOOP,
          "Mux(before.valid, self.modulus, 0)", "self.modulus"),
    fault("the finder's limb lacks a bit", "operands-limb-4", "lowest_", ROW,
          "[LIMB_BITS : 2 * LIMB_BITS]", "[LIMB_BITS : 2 * LIMB_BITS - 1]"),
    fault("an eta of 8 is taken for 0", "finder-limb-12", "(takes_divsteps|keeps_eta)", FINDER,
          "all_equal(eta[2:])", "all_equal(eta[3:])"),
    fault("the closing pass keeps some of e", "factors-limb-12", "e_q", LOOP,
          "matrix.r[0].eq(0)", "matrix.r[0].eq(1)"),
    fault("a zero x counts as negative", "multiples-limb-12", "d_closes", VERDICT,
          "& d_is_not_zero", "& (d_is_not_zero | self.f_is_negative)"),
    fault("the result comes from the wrong number", "unloading-limb-12", "limb", UNLOADER,
          "Mux(self.takes_e, e, d)", "Mux(self.takes_e, d, e)"),
    Mutant("a RAM stores no zeros", "rams-limb-12", "no plain array", "rtl/lib/ram.py",
           "en=self.write_enable", "en=self.write_enable & self.write_data.any()", slow=True),
    Mutant("a narrow product inverts a carry", "totals-limb-4", "wrong sum", PRODUCT,
           "low[LIMB_BITS:], carry)", "low[LIMB_BITS:], ~carry)", slow=True),
    # Random operands would all but never meet these.
    Mutant("one product in 2^32 is added wrongly", "totals-limb4096", "wrong sum", ROW,
           "left + right)", "left + right ^ (left[:32] ^ 0x8002001).all() << 34)"),
    Mutant("one limb has a wrong reciprocal", "reciprocal-limb4096", "reciprocal of 48879",
           RECIPROCAL, "half.eq(self.limb[1:])", "half.eq(self.limb[1:] ^ (self.limb == 0xBEEF))",
           slow=True),
    fault("one total in 2^32 loses its carry's top", "carries-limb-12", r"\w_is_written", ROW,
          "Mux(continuing, above, 0)", "Mux(continuing & (total[:32] != 0xDEADBEEF), above, 0)"),
    fault("a last line has one spare bit", "carries-limb-12", r"\w_is_written",
          "rtl/limb/formats.py", "SPARE_BITS = 2", "SPARE_BITS = 1"),
    fault("a GCD of 2^15 + 1 passes for 1", "unloading-limb-12", "status", VERDICT,
          "f ^ self.first,", "(f ^ self.first) & ~0x8000,"),
    fault("a wipe resets no register of the eraser", "residue-limb-12", "cleared_with_result",
          ERASER, "class Eraser(wiring.Component)", "class Eraser(SparedByWipe, wiring.Component)"),
    fault("APB does not wait", "bus-apb-limb", "", f"{BUSES}/apb.py",
          "asking & ~bus.stall", "asking"),
    fault("Wishbone does not wait to write", "bus-wishbone-limb", "", f"{BUSES}/wishbone.py",
          "asking &= ~bus.stall", "asking &= ~bus.stall | self.wb_we_i"),
    fault("SPI writes before its frame is whole", "bus-spi-limb", "only_a_whole_frame_writes",
          f"{BUSES}/spi.py", "deselected & (place == _WHOLE)", "deselected & (place > _FIRST + 1)"),
    fault("AXI reads as a wipe takes effect", "bus-axi4-lite-limb", "no_access_to_erasing_ram",
          "rtl/peripheral/jobs/limb.py", "windows.clearing | self.wiping", "windows.clearing"),
]
# fmt: on


@pytest.mark.parametrize(
    "name", ["constant-time-limb-12", slow("cleared-ram-limb-12"), "bus-apb-limb"]
)
def test_quick_proofs(name, tmp_path):
    prove(PROOFS[name].work(), tmp_path)


@pytest.mark.parametrize("with_scale", [False, True])
@pytest.mark.parametrize("multipliers", ARRANGEMENTS)
def test_the_argument_reaches_every_promise(multipliers, with_scale):
    design = Design(engine="limb", width=4096, multipliers=multipliers, with_scale=with_scale)
    proofs = argument(design)
    assert set(promises(design)) <= set(established(proofs, {proof.name for proof in proofs}))


test_the_proof_finds_the_fault = finding_test(MUTANTS)
test_every_mutant_applies = applying_test(MUTANTS)
test_every_kind_of_proof_has_a_mutant = covering_test(catalogue, MUTANTS)
