"""What the register block must be told about a kind of job."""

from abc import ABC, abstractmethod
from typing import ClassVar

from amaranth.hdl import Const, Module, Signal, Value

from ....model import Status
from ...interface import Engine
from ..control import JobControl
from ..register_file import RegisterFile


class JobBinding(ABC):
    """All that differs between the peripherals of different kinds of ``engine``.

    The register block does the rest: identity, commands, status, errors, the interrupt, the debug
    mode, the wipe and the ``clearing`` that follows it.

    Attributes:
        wiping: The register block raises this in the cycle that ends with a wipe.
        in_ram: The windows that the binding keeps in a RAM of its own.
    """

    #: Whether the request is written after the start, a transfer at a time. A start then resets the
    #: engine, whatever is left in it, so the binding must raise ``clearing`` again.
    STREAMED: ClassVar[bool] = False

    def __init__(self, engine: Engine) -> None:
        self.engine, self.design = engine, engine.design
        self.clearing = Signal(name="clearing", init=1)
        self.wiping = Signal(name="wiping")
        self.in_ram: list[str] = []

    @abstractmethod
    def capabilities(self) -> dict[str, int]:
        """The fields of CAPABILITIES besides the debug mode and the engine."""

    def constants(self) -> dict[str, int]:
        """The word in each register of its own that never changes."""
        return {}

    def built_in(self) -> dict[str, int]:
        """The number in each window that takes writes, and yet never changes."""
        return {}

    def window_bits(self) -> dict[str, int]:
        """The width of the number in each window."""
        return {}

    def max_cycles(self) -> int:
        """What MAX_CYCLES reads. Software may take it for the longest that it has to wait."""
        return self.engine.max_cycles

    def cycle_count_limit(self) -> int:
        """How far CYCLES must count."""
        return self.engine.max_cycles

    def is_clear(self) -> Value:
        """Whether every RAM has been overwritten, after a wipe or a restart."""
        return self.engine.request.ready

    def unsupported(self, registers: RegisterFile) -> Value:
        """Whether the registers ask for what the engine lacks."""
        return Const(0, 1)

    @abstractmethod
    def connect_handshakes(self, m: Module, registers: RegisterFile, control: JobControl) -> None:
        """Drives the engine's handshakes, and tells the control of the request and the result."""

    @abstractmethod
    def connect_data(self, m: Module, registers: RegisterFile, control: JobControl) -> None:
        """Gives the engine its request from the registers, and shows its result in them."""

    @abstractmethod
    def latency_lines(self) -> list[str]:
        """What the Verilog's header says about CYCLES."""


def show_verdict(m: Module, registers: RegisterFile, control: JobControl, status: Value) -> None:
    """Puts the engine's ``status`` in ERROR, once the job is answered."""
    for verdict in (Status.NO_INVERSE, Status.BAD_OPERANDS, Status.NOT_CONVERGED):
        cause = registers.error[verdict.name.lower()]
        m.d.comb += cause.eq(control.answered & (status == verdict))
