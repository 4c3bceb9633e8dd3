# amaranth: UnusedElaboratable=no
"""Stating claims, in Amaranth, about generated Verilog."""

import re
from collections.abc import Iterable, Mapping, Sequence

from amaranth.back import rtlil
from amaranth.hdl import Cat, ClockDomain, Const, Instance, Module, Shape, Signal, Value
from amaranth.lib import data

from ...model.top_level import TOP
from ...rtl.lib.parity import GATHERER
from .verilog import declarations, field_paths

_CELLS = {"claim": "$assert", "lemma": "$assert", "assume": "$assume", "cover": "$cover"}

#: What Yosys adds to a register's name, for the port that shows its input.
NEXT = "~d"


class Copy:
    """An instance of the design. ``copy["engine.counter.count"]`` reads a port or inner signal."""

    def __init__(self, name: str, shapes: Mapping[str, Shape], inputs: dict[str, Signal]) -> None:
        self.name = name
        self._shapes = shapes
        self.inputs = inputs
        self.probes: dict[str, Signal] = {}

    def __getitem__(self, path: str) -> Signal:
        if path in self.inputs:
            return self.inputs[path]
        signal = path.removesuffix(NEXT)
        if signal not in self._shapes:
            raise KeyError(f"the design has no signal {path}")
        if path not in self.probes:
            name = re.sub(r"\W", "__", f"{self.name}.{path}")
            self.probes[path] = Signal(self._shapes[signal], name=name)
        return self.probes[path]

    def struct(self, path: str, layout: data.Layout) -> data.View:
        """The fields of a signal that has ``layout``."""
        return layout(Cat(self[each] for each in field_paths(path, layout)))

    def next(self, path: str) -> Signal:
        """What a register takes at the next edge. The solver then picks what it holds, freely."""
        return self[path + NEXT]

    def matching(self, pattern: str) -> Value:
        """All the signals whose paths match the regular expression ``pattern``, as one word."""
        if paths := [path for path in self._shapes if re.fullmatch(pattern, path)]:
            return Cat(self[path] for path in paths)
        raise KeyError(f"the design has no signal like {pattern}")

    def same_as(self, other: "Copy", paths: Iterable[str]) -> Value:
        """Whether both copies hold the same at each of these paths."""
        return Cat(self[path] == other[path] for path in paths).all()


