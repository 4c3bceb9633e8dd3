# amaranth: UnusedElaboratable=no
"""The top of a board's design: its pins, its clock and the system."""

from functools import reduce
from importlib import import_module
from typing import Any

from amaranth.hdl import ClockDomain, Elaboratable, Instance, Module
from amaranth.lib import io

from ...model import Design
from ...model.top_level import TOP
from ..system import System, system_verilog
from .boards import Board
from .clocking import Pll, ResetUntilLocked
from .dividers import Dividers


class Top(Elaboratable):
    """Connects the module that :func:`board_sources` writes to the pins of ``board``."""

    def __init__(self, board: Board, dividers: Dividers) -> None:
        self.board, self.dividers = board, dividers

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        uart = platform.request("uart", 0, dir="-")
        resource, *colour = self.board.led
        led = reduce(getattr, colour, platform.request(resource, 0, dir="-"))
        oscillator = platform.request(platform.default_clk, dir="-")
        m.submodules.oscillator = source = io.Buffer("i", oscillator)
        m.submodules.rx = rx = io.Buffer("i", uart.rx)
        m.submodules.tx = tx = io.Buffer("o", uart.tx)
        m.submodules.led = busy = io.Buffer("o", led)
        for resource, *signals in self.board.held_high:
            pins = platform.request(resource, 0, dir="-")
            for signal in signals:
                m.submodules[signal] = held = io.Buffer("o", getattr(pins, signal))
                m.d.comb += held.o.eq(1)

        m.domains.sync = sync = ClockDomain()
        m.submodules.pll = pll = Pll(self.dividers)
        m.submodules.start = start = ResetUntilLocked()
        m.d.comb += [
            pll.source.eq(source.i),
            sync.clk.eq(pll.clock),
            start.locked.eq(pll.locked),
            sync.rst.eq(start.reset),
        ]
        m.submodules.system = Instance(
            TOP, i_clk=sync.clk, i_rst=sync.rst, i_rx=rx.i, o_tx=tx.o, o_busy=busy.o
        )
        return m


def board_sources(design: Design, board: Board, dividers: Dividers, baud: int) -> dict[str, str]:
    """The system's Verilog, and the top's RTLIL and pin constraints from the board's platform.

    The system stays Verilog, since nothing in RTLIL stops Yosys merging copied registers.
    """
    module, name = board.platform
    platform = getattr(import_module(f"amaranth_boards.{module}"), name)()
    files = platform.prepare(Top(board, dividers), "top", emit_src=False).files
    system = System(design, clock_hz=float(dividers.clock_hz), baud=baud)
    return {
        "xgcd.v": system_verilog(system),
        **{name: files[name] for name in ("top.il", "top.lpf")},
    }
