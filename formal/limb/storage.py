"""Each pass reads what the loader or the pass before it has written."""

from amaranth.hdl import Cat, Const, Mux, Signal, Value
from amaranth.lib import data

from ...model import Design
from ...model.limb.schedule import FETCHED, LIMB_BITS, limbs
from ...rtl.limb.formats import numbers_layout
from ..lib.harness import Harness
from .timed import TimedCore, implies
from .words import TrackedLine


def storage(design: Design) -> Harness:
    """For any one line of the RAMs, in a request of any length and pace:

    - It holds f = b, g = a, d = 0 and e = the scale, until a pass writes it. Limbs that the request
      leaves out are zeros, and so are the spare bits.
    - It then holds what the loop last gave for it, in the stage ``written`` of its first turn.
    - Pass j reads it after exactly j such writes, and reads b's line from the modulus's RAM.
    - The unloader starts after all the writes, and there are none beyond the job's lines.
    """
    timed = TimedCore(design, induction=3)
    shape, jobs, time = timed.shape, timed.jobs, timed.time
    tracked = TrackedLine(timed, shape.depth(design.width))
    line, layout = tracked.line, numbers_layout(shape)
    given = timed.core.struct("engine.loop.numbers", layout).as_value()
    is_ready = (jobs.sent == 0) & timed.core["request_ready"]
    timed.jobs.assume(
        erased=implies(is_ready, Cat(tracked.numbers, tracked.modulus) == 0),
        quiet=implies(time.since < 0, given == 0),
    )

    loaded = _loaded(timed, design, line)
    written, writes = time.at(shape.written), Signal(len(time.index) + 1, name="writes")
    latest = Signal.like(given, name="latest")
    is_written = written.has_turn(0) & (written.line == line)
    jobs.keep(latest, given, is_written)
    jobs.keep(writes, writes + 1, is_written)
    wanted = Mux(writes.any(), latest, loaded.as_value())

    arrived, has_begun = layout(jobs.earlier(loaded.as_value(), 2)), jobs.sent.any()
    has_passed = time.since > line * shape.turns + shape.written
    is_pending = time.since + time.before <= line * shape.turns + shape.written
    due = time.index + has_passed - (is_pending & time.index.any())
    timed.lemma("writes", writes == Mux(line < time.lines, due, 0))
    timed.lemma(
        "numbers", tracked.numbers == Mux(writes.any(), latest, arrived.as_value()), has_begun
    )
    timed.lemma("modulus", tracked.modulus == arrived.f, has_begun)
    for stage in range(1, shape.summed - FETCHED + 1):
        timed.lemma(f"line_{stage}", timed[f"line_{stage}"] == time.at(stage).line)

    read, late = time.at(FETCHED - 1), time.at(shape.summed - 1)
    is_read = read.valid & (read.line == line)
    timed.claim("reads_the_latest", timed["number_ram.read_data"] == wanted, is_read)
    timed.claim("reads_in_order", writes == read.index, is_read)
    is_used = late.valid & (late.line == line)
    timed.claim("reads_the_modulus", timed["modulus_ram.read_data"] == loaded.f, is_used)
    is_done = (tracked.numbers == wanted) & (writes == Mux(line < time.lines, time.index + 1, 0))
    timed.claim("leaves_the_latest", is_done, time.closing & (time.moves >= 0))
    return timed.cover("read_again", is_read & (writes == 1) & latest.any() & loaded.g.any())


def _loaded(timed: TimedCore, design: Design, line: Value) -> data.View:
    """What the request has sent of this ``line``, with the lemmas on how the loader holds it."""
    jobs, core, lanes, room = timed.jobs, timed.core, timed.shape.lanes, limbs(design.width)
    scale = core["request_scale"] if design.with_scale else jobs.sent == 0
    fields = {"f": core["request_b"], "g": core["request_a"], "e": scale}
    sent, loaded = jobs.earlier(jobs.sent, 1), Signal(numbers_layout(timed.shape), name="loaded")
    is_here = sent.any() & (sent <= room) & (sent - 1 >> timed.shape.lane_bits == line)
    for name, field in fields.items():
        held = [Signal(LIMB_BITS, name=f"sent_{name}{lane}") for lane in range(lanes)]
        timed.h.m.d.comb += loaded[name].eq(Cat(held))
        for lane, limb in enumerate(held):
            place = line * lanes + lane
            jobs.keep(limb, field, jobs.taken & (jobs.sent == place) & (place < room))
            timed.lemma(f"{name}{lane}_to_come", limb == 0, (jobs.sent <= place) | (place >= room))
        assembled, has_ended = timed[f"loader.line_{name}"], timed.time.since >= 0
        is_right = assembled == jobs.earlier(Cat(held), 1)
        timed.lemma(f"{name}_assembled", is_right, is_here & ~has_ended)
        timed.lemma(f"{name}_dropped", assembled == 0, has_ended)
    timed.lemma("is_full", timed["loader.is_full"] == (sent > room))
    if lanes > 1:
        one_hot = Const(1) << sent[: timed.shape.lane_bits]
        timed.lemma("lane", timed["loader.lane"] == one_hot, sent <= room)
    return loaded
