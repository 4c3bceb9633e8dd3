"""The ECP5 parts, and the boards that a bitstream can be built for."""

from dataclasses import dataclass

from ...model import DesignError

#: The parts, under the names of nextpnr's options.
DEVICES = {
    **{f"{size}k": f"LFE5U-{size}F" for size in (12, 25, 45, 85)},
    **{f"um5g-{size}k": f"LFE5UM5G-{size}F" for size in (25, 45, 85)},
}
SPEEDS = (6, 7, 8)


@dataclass(frozen=True)
class Part:
    """One of the ``DEVICES``, at a speed grade. Every size comes in the default package."""

    device: str
    speed: int
    package: str = "CABGA381"

    def __post_init__(self) -> None:
        if self.device not in DEVICES:
            raise DesignError(f"the device must be {', '.join(DEVICES)}, not {self.device!r}")
        if self.speed not in SPEEDS:
            raise DesignError(f"the speed grade must be 6, 7 or 8, not {self.speed!r}")
        if self.device.startswith("um5g") and self.speed != 8:
            raise DesignError(f"the {DEVICES[self.device]} has speed grade 8, not {self.speed}")

    def __str__(self) -> str:
        return f"{DEVICES[self.device]}, grade {self.speed}"


@dataclass(frozen=True, kw_only=True)
class Board:
    """A board with a USB serial port.

    Attributes:
        platform: Its module and class in ``amaranth_boards``, which has the pins.
        led: The platform's resource for an LED, and the colour to use if it has several.
        held_high: Each resource with pins that the board needs to be high, and then their signals.
        fastest_baud: That of its FTDI serial adapter, which divides its other rates from this.
        port: Its serial port's name on Linux, or a placeholder if it shows several.
        loader: The name by which openFPGALoader knows it.
    """

    name: str
    part: Part
    oscillator_hz: int
    platform: tuple[str, str]
    led: tuple[str, ...]
    held_high: tuple[tuple[str, ...], ...] = ()
    fastest_baud: int
    port: str
    loader: str

    def nearest_baud(self, baud: int) -> float:
        """The adapter's rate that is closest. It divides by 1, by 1.5, or by eighths from 2 up."""
        divisors = (1, 1.5, max(2, round(8 * self.fastest_baud / baud) / 8))
        return min((self.fastest_baud / each for each in divisors), key=lambda r: abs(r - baud))


def _ulx3s(size: int) -> Board:
    return Board(
        name=f"ulx3s-{size}f",
        part=Part(f"{size}k", 6),
        oscillator_hz=25_000_000,
        platform=("ulx3s", f"ULX3S_{size}F_Platform"),
        led=("led",),
        # If its GPIO0 stays low, the ESP32's factory firmware loads a bitstream of its own.
        # GPIO0 is on L2 up to version 3.1.4, where F1 is the ESP32's enable.
        # From 3.1.6 it is on F1, and L2 is GPIO22. The platform has the older names.
        held_high=(("esp32", "gpio0", "en"),),
        fastest_baud=3_000_000,
        port="/dev/ttyUSB0",
        loader="ulx3s",
    )


def _ecpix5(size: int) -> Board:
    return Board(
        name=f"ecpix5-{size}f",
        part=Part(f"um5g-{size}k", 8, "CABGA554"),
        oscillator_hz=100_000_000,
        platform=("ecpix5", f"ECPIX5{size}Platform"),
        led=("rgb_led", "g"),
        fastest_baud=12_000_000,
        port="DEVICE",
        loader="ecpix5",
    )


BOARDS = {board.name: board for board in (*map(_ulx3s, (12, 25, 45, 85)), *map(_ecpix5, (45, 85)))}
