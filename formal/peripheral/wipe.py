"""A wipe, or a reset, leaves nothing behind."""

from amaranth.hdl import Cat

from ...model import Design
from ..lib.harness import Harness
from .device import BLOCK, PeripheralCopy, none_of


def wipe(design: Design, bus: str, *, debug: bool = False) -> Harness:
    """From any state, with any inputs and no reset before, flip-flops take their initial values:

    - All of them, after one cycle of reset.
    - All but the adapter's, two cycles after the neutral bus writes COMMAND.WIPE.

    Such a write is dropped if it meets a reset or another wipe, which then clears them a cycle
    sooner. The flip-flops are those of the Verilog's text, not those that the generator found.
    """
    device = PeripheralCopy(design, bus, debug=debug, engine=True, reach=3, induction=2)
    h, reset, under_way = device.h, device.reset.now, device["wiping"]
    block, adapter = device.changed(in_block=True), device.changed(in_block=False)
    asked = device.commands("wipe") & ~reset & ~under_way
    h.claim("reset_clears_everything", ~h.past(reset) | none_of(block | adapter))
    h.claim("wipe_clears_the_block", ~(h.past(h.past(asked)) | h.past(under_way)) | none_of(block))

    full = Cat(changed for path, changed in block.items() if path != f"{BLOCK}.wiping").all()
    h.cover("wipe_of_a_full_block", h.past(h.past(asked & full) & ~reset))
    return h
