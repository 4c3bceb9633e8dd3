"""What the proofs of the control and of the datapath share: the columns, and a branch."""

from collections.abc import Callable
from dataclasses import dataclass

from amaranth.hdl import Cat, Const, Module, Signal, Value
from amaranth.lib import data

from ...model import Design
from ...model.pm import Branch, Source, branches
from ...rtl.pm.decision import max_shift, multiples, quotients, selects_layout
from ..lib.harness import Copy
from ..lib.sums import terms


@dataclass(frozen=True)
class ColumnSignals:
    """The model's two variables ``name``, which move by ``sign``·k times the signal ``operand``."""

    name: str
    sign: int = 0
    operand: str = ""

    @property
    def path(self) -> str:
        """Where the column is in the core."""
        return f"engine.loop.{self.name}"

    def row(self, core: Copy, row: str) -> list[Value]:
        """The registers of the column's entry in row "a" or "b"."""
        return terms(core, f"{self.path}.{row}_")

    def next_row(self, core: Copy, row: str) -> list[Value]:
        """What those registers will hold in the next cycle."""
        return [core.next(f"{self.path}.{row}_{part}") for part in ("sum", "carry", "pending")]


def select_lines(core: Copy, design: Design) -> data.View:
    """What the control drives the columns with."""
    return core.struct("engine.loop.control.selects", selects_layout(design))


def columns(design: Design) -> list[ColumnSignals]:
    """The columns that ``design`` keeps."""
    found = [
        ColumnSignals("ab"),
        ColumnSignals("uy", -1, "engine.job_b"),
        ColumnSignals("mn", 1, "engine.job_a"),
    ]
    return found[:2] if design.inverse_only else found


def steps(design: Design) -> list[str]:
    """The paths of the modules that hold an iteration's arithmetic."""
    return [f"{column.path}.step" for column in columns(design)]


@dataclass(frozen=True, eq=False)
class Choice:
    """``branch`` is an index into the model's ``branches``, and ``k`` is the model's multiple."""

    design: Design
    branch: Value
    k: Value

    def where(self, test: Callable[[Branch], bool]) -> Value:
        """Whether the branch passes ``test``."""
        listed = enumerate(branches(self.design.even, self.design.odd))
        lines = (self.branch == index for index, branch in listed if test(branch))
        # With no lines, Yosys would write an empty `or`, which Yices refuses.
        return Cat(Const(0, 1), *lines).any()

    def has_source(self, *sources: Source) -> Value:
        """Whether the branch divides one of ``sources``."""
        return self.where(lambda branch: branch.source in sources)

    def has_shift(self, shift: int) -> Value:
        """Whether the branch divides by ``2**shift``."""
        return self.where(lambda branch: branch.shift == shift)

    def selects(self, m: Module) -> data.View:
        """The select lines that ask the datapath for this iteration."""
        design = self.design
        lines = Signal(selects_layout(design), name="wanted")
        m.d.comb += [
            lines.multiple.eq(Cat(self.k == k for k in multiples(design))),
            lines.write_a.eq(self.where(lambda branch: not branch.into_b)),
            lines.write_b.eq(self.where(lambda branch: branch.into_b)),
        ]
        if design.late_selects:
            routes = (self.has_source(of) & self.has_shift(by) for of, by in quotients(design))
            m.d.comb += lines.quotient.eq(Cat(routes))
        else:
            m.d.comb += [
                lines.use_a.eq(~self.has_source(Source.B)),
                lines.use_b.eq(~self.has_source(Source.A)),
                lines.subtract.eq(self.has_source(Source.DIFFERENCE)),
                lines.shift.eq(Cat(self.has_shift(s + 1) for s in range(max_shift(design)))),
            ]
        return lines
