"""What the ports show of the tests and of the reducer's numbers."""

from amaranth.hdl import Cat, Mux, Value

from ...model import Design, Status
from ...rtl.lib.logic import ALL_SET_LATENCY
from ..lib.harness import Copy, Harness
from ..ports.jobs import one_core
from ..ports.lemmas import lemmas_for
from .numbers import arithmetic_units


def verdict(design: Design) -> Harness:
    """In a result's first cycle, whatever the loop, the tests and the reducer's conversions give:

    - Unless it is ``BAD_OPERANDS``, the status is ``NOT_CONVERGED`` if g was not zero when the
      sequencer decided to stop. Otherwise it says whether the reducer found f to be ±1.
    - The numbers are the reducer's, with their bits inverted if it says so. They are zero if the
      status does not vouch for them.
    - With a fixed count and good operands, each raw port gives its copy. Otherwise it gives zero.

    Row f holds still once g is zero, so the test of f and ``negate`` are then assumed to do so.
    """
    engine = lemmas_for(design).engine
    numbers = ["x"] if design.inverse_only else ["x", "y", "gcd"]
    cut = [*arithmetic_units(design), "engine.sequencer.counter", "engine.is_zero"]
    cut += [f"engine.reducer.{name}" for name in (*numbers, "coprime", "negate")]
    cut += ["engine.either"] * (not design.built_in_modulus)
    h, core, jobs = one_core(design, induction=engine.reducer.latency + 4, cut=cut)
    m, done = h.m, jobs.reset_seen & core["engine.reducer.done"]
    coprime, negate = core["engine.reducer.coprime"], core["engine.reducer.negate"]

    converged: Value = core["engine.is_zero"]
    for _ in range(engine.reducer.latency + engine.sequencer.lag - ALL_SET_LATENCY):
        converged = h.past(converged)
    findings = Cat(coprime, negate & (coprime if design.inverse_only else 1))
    h.assume("row_holds_still", ~(done & converged) | (findings == h.past(findings)))

    status = core["result_status"]
    is_bad, is_new = status == Status.BAD_OPERANDS, h.past(done & ~core["rst"])
    found = h.past(Mux(converged, Mux(coprime, Status.OK, Status.NO_INVERSE), Status.NOT_CONVERGED))
    is_vouched = (status == Status.OK) | (status == Status.NO_INVERSE) & (not design.inverse_only)
    given = {name: core[f"engine.reducer.{name}"] for name in numbers}
    given = {name: h.past(Mux(negate, ~bits, bits)) for name, bits in given.items()}
    was_valid = h.past(core["result_valid"])
    with m.If(jobs.reset_seen):
        h.claim("follows_done", is_new == (core["result_valid"] & ~was_valid))
    with m.If(is_new):
        h.claim("status", is_bad | (status == found))
        for name, bits in given.items():
            _claim_port(h, core, name, Mux(is_vouched, bits, 0))
        h.cover("inverse", (status == Status.OK) & core["result_x"].any())
        if design.with_raw_state:
            _claim_raw_state(h, design, core, core["engine.sequencer.fixed"] & ~is_bad)
    return h


def _claim_raw_state(h: Harness, design: Design, core: Copy, is_shown: Value) -> None:
    for letter in "fgde":
        copy = core[f"engine.last_{letter}_word"][: design.width + 1 + (letter in "de")]
        _claim_port(h, core, f"raw_{letter}", Mux(is_shown, copy, 0))
    h.cover("raw_state", core["result_raw_e"] != 0)


def _claim_port(h: Harness, core: Copy, name: str, bits: Value) -> None:
    """A port has just these bits, so that its top one is also their sign."""
    port = core[f"result_{name}"].as_unsigned()
    h.claim_places(name, Cat(~(port ^ bits), len(port) == len(bits)))
