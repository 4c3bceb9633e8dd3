"""The two streams that every engine has, and what they let in and out."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from amaranth.hdl import Const, Fragment, Module, Mux, ResetSignal, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from ..model import Design
from .lib.logic import documented
from .lib.parity import BitHint, guard
from .lib.wipe import Part, wiped


@dataclass(frozen=True, eq=False)
class Stored:
    """A number as a loop stores it: ``sum + carry + pending``, signed, modulo ``2**len(sum)``."""

    sum: Value
    carry: Value | int = 0
    pending: Value | int = 0


class Engine(wiring.Component):
    """An engine. It takes one job from ``request``, and answers it on ``result``.

    Each is one transfer, or else a run of them, and the result's has a field ``last``.

    A subclass supplies :meth:`build`. Whatever that makes, this class keeps the job's secrets:

    - The result's payload is zero unless it is valid.
    - The request's payload reaches no register unless it is accepted.
    - Every register takes its initial value at the edge that ends a job, and at a reset.

    If its design ``has_ram``, it must then overwrite that itself, in at most 2·size + 10 cycles,
    where the size is its width or degree. It is clearing for as long as ``request`` is not ready.

    Ports:
        request: A job.
        request.valid: Offers a request, which is taken at an edge where ready is high too.
        request.ready: High when the core can take a request. It runs one job at a time, and
            copies the fields, so they may change once they are taken.
        result: The job's answer.
        result.valid: Offers a result, which holds still until it is taken. The result's fields
            are 0 unless this is high.
        result.ready: Takes the result, at an edge where valid is high too.

    Attributes:
        design: What the engine was built for.
        max_cycles: No job takes more cycles than this. For ``vdf``, no squaring does.
        operands: What ``build`` reads in place of the request's payload.
        answer: What it drives in place of the result's.
        wipe: High when the next edge gives every register its reset value.
        wipe_copies: Copies of that line, each with the parts that obey it instead.
        alarm: With the self-check, high in a cycle in which a flip-flop has flipped.
        parity_hints: The registers whose parity would otherwise set the period, with their hints.
    """

    #: What the Verilog's header calls it, before the word "core" or "peripheral".
    TITLE: ClassVar[str]
    #: Whether the numbers are public, so that there is no wipe.
    PUBLIC: ClassVar[bool] = False
    #: The width of each output that belongs to neither stream.
    OUTPUTS: ClassVar[Mapping[str, int]] = {}

    max_cycles: int

    def __init__(self, design: Design) -> None:
        self.design = design
        super().__init__(
            {
                "request": In(stream.Signature(self.request_layout(design))),
                "result": Out(stream.Signature(self.result_layout(design))),
                **{name: Out(width) for name, width in self.OUTPUTS.items()},
            }
        )
        self.operands = Signal(self.request_layout(design), name="operands")
        self.answer = Signal(self.result_layout(design), name="answer")
        self.wipe = Signal(name="wipe")
        self.wipe_copies: list[tuple[Value, list[Part]]] = []
        self.alarm = Signal(name="alarm")
        self.parity_hints: list[tuple[Signal, list[BitHint]]] = []
        documented(self.alarm, "Some flip-flop is not what the last edge wrote.")
        documented(self.operands, "A field of the request, in the cycle that takes it.")
        documented(self.wipe, "The next edge gives every register its reset value.")

    @property
    def has_runs(self) -> bool:
        """Whether a request and a result are each a run of transfers."""
        return "last" in self.answer.shape().members

    def build(self, m: Module) -> None:
        """Adds the engine's own circuit, which drives ``answer`` and its side of the handshakes."""
        raise NotImplementedError

    def elaborate(self, platform: object) -> Module | Fragment:
        m = Module()
        self.build(m)
        no_job = self.join_streams(m)
        if self.PUBLIC:
            return m
        m.d.comb += self.wipe.eq(no_job | ResetSignal(allow_reset_less=True))
        circuit = wiped(
            m, self.wipe, platform, skip_memories=self.design.has_ram, apart=self.wipe_copies
        )
        if self.design.self_check:
            guard(circuit, self.alarm, self.parity_hints)
        return circuit

    def join_streams(self, m: Module) -> Value:
        """Connects ``operands`` and ``answer``. Returns whether the next edge leaves no job."""
        request, result = self.request, self.result
        m.d.comb += self.operands.eq(Mux(request.valid & request.ready, request.payload, 0))
        self.show_answer(m, result.valid)
        is_last = self.answer.last if self.has_runs else Const(1)
        return result.valid & result.ready & is_last

    def show_answer(self, m: Module, valid: Value) -> None:
        """Drives the result's payload. ``valid`` is the result's own, or a copy of it."""
        m.d.comb += self.result.payload.eq(Mux(valid, self.answer, 0))

    @staticmethod
    def request_layout(design: Design) -> data.StructLayout:
        """The payload of ``request``."""
        raise NotImplementedError

    @staticmethod
    def result_layout(design: Design) -> data.StructLayout:
        """The payload of ``result``."""
        raise NotImplementedError

    def latency_lines(self) -> list[str]:
        """What the header says about the cycles."""
        raise NotImplementedError

    @property
    def constant_cycles(self) -> int:
        """The cycles of a constant-time job at full width, if the design has that mode."""
        return self.max_cycles

    def cycles(self, iterations: int) -> range:
        """The cycles that a job with this many iterations can take, from request to result.

        They are the clock edges after the one that accepts the request, up to the first one at
        which the result is valid. There is one possible count, unless the odd factor is 2, or a
        request can ask for Montgomery form: that takes the second of two.
        """
        raise NotImplementedError

    def cycles_at(self, iterations: int, operand_bits: int) -> range:
        """The same for a request with these ``operand_bits``, which may shorten an iteration."""
        return self.cycles(iterations)

    @property
    def state(self) -> dict[str, Stored]:
        """The loop's numbers under the model's names, for the debug mode to show."""
        raise NotImplementedError


@dataclass(frozen=True)
class Port:
    """A port of the generated Verilog module."""

    name: str
    width: int
    output: bool
    signed: bool = False


def stream_ports(unit: wiring.Component) -> dict[Port, Value]:
    """The Verilog ports of any unit with an engine's two streams, and what each is joined to."""
    found: list[tuple[str, Value, bool]] = []
    for name, output in (("request", False), ("result", True)):
        port = getattr(unit, name)
        found += [(f"{name}_valid", port.valid, output), (f"{name}_ready", port.ready, not output)]
        for field, _ in port.payload.shape():
            found.append((f"{name}_{field}", Value.cast(port.payload[field]), output))
    found += [(name, getattr(unit, name), True) for name in getattr(unit, "OUTPUTS", ())]
    return {Port(name, len(v), output, v.shape().signed): v for name, v, output in found}
