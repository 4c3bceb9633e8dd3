"""The facts about the engine's sequencing that make the claims at its ports inductive.

None says what a pipeline holds. Instead the inductions look back far enough to see it fill.
"""

from collections.abc import Mapping
from dataclasses import replace

from amaranth.hdl import Cat, Const, Mux, Value

from ...host.sim.netlist import netlist
from ...model import Design
from ...rtl.jump.binary import pace
from ...rtl.lib.logic import all_equal
from ..lib.harness import Copy
from ..lib.verilog import flip_flops
from ..ports.contract import is_taken, job_bits
from ..ports.jobs import copies_agree
from ..ports.lemmas import Lemmas


class JumpPhases:
    """The registers that say where a job is. After a reset, exactly one of their bits is high."""

    def __init__(self, core: Copy) -> None:
        self.idle, self.starting, self.watching = (
            core[f"engine.sequencer.{name}"] for name in ("idle", "starting", "watching")
        )
        self.offering = core["result_valid"]
        self.reducing = core["engine.reducer.stage"]
        #: In the order that a job passes through them.
        self.bits = Cat(self.idle, self.starting, self.watching, self.reducing, self.offering)
        self.counting = Cat(self.starting[1:], self.watching).any()
        self.stopped = Cat(self.reducing, self.offering).any()

    def since(self, index: int) -> Value:
        """Whether a job has reached the phase at this index of ``bits``."""
        return self.bits[index:].any()


class JumpLemmas(Lemmas):
    def settling(self) -> int:
        """The cycles from the loop's last write to the raw state on the ports, and one more."""
        return 5

    def one_copy(self, core: Copy, busy: Value) -> dict[str, Value]:
        phases = JumpPhases(core)
        resting = Cat(phases.reducing[2 + pace(self.design).before :], phases.offering).any()
        return {
            "one_phase": phases.bits.matches(*(1 << place for place in range(len(phases.bits)))),
            "busy": busy == ~phases.idle,
            "wipe_copies": copies_agree(core),
            "same_wipe": all_equal(core.matching(r"engine\.wipe\d*")),
            "rest": core["engine.reducer.rest"] == resting,
            **({"no_fault": ~core["engine.faulty"]} if self.design.self_check else {}),
        }

    def on_time(self, core: Copy, age: Value) -> dict[str, Value]:
        """A job's exact ``age``, from its phase and its count."""
        phases, plan, lag = JumpPhases(core), self.design.budget, self.engine.sequencer.lag
        bits, count = core["engine.sequencer.bits"], core["engine.sequencer.counter.count"]
        asked = core["engine.job_iterations"] if self.design.with_step_count else Const(0)
        remaining = core["engine.sequencer.counter.remaining"].as_signed()
        spending = (remaining + plan.cost * count == plan.unit * bits + plan.slack - 1) & (
            (remaining >= -plan.cost) & (count <= plan.iterations(self.design.width))
        )
        seen = core[f"engine.sequencer.count_after_{lag}"] if lag else count
        reported = core["engine.sequencer.iterations"]
        ages = [
            *range(1, 2 + lag),
            seen + 2 + lag,
            *(reported + 3 + lag + cycle for cycle in range(len(phases.reducing) + 1)),
        ]
        return {
            "bits": phases.idle | ((bits >= 1) & (bits <= self.design.width)),
            "spending": ~phases.counting | Mux(asked.any(), count <= asked, spending),
            "reported": ~phases.stopped | (reported <= self.engine.sequencer.most),
            "age": Cat(
                ~now | (age == due) for now, due in zip(phases.bits[1:], ages, strict=True)
            ).all(),
        }

    def holds_request(self, core: Copy, fields: dict[str, Value]) -> Value:
        """That the operands' verdict is in after the first cycle, and the scale can be judged."""
        phases = JumpPhases(core)
        held = [core[f"engine.job_{n}"] == fields[n] for n in _operands(self.design)]
        if not self.design.built_in_modulus:
            passed = ~core["engine.job_malformed"] & core["engine.clear"].all()
            verdict = passed == is_taken(replace(self.design, with_scale=False), fields)
            held.append(phases.starting[0] | verdict)
        return phases.offering | Cat(1, *held).all()

    def same_timing(self, left: Copy, right: Copy) -> dict[str, Value]:
        facts = self._same_progress(left, right)
        if self.design.has_mode:
            facts["constant_time"] = JumpPhases(left).idle | left["engine.job_constant_time"]
        return facts

    def same_job(self, left: Copy, right: Copy) -> dict[str, Value]:
        """Both began with a wipe, so they agree in every flip-flop."""
        return {"same_state": left.same_as(right, flip_flops(netlist(self.design).verilog))}

    def _same_progress(self, left: Copy, right: Copy) -> dict[str, Value]:
        lag = self.engine.sequencer.lag
        since = {
            r"job_(constant_time|iterations)|sequencer\.bits": 1,
            r"sequencer\.counter\.(count|remaining)": 2,
            **{rf"sequencer\.(at_limit|count)_after_{n}": 2 + n for n in range(1, lag + 1)},
            r"sequencer\.iterations": 3 + lag,
        }
        same_phase = JumpPhases(left).bits == JumpPhases(right).bits
        return {"same_phase": same_phase, **_shared(left, right, since)}


def holds_options(design: Design, core: Copy, fields: dict[str, Value]) -> Value:
    """That a busy core has the width, mode and count that the request asked for."""
    held = [core["engine.sequencer.bits"] == job_bits(design, fields)]
    options = (name for name in ("constant_time", "iterations") if name in fields)
    return Cat(*held, *(core[f"engine.job_{name}"] == fields[name] for name in options)).all()


def _operands(design: Design) -> list[str]:
    """The registers by which a core judges a scale."""
    return [*["b"] * (not design.built_in_modulus), "scale"] * design.with_scale


def _shared(left: Copy, right: Copy, since: Mapping[str, int]) -> dict[str, Value]:
    """That the registers with each pattern agree, from some phase to the job's end."""
    facts = {}
    for index, (names, phase) in enumerate(since.items()):
        same = left.matching(rf"engine\.({names})") == right.matching(rf"engine\.({names})")
        facts[f"same_timing_{index}"] = ~JumpPhases(left).since(phase) | same
    return facts


LEMMAS = JumpLemmas
