"""All that goes into a result is ready by the time that the reducer is done."""

from amaranth.hdl import Mux, Value

from ...model import Design, Status
from ...rtl.jump.loop import formats
from ...rtl.lib.logic import ALL_SET_LATENCY
from ..lib.harness import Copy, Harness
from ..ports.jobs import one_core
from ..ports.lemmas import lemmas_for
from .reducer import owed


def verdict(design: Design) -> Harness:
    """The status is taken when the reducer is done, and what shows the numbers a cycle before.

    - In both cycles, ``converged`` says whether g was zero after the iterations that are reported.
    - In both, ``bad`` is the same. ``flags`` shows that it is right in the second.
    - With a fixed count and good operands, each raw port gives its copy's word less its borrows.
      Otherwise it gives zero.
    """
    latency = lemmas_for(design).engine.reducer.latency
    h, core, jobs = one_core(design, induction=latency + ALL_SET_LATENCY + 2)
    m, done = h.m, core["engine.reducer.done"]

    form = formats(design)["fg"]
    was_zero: Value = _value(core, design, "fg", "engine.loop.fg.second")[: form.width] == 0
    for _ in range(latency + jobs.lemmas.engine.sequencer.lag):
        was_zero = h.past(was_zero)
    converged = core["engine.sequencer.converged"]
    in_time = {"converged": (converged == was_zero) & (h.past(converged) == was_zero)}
    if design.with_scale or not design.built_in_modulus:
        in_time["bad"] = h.past(core["engine.bad"]) == core["engine.bad"]
    with m.If(jobs.reset_seen & done):
        for name, fact in in_time.items():
            h.claim(f"{name}_in_time", fact)
        h.cover("converged", converged)

    if design.with_raw_state:
        is_new = h.past(jobs.reset_seen & done & ~core["rst"])
        shown = core["engine.sequencer.fixed"] & (core["result_status"] != Status.BAD_OPERANDS)
        for letters in ("fg", "de"):
            for letter in letters:
                port = core[f"result_raw_{letter}"].as_unsigned()
                copied = h.past(_value(core, design, letters, f"engine.last_{letter}"))
                with m.If(is_new):
                    h.claim(f"raw_{letter}", port == Mux(shown, copied[: len(port)], 0))
        h.cover("raw_state", is_new & (core["result_raw_e"] != 0))
    return h


def _value(core: Copy, design: Design, letters: str, path: str) -> Value:
    """The word at ``path`` less its borrows, in the format of the column ``letters``."""
    return core[f"{path}_word"] - owed(formats(design)[letters], core[f"{path}_borrows"])
