"""A board's system compiled by Verilator, as seen from the other end of its serial line."""

import subprocess
from functools import cache
from pathlib import Path

from ...fpga.system import System, system_verilog
from ...host.tools.harness_build import compile_harness
from ...model import Design
from ...model.serial_protocol import DEFAULT_BAUD

#: The slowest that the default rate allows, which is the hardest case and the quickest to simulate.
CLOCK_HZ = 12_000_000
#: It has a mode, a scale and a step count, and its y needs one more word than its x.
FULL = Design(engine="jump", width=32, steps=1, with_scale=True, with_step_count=True)
#: It has Montgomery form, and its jobs outlast several bytes on the wire.
INVERTER = Design(engine="sict", width=40, inverse_only=True)
#: Its rows are in RAM. Its modulus has a term that the registers do not show, and a factor x + 1.
POLY_INVERTER = Design(engine="poly", ring="7:x^9+3x^4-x+4", lanes=2)
SQUARER = Design(engine="vdf", width=64)

#: Longer than any job and reply here.
_SETTLE_CLOCKS = 2_000_000


@cache
def board_verilog(design: Design, clock_hz: int) -> str:
    """The system that a bitstream for ``design`` holds."""
    return system_verilog(System(design, clock_hz=clock_hz))


@cache
def _program(design: Design, clock_hz: int) -> Path:
    harness = Path(__file__).with_name("harness.cpp").read_text(encoding="utf-8")
    sources = {"core.v": board_verilog(design, clock_hz), "harness.cpp": harness}
    return compile_harness(sources, title=str(design), trace=False, notify=lambda message: None)


class SimulatedBoard:
    """A board just out of reset. A method that lets time pass returns the bytes it has sent."""

    def __init__(self, design: Design, clock_hz: int = CLOCK_HZ) -> None:
        self._clock_hz = clock_hz
        self._process = subprocess.Popen(
            [_program(design, clock_hz)], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        self.set_baud(DEFAULT_BAUD)

    def set_baud(self, baud: float) -> None:
        """Set the host's rate. The board keeps the default."""
        self._do(f"period {self._clock_hz / baud}")

    def send(self, data: bytes, *, glitch: int = 0) -> bytes:
        """Send ``data``, with the middle ``glitch`` clocks of each bit inverted."""
        return self._do(f"send {glitch} {data.hex()}")

    def hold(self, level: int, clocks: int) -> bytes:
        """Hold the line to the board at ``level``."""
        return self._do(f"hold {level} {clocks}")

    def settle(self) -> bytes:
        """Wait for the board to fall silent."""
        return self._do(f"settle {_SETTLE_CLOCKS}")

    def answer(self, data: bytes) -> bytes:
        """Send ``data``, and wait for the board to fall silent."""
        return self.send(data) + self.settle()

    def reset(self) -> bytes:
        """Reset the board, for one cycle."""
        return self._do("reset")

    def state(self) -> bytes:
        """Every register and memory word. Only states of the same instance compare."""
        return self._do("state")

    def close(self) -> None:
        """End the simulation."""
        self._process.communicate()

    def _do(self, command: str) -> bytes:
        assert self._process.stdin and self._process.stdout
        print(command, file=self._process.stdin, flush=True)
        line = self._process.stdout.readline()
        assert line, f"the harness ended at {command[:40]!r}"
        return bytes.fromhex(line)