class Harness:
    """Copies of one Verilog design, and the statements about them.

    A statement applies in every cycle, or in those that the enclosing ``m.If`` blocks pick. The
    harness's own registers start at their initial values and have no reset. The design's
    registers and RAMs start at any value at all.

    Args:
        verilog: The design, whose top module is ``TOP``.
        reach: How many cycles to search for covers and counterexamples.
        induction: How many cycles the induction step looks back on. With 0 there is no induction,
            and the claims are proved for the first ``reach`` cycles only.
        clock: The name of the design's clock port.
        cut: The paths of modules to empty, or of signals to cut from what drives them. The solver
            drives those outputs, so the claims hold whatever is behind them.
        upsets: Lets the solver raise the alarm of a self-check. Otherwise that stays low, as
            ``parity`` proves it does from a reset on, if no flip-flop is flipped.
    """

    def __init__(
        self,
        verilog: str,
        *,
        reach: int = 1,
        induction: int = 0,
        clock: str = "clk",
        cut: Sequence[str] = (),
        upsets: bool = False,
    ) -> None:
        self.verilog = verilog
        self.reach = reach
        self.induction = induction
        self.m = Module()
        self.copies: list[Copy] = []
        #: For each :meth:`claim_places`, an output with its word and an input that excuses places.
        self.words: list[tuple[Signal, Signal]] = []
        self._declared = declarations(verilog)
        modules = self._declared.inputs.keys()
        if unknown := set(cut) - modules - self._declared.shapes.keys():
            raise KeyError(f"the design has no module or signal {min(unknown)}")
        inside = tuple(f"{path}." for path in cut)
        guards = [p for p in modules if p.endswith(f".{GATHERER}") and not p.startswith(inside)]
        self._quiet = [] if upsets else self.ports_of(guards)[1]
        self.cut_modules = [*(path for path in cut if path in modules), *guards]
        self.cut_signals = [path for path in cut if path not in modules]
        self._clock = clock
        self._domain = ClockDomain("sync", reset_less=True)
        self._free: list[Signal] = []
        self._statements: dict[str, Signal] = {}

    def place(self, name: str, **given: Value) -> Copy:
        """A copy of the design. The solver drives every input that is not ``given``."""
        shapes, ports = self._declared.shapes, self._declared.inputs[""]
        if unknown := given.keys() - ports:
            raise KeyError(f"the design has no input {min(unknown)}")
        given[self._clock] = self._domain.clk
        inputs = {port: Signal(shapes[port], name=f"{name}_{port}") for port in ports}
        for port, signal in inputs.items():
            if port in given:
                self.m.d.comb += signal.eq(given[port])
            else:
                self._free.append(signal)
        self.copies.append(copy := Copy(name, shapes, inputs))
        if self._quiet:
            self.assume(f"no_alarm_in_{name}", ~Cat(copy[path] for path in self._quiet).any())
        return copy

    def ports_of(self, modules: Sequence[str]) -> tuple[list[str], list[str]]:
        """The paths of these modules' inputs, and of their outputs."""
        inputs, outputs = self._declared.inputs, self._declared.outputs
        return (
            [path for module in modules for path in inputs[module]],
            [path for module in modules for path in outputs[module]],
        )

    def free(self, name: str, shape: Shape | int = 1) -> Signal:
        """A value that the solver picks anew in each cycle."""
        self._free.append(Signal(shape, name=name))
        return self._free[-1]

    def past(self, value: Value | int) -> Signal:
        """``value`` in the cycle before, or zero in the first. Call it outside ``m.If``."""
        held = Signal(Value.cast(value).shape(), name="past")
        self.m.d.sync += held.eq(value)
        return held

    def assume(self, name: str, condition: Value) -> None:
        """Leave out every run in which ``condition`` fails."""
        self._state(f"assume_{name}", condition)

    def same_logic(self, left: Copy, right: Copy, module: str) -> None:
        """Tell the solver that equal inputs give equal outputs in two copies of ``module``.

        This leaves out no run, since the module has no clock, but it is slow to find out.
        """
        inputs, outputs = self.ports_of([module])
        if any(path.rpartition(".")[2] == "clk" for path in inputs):
            raise ValueError(f"{module} has registers")
        given, found = left.same_as(right, inputs), left.same_as(right, outputs)
        self.assume(f"same_{module.replace('.', '_')}", ~given | found)

    def claim(self, name: str, condition: Value) -> None:
        """Prove ``condition``."""
        self._state(f"claim_{name}", condition)

    def lemma(self, name: str, condition: Value) -> None:
        """Prove ``condition`` too. It only serves to carry the induction."""
        self._state(f"lemma_{name}", condition)

    def cover(self, name: str, condition: Value) -> None:
        """Find a run that meets the assumptions and reaches ``condition``."""
        self._state(f"cover_{name}", condition)

    def claim_places(self, name: str, word: Value) -> None:
        """Prove that every bit of ``word`` is 1.

        Of the places that have the same circuit, the solver sees only one. With no induction, the
        design's registers hold any values in every cycle.
        """
        label, width = f"claim_{name}", len(word)
        holds = Signal(width, name=f"{label}_places", init=(1 << width) - 1)
        self.m.d.comb += holds.eq(word)
        skipped = self.free(f"{label}_skipped", width)
        self.words.append((holds, skipped))
        self._state(label, (holds | skipped).all())

    def _state(self, label: str, condition: Value) -> None:
        if label in self._statements:
            raise ValueError(f"{label} is stated twice")
        holds = Signal(name=f"{label}_holds", init=not label.startswith("cover"))
        self.m.d.comb += holds.eq(condition.bool())
        self._statements[label] = holds

    def rtlil(self) -> str:
        """The module ``harness``, with a cell named ``<kind>_<name>`` for each statement.

        An Amaranth instance has too few output bits for a wide design, so a placeholder cell
        of the type ``probe`` drives each probe too. Yosys must delete those.
        """
        kinds = {label.partition("_")[0] for label in self._statements}
        if not {"claim", "cover"} <= kinds:
            raise ValueError("a proof needs a claim and a cover")

        top = Module()
        top.domains.sync = self._domain
        top.submodules.logic = self.m
        for label, holds in self._statements.items():
            cell = _CELLS[label.partition("_")[0]]
            top.submodules[label] = Instance(cell, i_A=holds, i_EN=Const(1, 1))
        for copy in self.copies:
            inputs = (("i", port, signal) for port, signal in copy.inputs.items())
            top.submodules[copy.name] = Instance(TOP, *inputs)
            for signal in copy.probes.values():
                top.submodules[f"probe_{signal.name}"] = Instance("probe", o_value=signal)
        # Only a port is sure to keep its name.
        probes = [signal for copy in self.copies for signal in copy.probes.values()]
        ports = [self._domain.clk, *self._free, *probes, *(holds for holds, _ in self.words)]
        text: str = rtlil.convert(top, name="harness", ports=ports, emit_src=False)
        for copy in self.copies:
            cell = f"  cell \\{TOP} \\{copy.name}\n"
            lines = (f"    connect \\{path} \\{each.name}\n" for path, each in copy.probes.items())
            before, after = text.split(cell)
            text = "".join([before, cell, *lines, after])
        # Amaranth takes every instance for a user's module, but these are Yosys's own cells.
        return text.replace("cell \\$", "cell $")
