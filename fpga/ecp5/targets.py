"""What a build is for: a board, or the bare core on a part."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from ...host.board.port import MIN_BAUD
from ...model import Design, DesignError
from ...model.serial_protocol import DEFAULT_BAUD
from ...model.top_level import TOP
from .boards import BOARDS, Board, Part
from .dividers import MAX_HZ, Dividers, find_dividers

DEFAULT_BOARD = "ulx3s-85f"
DEFAULT_PART = Part("85k", 8)

#: The serial port takes far longer than a job, so a clock that is easy to meet costs little.
DEFAULT_CLOCK_HZ = 25_000_000


@dataclass(frozen=True)
class OnBoard:
    """A bitstream, with the core behind the board's serial port.

    The clock is the PLL's fastest that does not exceed ``wanted_hz``.

    Raises:
        DesignError: The PLL has no such clock, or the clock or the board cannot give ``baud``.
    """

    board: Board = BOARDS[DEFAULT_BOARD]
    wanted_hz: int = DEFAULT_CLOCK_HZ
    baud: int = DEFAULT_BAUD

    programs: ClassVar = ("yosys", "nextpnr-ecp5", "ecppack")
    packages: ClassVar = ("amaranth-boards",)
    top: ClassVar = "top"
    nextpnr_options: ClassVar = ("--lpf", "top.lpf")

    def __post_init__(self) -> None:
        from ...rtl.serial.uart import MAX_BAUD_ERROR, clocks_per_bit  # Amaranth is slow to import

        if self.baud < MIN_BAUD:
            raise DesignError(f"the baud rate must be at least {MIN_BAUD}, not {self.baud}")
        nearest = self.board.nearest_baud(self.baud)
        if abs(nearest / self.baud - 1) > MAX_BAUD_ERROR:
            raise DesignError(
                f"the serial adapter of the {self.board.name} cannot give {self.baud} baud: "
                f"its nearest rate is {nearest:.0f}"
            )
        clock_hz = self.clock_hz
        try:
            clocks_per_bit(clock_hz, self.baud)
        except DesignError as error:
            raise DesignError(f"{error}; lower --baud, or change --clock") from None

    @cached_property
    def dividers(self) -> Dividers:
        """The setting of the PLL."""
        return find_dividers(self.board.oscillator_hz, self.wanted_hz)

    @property
    def clock_hz(self) -> float:
        """The clock that the board really runs at."""
        return float(self.dividers.clock_hz)

    @property
    def part(self) -> Part:
        """The board's FPGA."""
        return self.board.part

    @property
    def options(self) -> dict[str, object]:
        """This target on the command line."""
        baud = None if self.baud == DEFAULT_BAUD else self.baud
        return {"board": self.board.name, "clock": _megahertz(self.wanted_hz), "baud": baud}

    def sources(self, design: Design) -> dict[str, str]:
        """The files that the tools read, by name."""
        from .top import board_sources

        return board_sources(design, self.board, self.dividers, self.baud)

    def __str__(self) -> str:
        return f"{self.board.name} ({self.part})"


@dataclass(frozen=True)
class Bare:
    """The Verilog of ``xgcd generate``, routed out of context: with no wrapper, pins or bitstream.

    Every port stays a port, so nothing is optimised away. The period is that of the paths between
    registers, on an ideal clock. Without ``clock_hz`` there is no period to miss.
    """

    part: Part = DEFAULT_PART
    clock_hz: int | None = None

    programs: ClassVar = ("yosys", "nextpnr-ecp5")
    packages: ClassVar = ()
    top: ClassVar = TOP

    def __post_init__(self) -> None:
        if self.clock_hz is not None and not 1_000_000 <= self.clock_hz <= MAX_HZ:
            raise DesignError(
                f"the clock must be from 1 to {_megahertz(MAX_HZ)} MHz, "
                f"not {_megahertz(self.clock_hz)}"
            )

    @property
    def nextpnr_options(self) -> tuple[str, ...]:
        """What nextpnr needs for this target, besides the part."""
        return ("--out-of-context", *(("--freq", _megahertz(hz)) if (hz := self.clock_hz) else ()))

    @property
    def options(self) -> dict[str, object]:
        """This target on the command line."""
        clock = _megahertz(self.clock_hz) if self.clock_hz else None
        return {"bare": True, "device": self.part.device, "speed": self.part.speed, "clock": clock}

    def sources(self, design: Design) -> dict[str, str]:
        """The files that the tools read, by name."""
        from ...rtl import verilog

        return {"xgcd.v": verilog(design, TOP)}

    def __str__(self) -> str:
        return f"bare core ({self.part})"


Target = OnBoard | Bare


def _megahertz(hertz: int) -> str:
    return f"{hertz / 1e6:.10g}"
