"""The polynomial engine in Icarus Verilog, where whatever it must not rely on is unknown."""

from collections.abc import Sequence
from typing import NamedTuple

from ...model import Design
from ...model.poly import Ring, schedule
from ..lib.verilog import memories

_BENCH = """
module bench;
  reg clk = 0, rst = 1, willing = 0, result_ready = 0;
  reg [{top}:0] coefficients [0:{count}];
  integer sent = 0, received = 0, seed = 1;
  wire request_valid = willing && sent < {count};
  wire request_ready, result_valid, last;
  wire [1:0] status;
  wire [{top}:0] residue;
  xgcd core (
    .clk(clk), .rst(rst), .request_valid(request_valid), .request_ready(request_ready),
    .request_coefficient(request_valid ? coefficients[sent] : {bits}'bx),
    .result_valid(result_valid), .result_ready(result_ready),
    .result_status(status), .result_coefficient(residue), .result_last(last));
  initial begin {coefficients} end
  initial #{limit} $finish(0);
  always #1 clk = !clk;
  always @(posedge clk) begin
    rst <= 0;
    willing <= received < {degree} || $random(seed) % 3 != 0;
    result_ready <= received < {degree} || $random(seed) % 3 != 0;
    if (!rst) begin
      if (received == {count}) $finish(0);
      $display("%b %b %b %b %0d %0d %0d", request_valid, request_ready, result_valid, result_ready,
        result_valid ? status : 0, result_valid ? residue : 0, result_valid && last);
      sent <= sent + (request_valid && request_ready);
      received <= received + (result_valid && result_ready);
    end
  end
endmodule
"""

# It promises only what the manual asks of a RAM: a word is unknown while it is being written.
_RAM = """
module {name} (
  input clk, write_enable, input [{address}:0] write_address, read_address,
  input [{data}:0] write_data, output reg [{data}:0] read_data);
  reg [{data}:0] cells [0:{last}];
  always @(posedge clk) begin
    if (write_enable) cells[write_address] <= write_data;
    read_data <= write_enable && write_address == read_address ? 'bx : cells[read_address];
  end
endmodule
"""


class Cycle(NamedTuple):
    """The ports before a clock edge. The result's fields are 0 unless it is valid."""

    request_valid: int
    request_ready: int
    result_valid: int
    result_ready: int
    status: int
    coefficient: int
    last: int


def with_strict_rams(verilog: str, design: Design) -> str:
    """With RAMs of our own in the generated ones' place, put there as a user would a macro."""
    ring = Ring.parse(design.ring)
    words = max(schedule.Schedule.of(design).word_count, 2)
    sizes = {"data": ring.bits * design.lanes - 1, "address": (words - 1).bit_length() - 1}
    rams = (_RAM.format(name=ram.module, last=words - 1, **sizes) for ram in memories(verilog))
    return "".join(["`define xgcd__EXTERNAL_RAM\n", verilog, *rams])


def bench(design: Design, operands: Sequence[Sequence[int]]) -> str:
    """A module that resets for one cycle, and prints each cycle of these jobs.

    The first job runs at full pace. In the others both streams stall at random.
    """
    ring = Ring.parse(design.ring)
    sent = [coefficient for operand in operands for coefficient in reversed(operand)]
    return _BENCH.format(
        bits=ring.bits,
        top=ring.bits - 1,
        degree=ring.degree,
        count=len(sent),
        coefficients="\n".join(f"coefficients[{at}] = {value};" for at, value in enumerate(sent)),
        limit=2 * len(operands) * (schedule.cycles(design) + 20 * ring.degree + 50),
    )


def cycles(printed: str) -> list[Cycle]:
    """What the bench printed. An unknown value raises ``ValueError``."""
    return [Cycle(*map(int, line.split())) for line in printed.splitlines()]
