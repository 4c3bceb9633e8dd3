"""The facts about the engine's sequencing that make the claims at its ports inductive."""

from enum import IntEnum

from amaranth.hdl import Cat, Mux, Value

from ...host.sim.netlist import netlist
from ...model import Design
from ...model.bounds import UNITS_PER_BIT
from ..lib.harness import Copy
from ..lib.verilog import flip_flops
from ..ports.lemmas import Lemmas
from .choice import steps


class PmPhase(IntEnum):
    """The states of the engine, as Amaranth numbers them."""

    IDLE = 0
    LOAD = 1
    START = 2
    ITERATE = 3
    FINISH = 4


# The registers that two copies share, each from some phase to the job's end.
_TIMING = {
    PmPhase.IDLE: r"phase_state|finisher_start|finisher\.(phase_state|timer)",
    PmPhase.LOAD: r"job_operand_bits",
    PmPhase.START: r"timer|check\.bits",
    PmPhase.ITERATE: r"counter\.(count|remaining)",
}
_DATA = {
    PmPhase.IDLE: r"converged|take_[ab]|job_\w+|finisher\.(gcd|x|y)_(sum|carry|pending)",
    PmPhase.START: r"loop\.(ab|uy|mn)\.[ab]_(sum|carry|pending)|loop\.control\.delta",
}


class PmLemmas(Lemmas):
    def reach(self) -> int:
        return 48

    def settling(self) -> int:
        return 6

    def one_copy(self, core: Copy, busy: Value) -> dict[str, Value]:
        design, engine = self.design, self.engine
        phase, start = core["engine.phase_state"], core["engine.finisher_start"]
        stage, timer = core["engine.finisher.phase_state"], core["engine.finisher.timer"]
        last_stage, pass_cycles = _last_stage(design), engine.finisher.pass_cycles
        facts = {
            "phase": (phase <= PmPhase.FINISH) & (busy == (phase != PmPhase.IDLE)),
            "finisher_range": (stage <= last_stage) & (timer < pass_cycles),
            "finisher_turn": (phase == PmPhase.FINISH) == (start | (stage != 0)),
            "finisher_rests": Mux(stage == 0, timer == 0, ~start),
            "phase_lines": (core["engine.idle"] == (phase == PmPhase.IDLE))
            & (core["engine.loading"] == (phase == PmPhase.LOAD)),
            "offering": core["result_valid"] == ((stage == last_stage) & (timer == 0)),
            "commit": core["engine.finisher.commit"] == (timer == 1),
            "bits": core["engine.check.bits"] <= design.width,
        }
        acting = ("sign", "down", "up") if engine.finisher.excess else ("sign", "up")
        for number, name in enumerate(acting, 1):
            turn = (stage == number) & (timer == 0)
            facts[f"{name}_turn"] = core[f"engine.finisher.{name}_turn"] == turn
        if design.has_bound:
            plan, count = design.budget, core["engine.counter.count"]
            allowed = core["engine.counter.remaining"].as_signed() + plan.cost * count
            facts["budget"] = (phase != PmPhase.ITERATE) | (
                (count <= plan.iterations(design.width))
                & (allowed < UNITS_PER_BIT * design.width + plan.slack)
            )
        else:
            facts["no_last_pass"] = (stage != last_stage) | (timer == 0)
        return facts

    def on_time(self, core: Copy, age: Value) -> dict[str, Value]:
        """That each phase leaves enough cycles for the rest of a job, on a design with a bound."""
        engine, phase = self.engine, core["engine.phase_state"]
        stage, timer = core["engine.finisher.phase_state"], core["engine.finisher.timer"]
        limit = self.design.worst_case()
        pass_cycles = engine.finisher.pass_cycles
        finishing = _last_stage(self.design) * pass_cycles
        cycles_left = {
            PmPhase.LOAD: engine.max_cycles - 1,
            PmPhase.START: core["engine.timer"] + limit + 2 + finishing,
            PmPhase.ITERATE: limit - core["engine.counter.count"] + 1 + finishing,
            PmPhase.FINISH: finishing - stage * pass_cycles + timer,
        }
        return {
            f"{state.name.lower()}_on_time": (phase != state) | (age + left <= engine.max_cycles)
            for state, left in cycles_left.items()
        }

    def holds_request(self, core: Copy, fields: dict[str, Value]) -> Value:
        """That the engine's own copy of a request has these fields."""
        return Cat(core[f"engine.job_{name}"] == value for name, value in fields.items()).all()

    def same_timing(self, left: Copy, right: Copy) -> dict[str, Value]:
        facts = _shared(left, right, "timing", _TIMING)
        if self.design.has_mode:
            modes = left["engine.job_constant_time"] & right["engine.job_constant_time"]
            facts["constant_time"] = (left["engine.phase_state"] == PmPhase.IDLE) | modes
        return facts

    def same_job(self, left: Copy, right: Copy) -> dict[str, Value]:
        """By the first iteration, the pipelines that run while idle have caught up too."""
        same = left.same_as(right, flip_flops(netlist(self.design).verilog))
        return {
            **_shared(left, right, "timing", _TIMING),
            **_shared(left, right, "data", _DATA),
            "same_state": (left["engine.phase_state"] < PmPhase.ITERATE) | same,
        }

    def wide_logic(self) -> list[str]:
        return steps(self.design)


def _last_stage(design: Design) -> int:
    """The number of the finisher's state that offers the result."""
    return 3 if design.has_bound else 4


def _shared(left: Copy, right: Copy, what: str, since: dict[PmPhase, str]) -> dict[str, Value]:
    facts = {}
    for phase, names in since.items():
        same = left.matching(rf"engine\.({names})") == right.matching(rf"engine\.({names})")
        too_soon = left["engine.phase_state"] < phase
        facts[f"same_{what}_from_{phase.name.lower()}"] = too_soon | same
    return facts


LEMMAS = PmLemmas
