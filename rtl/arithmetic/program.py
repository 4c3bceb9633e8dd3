"""Writing a program for :class:`Machine`, as a graph of steps."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from amaranth.hdl import Cat, Const, Signal, Value
from amaranth.lib import stream

from .formula import Formula, Term, Variable

#: An Amaranth signal, or a field of one, and the value to give it.
Assignment = tuple[Value, Value | int]


@dataclass(frozen=True, eq=False)
class Sum:
    """One term's place in ``target = formula``."""

    term: Term
    target: Variable
    first: bool
    last: bool


@dataclass(eq=False, kw_only=True)
class ProgramStep:
    """One state of the sequencer. It first waits for each number that it reads to be written.

    Attributes:
        section: The part of the program that it belongs to.
        sum: The term that it sends to the arithmetic, if any.
        until: What else it waits for.
        raises: A handshake line that is high while it waits for that.
        shows: A stream's payload, and the value that it has during this step.
        stores: These take effect as it ends.
        drains: It waits for every number, whether it reads it or not.
        entries: The steps that lead here, each with the condition under which it does.
    """

    section: str = ""
    sum: Sum | None = None
    until: Value = field(default_factory=lambda: Const(1))
    raises: Signal | None = None
    shows: tuple[Signal, Value] | None = None
    stores: Sequence[Assignment] = ()
    drains: bool = False
    entries: list["Exit"] = field(default_factory=list)


Exit = tuple[ProgramStep, Value]


class Program:
    """Steps that run in order, and start again after the last.

    ``set`` does the long arithmetic. All else is plain Amaranth on short values: conditions, shifts
    and ``let`` can read a number's ``length``, its sign and its low bits. The machine overlaps
    steps, but each sees the results of all before it.

    Args:
        bits: Every sum's result must fit this many bits and a sign.
        digit_bits: The bits of each factor that one pass through the multiplier takes.
    """

    def __init__(self, bits: int, digit_bits: int) -> None:
        if bits < 2 * digit_bits + 1:
            raise ValueError(f"{bits} bits cannot hold a product of {digit_bits}-bit digits")
        self.bits, self.digit_bits = bits, digit_bits
        self.numbers: list[Variable] = []
        self.steps: list[ProgramStep] = []
        self.exits: list[Exit] = []  # The ways to reach the step that is added next.
        self._section = "main"

    def number(self, name: str, bits: int | None = None) -> Variable:
        """A new register, for a value that fits ``bits`` and a sign."""
        self.numbers.append(Variable(name, self.bits if bits is None else bits))
        return self.numbers[-1]

    def set(self, target: Variable, formula: Formula) -> None:
        """``target = formula``."""
        # A plain term would have to wait for a product before it.
        terms = sorted(formula.terms, key=lambda term: term.y is not None)
        for index, term in enumerate(terms):
            part = Sum(term, target, first=index == 0, last=index == len(terms) - 1)
            self._add(ProgramStep(sum=part))

    def let(self, signal: Value, value: Value | int) -> None:
        """``signal = value``, for a short register of the caller's own."""
        self._add(ProgramStep(stores=[(signal, value)]))

    def wait(self, condition: Value) -> None:
        """Wait until ``condition`` holds."""
        self._add(ProgramStep(until=condition))

    def offer(self, port: stream.Interface, **fields: Value) -> None:
        """Make a transfer on a stream, once every number has its value.

        The payload has ``fields``, cut or padded with zeros, and 0 for those that are not given.
        If none is, the caller drives it.
        """
        parts = (
            Cat(fields.get(name, Cat()), Const(0, place.width))[: place.width]
            for name, place in port.payload.shape()
        )
        shows = (port.payload.as_value(), Cat(parts)) if fields else None
        self._add(ProgramStep(until=port.ready, raises=port.valid, shows=shows, drains=True))

    def take(
        self,
        port: stream.Interface,
        numbers: Mapping[Variable, Value] | None = None,
        stores: Sequence[Assignment] = (),
    ) -> None:
        """Accept a transfer from a stream, and keep these values of that cycle."""
        loads = [(number.value, value) for number, value in (numbers or {}).items()]
        kept = [*loads, *stores]
        self._add(ProgramStep(until=port.valid, raises=port.ready, stores=kept, drains=bool(loads)))
        for number in numbers or {}:
            self.set(number, number)  # This gives it its length.

    @contextmanager
    def section(self, name: str) -> Iterator[None]:
        """Name the steps inside, for waveforms and profiles."""
        outer, self._section = self._section, name
        yield
        self._section = outer

    @contextmanager
    def block(self) -> Iterator[list[Exit]]:
        """Steps that ``leave`` can cut short."""
        left: list[Exit] = []
        yield left
        self.exits += left

    @contextmanager
    def loop(self) -> Iterator[list[Exit]]:
        """Steps that repeat until a ``leave``."""
        start = len(self.steps)
        with self.block() as block:
            yield block
            self.leave(self.steps[start].entries)

    def leave(self, block: list[Exit]) -> None:
        """Go to the end of ``block``."""
        block += self.exits
        self.exits = []

    @contextmanager
    def when(self, condition: Value, *, then_leave: list[Exit] | None = None) -> Iterator[None]:
        """Steps that run only if ``condition`` holds, and then perhaps leave a block."""
        test = self._add(ProgramStep())
        self.exits = [(test, condition.bool())]
        yield
        if then_leave is not None:
            self.leave(then_leave)
        self.exits.append((test, ~condition.bool()))

    def leave_if(self, condition: Value, block: list[Exit]) -> None:
        """Go to the end of ``block`` if ``condition`` holds."""
        with self.when(condition, then_leave=block):
            pass

    def _add(self, step: ProgramStep) -> ProgramStep:
        step.section = self._section
        self.leave(step.entries)
        self.steps.append(step)
        self.exits = [(step, Const(1))]
        return step
