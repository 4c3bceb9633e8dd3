"""The sequencer that runs a program, with its registers and its arithmetic."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from amaranth.hdl import Cat, Const, Elaboratable, Module, Mux, Signal, Value
from amaranth.lib import data

from ..lib.logic import one_hot, wire
from .accumulator import Accumulator, control_layout
from .formula import Operand, Term, Variable
from .products import Products
from .program import Exit, Program, ProgramStep, Sum


class Machine(Elaboratable):
    """A flip-flop for each step of ``program``, and multiplexers for the operands that it uses.

    A step takes one cycle unless it must wait. Terms go through the arithmetic in order, and a
    number is *pending* from its formula's last term until the sum is written.

    Attributes:
        at: For each step, the flip-flop that is high while the program is there.
    """

    def __init__(self, program: Program) -> None:
        self.program = program
        self.at = {
            step: Signal(name=f"at_{step.section}_{index}", init=index == 0)
            for index, step in enumerate(program.steps)
        }
        self._sums = {step: step.sum for step in program.steps if step.sum}
        self._pending = {n: Signal(name=f"{n.name}_pending") for n in program.numbers}

    def elaborate(self, platform: object) -> Module:
        m = Module()
        program, width = self.program, self.program.bits + 1
        control = control_layout(width, len(program.numbers))
        m.submodules.accumulator = accumulator = Accumulator(width, len(program.numbers))
        m.submodules.products = products = Products(width, program.digit_bits, control)

        entries = {step: step.entries for step in program.steps}
        entries[program.steps[0]] = entries[program.steps[0]] + program.exits
        live = self._live(m, [edge for edges in entries.values() for edge in edges])
        ends = {}
        for step, at in self.at.items():
            until = step.until
            if step.sum:
                until = products.request.ready if step.sum.term.y else ~products.busy
            ends[step] = wire(m, f"{at.name}_ends", live[step] & until)

        for step, at in self.at.items():
            arrives = Cat(ends[source] & condition for source, condition in entries[step])
            m.d.sync += at.eq(arrives.any() | (at & ~ends[step]))
            with m.If(ends[step]):
                m.d.sync += [signal.eq(value) for signal, value in step.stores]

        self._drive_streams(m, live)

        plain = Cat(ends[step] for step, part in self._sums.items() if not part.term.y)
        asked = Cat(live[step] for step, part in self._sums.items() if part.term.y)
        self._read(m, products.request.payload)
        self._write(m, accumulator, ends)
        request, late, term = products.request.payload, products.term, accumulator.term
        m.d.comb += [
            products.request.valid.eq(asked.any()),
            term.valid.eq(plain.any() | late.valid),
            term.payload.value.eq(Mux(late.valid, late.payload.value, request.x.value)),
            term.payload.control.eq(Mux(late.valid, late.payload.control, request.control)),
        ]
        return m

    def _live(self, m: Module, edges: Iterable[Exit]) -> dict[ProgramStep, Value]:
        """Whether the program is at each step, with nothing pending that the step reads."""
        reads: dict[ProgramStep, list[Value]] = {
            step: [step.until, *(Value.cast(value) for _, value in step.stores)] for step in self.at
        }
        for step, condition in edges:
            reads[step].append(condition)

        live = {}
        for step, at in self.at.items():
            if step.sum:
                term = step.sum.term
                # A second write to the target must not start before the first has cleared its flag.
                numbers = (term.x, term.y or term.x, step.sum.target)
                reads[step] += [term.shift, term.negate, *(number.value for number in numbers)]
            # Amaranth has no public way to list what an expression reads.
            signals = Cat(reads[step])._rhs_signals()
            waits = Cat(
                flag
                for number, flag in self._pending.items()
                if step.drains or number.value in signals or number.length in signals
            )
            live[step] = wire(m, f"{at.name}_live", at & ~waits.any())
        return live

    def _drive_streams(self, m: Module, live: dict[ProgramStep, Value]) -> None:
        """Drives each handshake line and payload, from all the steps that use it."""
        drivers: dict[int, tuple[Signal, list[tuple[Value, Value]]]] = {}
        for step, at in self.at.items():
            uses = [(step.raises, live[step], Const(1))] if step.raises is not None else []
            uses += [(step.shows[0], at, step.shows[1])] if step.shows else []
            for signal, line, value in uses:
                drivers.setdefault(id(signal), (signal, []))[1].append((line, value))
        m.d.comb += [signal.eq(one_hot(choices)) for signal, choices in drivers.values()]

    def _read(self, m: Module, request: data.View) -> None:
        """Drives ``request`` with the present step's term."""

        def operand(name: str, choose: Callable[[Term], Operand | None]) -> None:
            users = defaultdict(list)
            for step, part in self._sums.items():
                if source := choose(part.term):
                    users[source].append(self.at[step])
            lines = {s: wire(m, f"{name}_is_{s.name}", Cat(at).any()) for s, at in users.items()}
            lengths = [(line, s.length) for s, line in lines.items() if isinstance(s, Variable)]
            m.d.comb += [
                request[name].value.eq(one_hot((line, s.value) for s, line in lines.items())),
                request[name].length.eq(one_hot(lengths)),
            ]

        def field(choose: Callable[[Sum], Value | int]) -> Value:
            return one_hot((self.at[s], Value.cast(choose(part))) for s, part in self._sums.items())

        operand("x", lambda term: term.x)
        operand("y", lambda term: term.y)
        m.d.comb += [
            request.control.down.eq(self.program.bits + 1 - field(lambda part: part.term.shift)),
            request.control.negate.eq(field(lambda part: part.term.negate)),
            request.control.first.eq(field(lambda part: part.first)),
            request.control.last.eq(field(lambda part: part.last)),
            request.control.target.eq(field(lambda part: self.program.numbers.index(part.target))),
        ]

    def _write(self, m: Module, accumulator: Accumulator, ends: dict[ProgramStep, Value]) -> None:
        """Stores each sum as it arrives, and keeps the pending flags."""
        total = accumulator.total
        last_terms = {step: part for step, part in self._sums.items() if part.last}
        for index, (number, pending) in enumerate(self._pending.items()):
            sent = Cat(ends[s] for s, part in last_terms.items() if part.target is number)
            with m.If(sent.any()):
                m.d.sync += pending.eq(1)
            with m.If(total.valid & (total.payload.target == index)):
                m.d.sync += [
                    number.value.eq(total.payload.value),
                    number.length.eq(total.payload.length),
                    pending.eq(0),
                ]
