"""A built-in modulus flags just the jobs for which a register in its place would hold another."""

from amaranth.hdl import Cat, Mux, Signal

from ...model import Status
from .device import PeripheralCopy
from .progress import BusJobMonitor, stored_field, stored_words
from .registers import next_words


def follow_built_in(device: PeripheralCopy, job: BusJobMonitor) -> None:
    """Drives the device's ``stand_ins`` and ``is_flagged``, if its design has a modulus."""
    h, design, call = device.h, device.design, job.call
    if (modulus := design.built_in_modulus) is None:
        return
    b, is_written = Cat(stored_words(device, "b")), Signal(name="b_is_written")
    writes = (device.write & device.at("b") & device.strobes.any() & ~job.busy) | call.moves["b"]
    bits = stored_field(device, "config", "operand_bits")
    is_foreign = (is_written & (b != modulus)) | ((bits != 0) & (bits != design.width))
    numbers = (Cat(stored_words(device, name)) for name in call.sent if name != "b")
    is_bad = is_foreign | Cat(number >= 1 << design.width for number in numbers).any()
    h.m.d.sync += [
        b.eq(next_words(device, job, "b")),
        is_written.eq(~call.wiped & (is_written | writes)),
        device.is_flagged.eq(~job.wiped & Mux(job.requesting, is_bad, device.is_flagged)),
    ]

    digits = modulus.to_bytes(len(b) // 8, "little")
    agrees = Cat(b.word_select(place, 8) == byte for place, byte in enumerate(digits))
    with h.m.If(device.reset.seen):
        h.lemma("b_agrees", device["registers.b_agrees"] == agrees)
        h.lemma("b_written", device["registers.b_written"] == is_written)
        h.lemma("flagged", device["flagged"] == device.is_flagged)
        with h.m.If(~job.wiped & (call.is_fresh | call.is_open)):
            h.lemma("b_written_by_the_call", is_written == call.has_modulus_word)
            h.lemma("b_sent_by_the_call", b == call.sent["b"])
            h.lemma("bits_of_the_call", call.is_fresh | (bits == call.option("operand_bits")))
        for verdict in (Status.NO_INVERSE, Status.BAD_OPERANDS, Status.NOT_CONVERGED):
            cause, is_due = (
                verdict.name.lower(),
                job.answered & (device.result("status") == verdict),
            )
            h.claim(f"error_{cause}", device[f"registers.error_{cause}"] == is_due)
        h.cover("other_modulus", job.answered & device.is_flagged & is_written & (bits == 0))
        h.cover("same_modulus", job.answered & ~device.is_flagged & is_written)
