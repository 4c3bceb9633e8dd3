"""A core beside the timetable of its job."""

from amaranth.hdl import Signal, Value

from ...host.sim.netlist import netlist
from ...model import Design
from ...model.limb import schedule
from ..lib.harness import Harness
from .jobs import RAMS, RequestMonitor, row_paths
from .stages import rows
from .timetable import Timetable

# The cycles of a cover that are spent on erasing, the request and the result.
_AROUND = 11


class WipedCore:
    """A harness around one core, with the RAMs cut out.

    Its runs begin with a wipe, from any state. That may be a job's end as well as a reset, so that
    a cover need not wait for a whole RAM to be erased, and can reach the end of the shortest job.

    Args:
        with_rows: Keeps the rows, but lets the solver pick their sums and totals, and so leaves out
            what multiplies. Otherwise it picks all that they give.
    """

    def __init__(self, design: Design, *, induction: int, with_rows: bool = False) -> None:
        self.shape = schedule.ARRANGEMENTS[design.multipliers]
        self.rows = rows(self.shape)
        arithmetic = sorted({path for row in self.rows for path in (*row.sums, row.total)})
        self.h = h = Harness(
            netlist(design).verilog,
            induction=induction,
            reach=_AROUND + schedule.cycles(design, 1, operand_bits=1),
            cut=[*RAMS, *(arithmetic if with_rows else row_paths(design))],
        )
        self.core = h.place("core")
        self.jobs = RequestMonitor(h, design, self.core, any_wipe=True)
        self.time = Timetable(h, design, self.core, self.jobs)
        h.assume("wiped_first", self.jobs.reset_seen | self.jobs.ends)

    def __getitem__(self, path: str) -> Value:
        """A signal of the engine."""
        return self.core[f"engine.{path}"]

    def ago(self, value: Value, cycles: int) -> Value:
        """``value`` that many cycles ago."""
        for _ in range(cycles):
            value = self.h.past(value)
        return value

    def claim(self, name: str, fact: Value, when: Value | int = 1) -> None:
        """Proves ``fact`` for the cycles with ``when``."""
        self.h.claim(name, implies(self.jobs.reset_seen & when, fact))

    def lemma(self, name: str, fact: Value, when: Value | int = 1) -> None:
        """The same, for a fact that only carries the induction."""
        self.h.lemma(name, implies(self.jobs.reset_seen & when, fact))

    def cover(self, name: str, condition: Value) -> Harness:
        """The finished harness, which must reach ``condition``.

        The solver is told to look in a job of one bit and two limbs, after two erased words.
        """
        core, is_running, has_strayed = self.core, self.jobs.reset_seen, Signal(name="has_strayed")
        hurries = core["request_valid"] & (core["request_operand_bits"] == 1)
        hurries &= core["request_last"] == self.jobs.sent.any()
        erases_two = self.ago(is_running, 1) | (self["eraser.highest"] == 1)
        with self.h.m.If(is_running & ~(hurries & erases_two & ~core["rst"])):
            self.h.m.d.sync += has_strayed.eq(1)
        self.h.cover(name, is_running & ~has_strayed & condition)
        return self.h


class TimedCore(WipedCore):
    """One that is assumed to keep the timetable, for the proofs about its numbers."""

    def __init__(self, design: Design, *, induction: int, with_rows: bool = False) -> None:
        super().__init__(design, induction=induction, with_rows=with_rows)
        self.jobs.assume(**self.time.of_passes(), **self.time.of_unloader())


def implies(condition: Value, fact: Value) -> Value:
    """Whether ``fact`` holds or ``condition`` does not."""
    return ~condition.bool() | fact.bool()
