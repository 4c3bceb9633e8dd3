"""The facts about the engine's sequencing that make the claims at its ports inductive.

None says how far a ring has turned. Instead the inductions look back over a whole pass, and so
see the cycle in which the ring held a whole number.
"""

from amaranth.hdl import Mux, Value
from amaranth.lib import data

from ...model import Design
from ...rtl.sict.sequencer import PHASE
from ...rtl.sict.serial import DigitFormat
from ..lib.harness import Copy
from ..ports.contract import is_taken, job_bits
from ..ports.lemmas import Lemmas

# Every register that carries something from one pass to the next, outside the sequencer.
_DATA = (
    r"engine\.((\w+\.)?\w+_ring|b_is_\w+|values\.branch_\w+|[xy]\.(odd|negative)_\w+"
    r"|verdict\.(bad|unfinished|shared_factor))"
)


class SictLemmas(Lemmas):
    def settling(self) -> int:
        """A pass, and the cycle before it."""
        return DigitFormat.of(self.design).digits + 1

    def one_copy(self, core: Copy, busy: Value) -> dict[str, Value]:
        phase, digits = _phase(core), DigitFormat.of(self.design).digits
        running, index, first = _sequencer(core, "running", "index", "first")
        return {
            "one_phase": phase.as_value().matches(*(1 << place for place in range(PHASE.size))),
            "phase": (busy == ~phase.idle) & (running == (busy & ~phase.done)),
            "offering": core["result_valid"] == phase.done,
            "digit": ~busy | ((index < Mux(running, digits, 1)) & (first == (index == 0))),
        }

    def on_time(self, core: Copy, age: Value) -> dict[str, Value]:
        """A job's exact ``age``, from the passes that it has made and the digits of this one."""
        phase, digits = _phase(core), DigitFormat.of(self.design).digits
        index, bits, left, montgomery = _sequencer(core, "index", "bits", "left", "doubles")
        left = left.as_signed()
        iterations, doublings = bits * self.design.budget.unit, Mux(montgomery, bits, 0)
        passes_before = {
            "setup": 0,
            "iterate": 1 + iterations - left,
            "test": 1 + iterations,
            "double": 2 + iterations + doublings - left,
            "fold": 2 + iterations + doublings,
            "reduce": 3 + iterations + doublings,
            "done": 4 + iterations + doublings,
        }
        return {
            "job": phase.idle | ((bits >= 1) & (bits <= self.design.width)),
            "form": phase.idle | (montgomery <= self.design.has_montgomery),
            "iterations_left": ~phase.iterate | ((left >= 1) & (left <= iterations)),
            "doublings_left": ~phase.double | ((left >= 1) & (left <= doublings)),
            **{
                f"{name}_on_time": ~phase[name] | (age == 1 + passes * digits + index)
                for name, passes in passes_before.items()
            },
        }

    def holds_request(self, core: Copy, fields: dict[str, Value]) -> Value:
        """That the verdict on the operands is in, once setup has ended."""
        return _phase(core).setup | (core["engine.verdict.bad"] == ~is_taken(self.design, fields))

    def same_timing(self, left: Copy, right: Copy) -> dict[str, Value]:
        job = r"engine\.sequencer\.(index|bits|left|doubles)"
        return {
            "same_phase": _phase(left) == _phase(right),
            "same_progress": _phase(left).idle | (left.matching(job) == right.matching(job)),
        }

    def same_job(self, left: Copy, right: Copy) -> dict[str, Value]:
        phase, same = _phase(left), left.matching(_DATA) == right.matching(_DATA)
        return {**self.same_timing(left, right), "same_data": phase.idle | phase.setup | same}


def holds_options(design: Design, core: Copy, fields: dict[str, Value]) -> Value:
    """That a busy core has the width and the form that the request with these fields asked for."""
    bits, montgomery = _sequencer(core, "bits", "doubles")
    return (bits == job_bits(design, fields)) & (montgomery == fields.get("montgomery", 0))


def _phase(core: Copy) -> data.View:
    return core.struct("engine.sequencer.phase", PHASE)


def _sequencer(core: Copy, *names: str) -> list[Value]:
    return [core[f"engine.sequencer.{name}"] for name in names]


LEMMAS = SictLemmas
