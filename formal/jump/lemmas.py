# amaranth: UnusedElaboratable=no
"""The facts about the engine's sequencing that make the claims at its ports inductive.

None says what a pipeline holds. Instead the inductions look back far enough to see it fill.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache

from amaranth.hdl import Cat, Const, Mux, Value

from ...model import Design
from ...rtl.jump.engine import JumpEngine
from ..lib.harness import Copy
from ..ports.contract import is_taken, job_bits


@cache
def figures(design: Design) -> JumpEngine:
    """The component that the Verilog comes from, to read its latencies."""
    return JumpEngine(design)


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


def reach(design: Design) -> int:
    """Enough cycles for a reset, and then a whole job on operands of two bits."""
    return figures(design).cycles(design.budget.iterations(2))[-1] + 4


def settling(design: Design) -> int:
    """The cycles from the loop's last write to the raw state on the ports, and one more."""
    return 5


def one_copy(design: Design, core: Copy, busy: Value) -> dict[str, Value]:
    """What holds after a reset. ``busy`` is that of ``JobMonitor``."""
    phases = JumpPhases(core)
    return {
        "one_phase": phases.bits.matches(*(1 << place for place in range(len(phases.bits)))),
        "busy": busy == ~phases.idle,
    }


def on_time(design: Design, core: Copy, age: Value) -> dict[str, Value]:
    """A job's exact ``age``, from its phase and its count."""
    phases, plan, trail = JumpPhases(core), design.budget, figures(design).sequencer.trail
    bits, count = core["engine.job_bits"], core["engine.sequencer.counter.count"]
    asked = core["engine.job_iterations"] if design.with_step_count else Const(0)
    remaining = core["engine.sequencer.counter.remaining"].as_signed()
    spending = (remaining + plan.cost * count == plan.unit * bits + plan.slack - 1) & (
        (remaining >= -plan.cost) & (count <= plan.iterations(design.width))
    )
    seen = core[f"engine.sequencer.count_after_{trail}"] if trail else count
    reported = core["engine.sequencer.iterations"]
    ages = [
        *range(1, 2 + trail),
        seen + 2 + trail,
        *(reported + 3 + trail + cycle for cycle in range(len(phases.reducing) + 1)),
    ]
    return {
        "bits": phases.idle | ((bits >= 1) & (bits <= design.width)),
        "spending": ~phases.counting | Mux(asked.any(), count <= asked, spending),
        "reported": ~phases.stopped | (reported <= figures(design).sequencer.most),
        "age": Cat(
            ~now | (age == due) for now, due in zip(phases.bits[1:], ages, strict=True)
        ).all(),
    }


def result_settles(design: Design, core: Copy) -> Value:
    """Nothing more is needed: the result comes from registers that hold."""
    return Const(1)


def holds_request(design: Design, core: Copy, fields: dict[str, Value]) -> Value:
    """That the verdict on the operands is in after the first cycle, and the scale can be judged."""
    phases = JumpPhases(core)
    passed = ~core["engine.job_malformed"] & core["engine.clear"].all()
    verdict = passed == is_taken(replace(design, with_scale=False), fields)
    held = Cat(core[f"engine.job_{n}"] == fields[n] for n in ("b", "scale") if n in fields).all()
    return phases.offering | (held & (phases.starting[0] | verdict))


def holds_options(design: Design, core: Copy, fields: dict[str, Value]) -> Value:
    """That a busy core has the width, mode and count that the request asked for."""
    options = {"bits": job_bits(design, fields)}
    options |= {name: fields[name] for name in ("constant_time", "iterations") if name in fields}
    return Cat(core[f"engine.job_{name}"] == value for name, value in options.items()).all()


def same_timing(design: Design, left: Copy, right: Copy) -> dict[str, Value]:
    """What two copies share in constant time, whatever their operands."""
    facts = _same_progress(design, left, right)
    if design.has_mode:
        facts["constant_time"] = JumpPhases(left).idle | left["engine.job_constant_time"]
    return facts


def same_job(design: Design, left: Copy, right: Copy) -> dict[str, Value]:
    """What two copies share when they have taken the same request."""
    stopped = 3 + figures(design).sequencer.trail
    column = r"(first|second)_(word|borrows)|row\d\.\w+_copy\d+"
    since = {
        rf"job_\w+|loop\.fg\.({column})|loop\.chooser\.(eta|jump)": 1,
        rf"clear|loop\.(de|mn)\.({column})|loop\.evener\.inverse": 2,
        r"is_zero_groups": 2,
        r"bad|is_zero|reducer\.multiple_copy\d+": stopped,
        r"reducer\.(negate_copy\d+|\w+_(generates|propagates|top|groups))": stopped + 1,
        r"sequencer\.converged|reducer\.(below_zero|is_one|is_minus_one)": stopped + 2,
        r"sound": stopped + 3,
    }
    return _same_progress(design, left, right) | _shared(left, right, "data", since)


def wide_logic(design: Design) -> list[str]:
    """There is none without registers: each row holds its own select lines."""
    return []


def _same_progress(design: Design, left: Copy, right: Copy) -> dict[str, Value]:
    trail = figures(design).sequencer.trail
    since = {
        r"job_(bits|constant_time|iterations)": 1,
        r"sequencer\.counter\.(count|remaining)": 2,
        **{rf"sequencer\.(at_limit|count)_after_{n}": 2 + n for n in range(1, trail + 1)},
        r"sequencer\.iterations": 3 + trail,
    }
    same_phase = JumpPhases(left).bits == JumpPhases(right).bits
    return {"same_phase": same_phase, **_shared(left, right, "timing", since)}


def _shared(left: Copy, right: Copy, what: str, since: Mapping[str, int]) -> dict[str, Value]:
    """That the registers with each pattern agree, from some phase to the job's end."""
    facts = {}
    for index, (names, phase) in enumerate(since.items()):
        same = left.matching(rf"engine\.({names})") == right.matching(rf"engine\.({names})")
        facts[f"same_{what}_{index}"] = ~JumpPhases(left).since(phase) | same
    return facts
