"""The limb engine's quick proofs pass, and each kind of proof finds a fault."""

import pytest

from tests.support.mutants import Mutant, applying_test, covering_test, finding_test
from xgcd.formal.catalogue import PROOFS
from xgcd.formal.lib.sby import prove
from xgcd.formal.limb import catalogue

SEQUENCER, LOADER, UNLOADER, LOOP, ENGINE = (
    f"rtl/limb/{name}.py" for name in ("sequencer", "loader", "unloader", "loop", "engine")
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
    fault("the closing pass is a cycle late", "handshake-limb-22", "result_exactly_on_time",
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


@pytest.mark.parametrize("name", ["constant-time-limb-12", "cleared-ram-limb-12", "bus-apb-limb"])
def test_quick_proofs(name, tmp_path):
    prove(PROOFS[name].work(), tmp_path)


test_the_proof_finds_the_fault = finding_test(MUTANTS)
test_every_mutant_applies = applying_test(MUTANTS)
test_every_kind_of_proof_has_a_mutant = covering_test(catalogue, MUTANTS)
