"""The finder makes the matrix of 16 half-delta divsteps, in time for the next pass."""

from typing import NamedTuple

from amaranth.hdl import Cat, Mux, Signal, Value, signed

from ...model import Design
from ...model.limb.schedule import LIMB_BITS, STEPS_PER_CYCLE
from ...rtl.lib.logic import wire
from ..lib.harness import Harness
from .stages import ONE
from .timed import TimedCore

_CYCLES = LIMB_BITS // STEPS_PER_CYCLE


class _State(NamedTuple):
    """Signed numbers. Amaranth widens each result, so that a step cannot overflow."""

    eta: Value
    f: Value
    g: Value
    u: Value
    v: Value
    q: Value
    r: Value

    def step(self) -> "_State":
        """One of :func:`xgcd.model.divsteps.take_steps`."""
        eta, f, g, u, v, q, r = self
        swaps = g[0] & (eta >= 0)

        def lower(first: Value, second: Value) -> Value:
            return Mux(swaps, second - first, Mux(g[0], second + first, second))

        f_, u_, v_ = (Mux(swaps, second, first) for first, second in ((f, g), (u, q), (v, r)))
        eta_ = Mux(swaps, -eta, eta + 1)
        return _State(
            eta_, f_, lower(f, g).shift_right(1), u_ << 1, v_ << 1, lower(u, q), lower(v, r)
        )


def finder(design: Design) -> Harness:
    """In pass 0 the matrix is 2^16 times the identity, and η is 0.

    Each pass starts the identity and the limbs that it loads on 16 divsteps, with f made odd. The
    matrix follows them exactly, and the next pass takes it after the last. η follows them too,
    except that a pair of steps which ends beyond ± the core's width may leave any η.
    """
    timed = TimedCore(design, induction=2)
    h, shape, jobs, time = timed.h, timed.shape, timed.jobs, timed.time

    def own(name: str) -> Value:
        return timed[f"loop.finder.{name}"]

    loads = time.since == shape.lowest_known
    timed.jobs.assume(loads_once=own("load") == loads)
    f, g = (Signal(signed(LIMB_BITS + 1), name=name) for name in "fg")
    left, has_loaded = Signal(range(_CYCLES + 1), name="left_to_do"), Signal(name="has_loaded")
    matrix = [own(f"matrix_{name}").as_signed() for name in "uvqr"]
    now = after = _State(own("eta").as_signed(), f, g, *matrix)
    for _ in range(STEPS_PER_CYCLE):
        after = _State(*(wire(h.m, "stepped", value) for value in after.step()))
    steps = left.any()
    jobs.keep(has_loaded, loads, loads)
    jobs.keep(left, Mux(loads, _CYCLES, left - 1), loads | steps)
    jobs.keep(f, Mux(loads, own("f") | 1, after.f), loads | steps)
    jobs.keep(g, Mux(loads, own("g"), after.g), loads | steps)

    def is_matrix(*entries: Value | int) -> Value:
        return Cat(held == entry for held, entry in zip(matrix, entries, strict=True)).all()

    has_stepped, is_fresh = jobs.earlier(steps, 1), jobs.earlier(loads, 1)
    wanted = _State(*(h.past(Mux(steps, new, old)) for old, new in zip(now, after, strict=True)))
    timed.claim("starts_unchanged", is_matrix(ONE, 0, 0, ONE) & (now.eta == 0), ~has_loaded)
    timed.claim("starts_from_the_identity", is_matrix(1, 0, 0, 1), is_fresh)
    timed.claim("takes_divsteps", is_matrix(*wanted[3:]), has_loaded & ~is_fresh)
    timed.claim("limbs_fit", (f == wanted.f) & (g == wanted.g), has_stepped)
    is_free = has_stepped & (abs(wanted.eta) > design.width)
    timed.claim("keeps_eta", now.eta == wanted.eta, has_loaded & ~is_free)
    is_needed = time.since == shape.matrix_needed
    timed.claim("in_time", ~steps & (has_loaded == time.index.any()), is_needed)

    has_passed = time.since > shape.lowest_known
    age = time.since - shape.lowest_known - 1 + Mux(has_passed, 0, time.before)
    timed.lemma("has_loaded", has_loaded == (has_passed | time.index.any()))
    timed.lemma("left", left == Mux(has_loaded & (age < _CYCLES), _CYCLES - age, 0), ~time.due)
    timed.lemma("stepping", (own("stepping") == steps) & (left <= _CYCLES))
    for done in range(_CYCLES):
        timed.lemma(f"loaded_{done}", own(f"loaded_{done + 1}") == (left == _CYCLES - done))
        known = LIMB_BITS - STEPS_PER_CYCLE * done
        agree = (own("low_f")[:known] == f[:known]) & (own("low_g")[:known] == g[:known])
        timed.lemma(f"limbs_{done}", agree & f[0], left == _CYCLES - done)
    for done in range(_CYCLES + 1):
        limit = 1 << STEPS_PER_CYCLE * done
        is_small = Cat((entry >= -limit) & (entry <= limit) for entry in matrix).all()
        timed.lemma(f"entries_{done}", is_small, has_loaded & (left == _CYCLES - done))
    for eta in (0, -1):
        shows = own("was_near_zero") & (now.eta[:3] == eta % 8)
        timed.lemma(f"sees_{-eta}", shows == (now.eta == eta))
    return timed.cover("found", is_needed & has_loaded & (now.v < 0))
