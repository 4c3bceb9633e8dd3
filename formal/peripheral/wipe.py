"""A wipe, or a reset, leaves nothing behind."""

from amaranth.hdl import Cat, Signal

from ...model import Design
from ...model.registers import WORD_BITS
from ..lib.erasing import claim_erased
from ..lib.harness import Harness
from ..lib.verilog import is_spared, ram_storage
from .device import BLOCK, ENGINE, PeripheralCopy, none_of


def wipe(design: Design, bus: str, *, debug: bool = False) -> Harness:
    """From any state, with any inputs and no reset before, flip-flops take their initial values:

    - All of them, after one cycle of reset.
    - All but the adapter's and any RAM's extent, two cycles after the neutral bus writes
      COMMAND.WIPE.

    Such a write is dropped if it meets a reset or another wipe, which then clears them a cycle
    sooner. The flip-flops are those of the Verilog's text, not those that the generator found.
    """
    device = PeripheralCopy(design, bus, debug=debug, engine=True, reach=3, induction=2)
    h, reset, under_way = device.h, device.reset.now, device["wiping"]
    block, adapter = device.changed(in_block=True), device.changed(in_block=False)
    asked = device.commands("wipe") & ~reset & ~under_way
    h.claim("reset_clears_everything", ~h.past(reset) | none_of(block | adapter))
    block = {path: changed for path, changed in block.items() if not is_spared(path)}
    h.claim("wipe_clears_the_block", ~(h.past(h.past(asked)) | h.past(under_way)) | none_of(block))

    full = Cat(changed for path, changed in block.items() if path != f"{BLOCK}.wiping").all()
    h.cover("wipe_of_a_full_block", h.past(h.past(asked & full) & ~reset))
    return h


def erased(design: Design) -> Harness:
    """Each eraser of a peripheral zeroes all its RAM, and STATUS.CLEARING lasts until it has.

    By :func:`wipe`, a wipe or a reset starts them all. The bus is Wishbone, with no assumption.
    """
    reach = 4 * -(-design.width // WORD_BITS) + 6
    device = PeripheralCopy(design, "wishbone", debug=False, engine=True, reach=reach, induction=1)
    h, core, seen = device.h, device.core, device.reset.seen
    words = [path for path in ram_storage(h.verilog) if path.endswith("]")]
    for owner in (f"{BLOCK}.windows", ENGINE):
        own, eraser = [path for path in words if path.startswith(owner)], f"{owner}.eraser"
        claim_erased(h, core, eraser, own, seen)
        name, erasing = owner.rpartition(".")[2], core[f"{eraser}.erasing"]
        # It has been erasing ever since the last wipe.
        is_first = Signal(name=f"{name}_is_first")
        h.m.d.sync += is_first.eq(device.reset.now | device["wiping"] | (is_first & erasing))
        with h.m.If(seen):
            h.lemma(f"{name}_is_busy", ~erasing | core[f"{eraser}.busy"])
            h.claim(f"{name}_shows_as_clearing", ~(is_first & erasing) | device["clearing"])
    h.cover("clear", h.past(seen & device["clearing"]) & ~device["clearing"])
    return h
