"""A wipe, or a reset, leaves nothing behind."""

import re

from amaranth.hdl import Cat, Const, Signal, Value

from ...model import Design
from ...model.registers import WORD_BITS
from ..lib.erasing import claim_erased
from ..lib.harness import Harness
from ..lib.verilog import is_spared, ram_storage
from .call_monitor import KEPT
from .device import BLOCK, ENGINE, PeripheralCopy, none_of

# The paths of the flip-flops that a call with KEEP may leave.
_KEPT = re.compile(
    rf"{BLOCK}\.(registers\.({'|'.join(KEPT)})_word\d+|registers\.b_(written|agrees)"
    r"|calls\.(phase|place|last_place|options_(big_endian|scaled|keep)|fingerprint"
    r"|modulus_overflows))"
)


def wipe(design: Design, bus: str, *, debug: bool = False) -> Harness:
    """From any state, with any inputs and no reset before, flip-flops take their initial values:

    - All of them, after one cycle of reset.
    - All but the adapter's and any RAM's extent, two cycles after the neutral bus writes
      COMMAND.WIPE.
    - The same ones, in the cycle after it gets a sealed receipt. If the call has KEEP, those of
      the kept registers and of the call itself are spared too.

    Such an access is dropped if it meets a reset or another wipe, which then clears them a cycle
    sooner. The flip-flops are those of the Verilog's text, not those that the generator found.
    """
    device = PeripheralCopy(design, bus, debug=debug, engine=True, reach=3, induction=2)
    h, reset, under_way = device.h, device.reset.now, device["wiping"]
    block, adapter = device.changed(in_block=True), device.changed(in_block=False)
    asked = device.commands("wipe") & ~reset & ~under_way
    h.claim("reset_clears_everything", ~h.past(reset) | none_of(block | adapter))
    block = {path: changed for path, changed in block.items() if not is_spared(path)}
    h.claim("wipe_clears_the_block", ~(h.past(h.past(asked)) | h.past(under_way)) | none_of(block))

    h.cover("wipe_of_a_full_block", h.past(h.past(asked & _is_full(block)) & ~reset))
    _receipt_wipes(device, block)
    return h


def _receipt_wipes(device: PeripheralCopy, block: dict[str, Value]) -> None:
    """``block`` says whether each flip-flop that a wipe clears is off its initial value."""
    h, reads = device.h, device.read & device.at("receipt")
    can_keep = "owner" in device.sizes
    keeps = device["calls.options_keep"] if can_keep else Const(0, 1)
    is_sealed = h.past(reads) & device.read_data.any()

    def after_receipt(condition: Value) -> Value:
        return h.past(is_sealed & h.past(condition))

    h.claim("receipt_clears_the_block", ~after_receipt(~keeps) | none_of(block))
    h.cover("receipt_of_a_full_block", after_receipt(~keeps & _is_full(block, "options_keep")))
    if can_keep:
        kept = {path: changed for path, changed in block.items() if _KEPT.fullmatch(path)}
        rest = {path: changed for path, changed in block.items() if path not in kept}
        # A master that breaks the rules can ask for a whole wipe in the receipt's own cycle.
        rest[f"{BLOCK}.wiping"] &= ~h.past(device.commands("wipe"))
        h.claim("receipt_clears_all_but_the_kept", ~after_receipt(keeps) | none_of(rest))
        h.cover("receipt_keeps", after_receipt(keeps & _is_full(block)) & _is_full(kept))


def _is_full(block: dict[str, Value], *besides: str) -> Value:
    """Whether no wipe is under way, and all other flip-flops are off their initial values."""
    left_out = ("wiping", "forgetting", *besides)
    return Cat(c for path, c in block.items() if path.rpartition(".")[2] not in left_out).all()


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
