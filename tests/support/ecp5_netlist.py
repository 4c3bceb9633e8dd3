"""Running jobs on a board's synthesised netlist, through its pins."""

import json
import random
from contextlib import closing
from pathlib import Path
from unittest import mock

from xgcd.fpga.ecp5.clocking import SETTLING_CYCLES
from xgcd.fpga.ecp5.toolchain import Ecp5Tools
from xgcd.host.board.session import BoardSession
from xgcd.host.tools.harness_build import compile_harness
from xgcd.model.jobs import GCD
from xgcd.model.serial_protocol import DEFAULT_BAUD
from xgcd.model.stimulus.requests import Requests
from xgcd.tb.board import simulated
from xgcd.tb.lib.oracle import Oracle

_LOCK_CYCLES = 15


def _pins(name, count, first=0):
    return ", ".join(f"{name}{index}" for index in reversed(range(first, count)))


# Yosys has models of the logic cells and flip-flops. These stand in for the other cells, in the
# modes that a board uses: the PLL passes its clock on, and the RAM has one port each way.
_MODELS = f"""
module EHXPLLL(input CLKI, CLKFB, RST, STDBY, PHASESEL0, PHASESEL1, PHASEDIR, PHASESTEP,
               PHASELOADREG, PLLWAKESYNC, ENCLKOP, output CLKOP, CLKOS, LOCK);
  reg [7:0] age = 0;
  always @(posedge CLKI) age <= RST | STDBY ? 0 : age + !LOCK;
  assign {{CLKOP, CLKOS, LOCK}} = {{CLKI, CLKI, age == {_LOCK_CYCLES}}};
endmodule

module TRELLIS_IO(inout B, input I, T, output O);
  parameter DIR = "INPUT";
  if (DIR == "INPUT") assign O = B; else assign B = I & ~T;
endmodule

module DP16KD(input CLKA, CLKB, CEA, CEB, WEA, WEB, OCEA, OCEB, RSTA, RSTB,
              {_pins("CSA", 3)}, {_pins("CSB", 3)}, {_pins("ADA", 14)}, {_pins("ADB", 14)},
              {_pins("DIA", 18)}, {_pins("DIB", 18)},
              output {_pins("DOA", 18)}, {_pins("DOB", 18)});
  reg [35:0] words [0:511];
  reg [35:0] word;
  always @(posedge CLKA)
    if (CEA & WEA & ADA0 & ADA1 & ADA2 & ADA3)
      words[{{{_pins("ADA", 14, 5)}}}] <= {{{_pins("DIB", 18)}, {_pins("DIA", 18)}}};
  always @(posedge CLKB) if (CEB) word <= words[{{{_pins("ADB", 14, 5)}}}];
  assign {{{_pins("DOB", 18)}, {_pins("DOA", 18)}}} = word;
endmodule

// The ULX3S has no reset but the PLL's lock.
module xgcd(input clk, rst, rx, output tx, busy);
  top top(.clk25_0__io(clk), .uart_0__rx__io(rx), .uart_0__tx__io(tx), .led_0__io(busy));
endmodule
"""

_SCRIPT = """
read_verilog -overwrite +/ecp5/cells_sim.v models.v; read_json cells.json
hierarchy -check -top xgcd; setattr -mod -unset keep; proc; flatten -wb
opt_expr -mux_bool; rename -hide; opt_clean -purge; write_verilog -noattr flat.v
"""


class _Line:
    """A port on which the board's answer is there as soon as a request has been sent."""

    device, baud = "the netlist", DEFAULT_BAUD

    def __init__(self, board):
        self._board, self._heard = board, b""

    def seconds_for(self, length):
        return 0

    def send(self, data):
        self._heard = self._board.answer(data)

    def listen(self, seconds):
        return [self._heard]


def read_top(netlist):
    """The top module of a netlist from Yosys."""
    return json.loads(netlist.read_bytes())["modules"]["top"]


def check_against_the_model(top, design, folder):
    """Gives requests of every kind to ``top``, which is for a ULX3S at ``simulated.CLOCK_HZ``."""
    harness = Path(simulated.__file__).with_name("harness.cpp").read_text(encoding="utf-8")
    sources = {"core.v": _flatten(top, folder), "harness.cpp": harness}
    program = compile_harness(sources, title="a netlist", trace=False, notify=lambda text: None)
    with mock.patch.object(simulated, "_program", return_value=program):
        board = simulated.SimulatedBoard(design)
    with closing(board):
        board.hold(1, _LOCK_CYCLES + 2 * SETTLING_CYCLES)
        core, oracle = BoardSession(GCD, _Line(board)), Oracle(design)
        requests = Requests(design, random.Random(1), jobs=2).mixed()
        for request in requests:
            run = core.run(request)
            oracle.check(request, run.result, run.cycles)
    return len(requests)


def _flatten(top, folder):
    """Verilog for ``top``, with each cell replaced by its model."""
    cells = {
        name: cell | {"parameters": {}} if cell["type"] in ("EHXPLLL", "DP16KD") else cell
        for name, cell in top["cells"].items()
        if cell["type"] != "$scopeinfo"
    }
    module = {"ports": top["ports"], "cells": cells}
    (folder / "cells.json").write_text(json.dumps({"modules": {"top": module}}), encoding="utf-8")
    (folder / "models.v").write_text(_MODELS, encoding="utf-8")
    (folder / "flatten.ys").write_text(_SCRIPT, encoding="utf-8")
    log = folder / "flatten.log"
    Ecp5Tools(["yosys"]).run("yosys", ["-q", "flatten.ys"], purpose="flatten", log=log)
    return (folder / "flat.v").read_text(encoding="utf-8")
