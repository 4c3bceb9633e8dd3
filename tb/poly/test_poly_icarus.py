"""The polynomial engine in a simulator that has unknown values: its results and its timing."""

from random import Random

import pytest

from xgcd.model import Design
from xgcd.model.poly import Ring, schedule
from xgcd.model.poly.ring import needs_multipliers
from xgcd.model.registers import POLY_MAP
from xgcd.rtl import verilog
from xgcd.tb.lib.marks import slow
from xgcd.tb.poly.icarus import bench, cycles, with_strict_rams
from xgcd.tb.poly.jobs import expected, operands

# The ring, the lanes and the steps of a pass.
FLAT, PAGED, MULTIPLIERS = ("3:x^4-x-1", 8, 1), ("2:x^9+x^4+1", 2, 1), ("7:x^3-x-1", 2, 1)
CHAINED = ("3:x^9-x-1", 6, 3)
RINGS = ("2:x^2+x+1", "2:x^7+1", "3:x^2+1", "3:x^5-x", "5:x^2+2", "7:x^4+x^3+3")
EVERY_TUNING = [
    (ring, lanes, steps)
    for ring in RINGS
    for lanes in range(1, 2 * Ring.parse(ring).degree + 1)
    for steps in range(1, 2 if needs_multipliers(Ring.parse(ring).prime) else lanes + 1)
    if lanes % steps == 0
]
LONG_STEPS = [*(("5:x^23-x-1", lanes, 1) for lanes in (2, 6, 7)), ("32749:x^9+1", 1, 1)]


def jobs_from_power_up(ring):
    """The first has an inverse, since a flagged job's zeros would hide an unknown row."""
    return [[1] + [0] * (ring.degree - 1), *operands(ring, Random(1), 1)]


def core_text(design, **options):
    text = with_strict_rams(verilog(design, **options), design)
    assert text.count("? 'bx :") == (2 if design.has_ram else 0)
    return text


@pytest.mark.parametrize(
    ("ring", "lanes", "steps"),
    [FLAT, PAGED, MULTIPLIERS, CHAINED, *(slow(*case) for case in (*EVERY_TUNING, *LONG_STEPS))],
)
def test_nothing_unknown_reaches_a_port(icarus, ring, lanes, steps):
    design, ring = Design(engine="poly", ring=ring, lanes=lanes, pass_steps=steps), Ring.parse(ring)
    p, jobs = ring.degree, jobs_from_power_up(ring)
    trace = cycles(icarus(core_text(design) + bench(design, jobs)))
    taken = [at for at, now in enumerate(trace) if now.request_valid and now.request_ready]
    given = [at for at, now in enumerate(trace) if now.result_valid and now.result_ready]
    assert len(taken) == len(given) == p * len(jobs)

    def first(port, start):
        return next(at for at in range(start, len(trace)) if getattr(trace[at], port))

    idle = 0
    for index, operand in enumerate(jobs):
        requests, results = (found[p * index : p * (index + 1)] for found in (taken, given))
        status, inverse = expected(ring, operand)
        beats = [(status, inverse[power], power == 0) for power in reversed(range(p))]
        assert [trace[at][-3:] for at in results] == beats

        # The phases, as the manual has them.
        ready = first("request_ready", idle)
        assert ready - idle <= -(-2 * p // lanes) + 9
        assert all(now.request_ready for now in trace[ready : requests[-1]])
        assert first("result_valid", idle) - requests[-1] == schedule.cycles(design)
        if lanes >= 7:
            assert all(now.result_valid for now in trace[results[0] : results[-1]])
        idle = results[-1] + 1


APB_BENCH = """
module bench;
  reg clk = 0, resetn = 0, select = 0, enable = 0, write = 0;
  reg [13:0] address = 0;
  reg [31:0] written = 0, word;
  wire [31:0] read;
  wire ready, error, irq;
  xgcd core (
    .pclk(clk), .presetn(resetn), .psel(select), .penable(enable), .pwrite(write), .paddr(address),
    .pprot(3'd0), .pstrb({{4{{write}}}}), .pwdata(written),
    .prdata(read), .pready(ready), .pslverr(error), .irq(irq));
  always #1 clk = !clk;
  always @(posedge clk) if (resetn && ^{{read, ready, error, irq}} === 1'bx) $display("unknown");
  task transfer(input is_write, input [13:0] at, input [31:0] value); begin
    {{select, write, address, written}} <= {{1'b1, is_write, at, value}};
    @(posedge clk) enable <= 1;
    @(posedge clk) while (!ready) @(posedge clk);
    word = read;
    {{select, enable}} <= 0;
  end endtask
  task poll(input [13:0] at, input integer place); begin
    word = 0;
    while (!word[place]) transfer(0, at, 0);
  end endtask
  initial #20000 $finish(0);
  initial begin
    @(posedge clk) resetn <= 1;
    {steps}
    $finish(0);
  end
endmodule
"""


@pytest.mark.parametrize(
    ("ring", "lanes", "pass_steps"), [slow(*FLAT), slow(*PAGED), slow(*CHAINED), MULTIPLIERS]
)
def test_nor_a_bus(icarus, ring, lanes, pass_steps):
    design = Design(engine="poly", ring=ring, lanes=lanes, pass_steps=pass_steps)
    ring = Ring.parse(ring)
    at = {name: register.offset for name, register in POLY_MAP.registers.items()}
    steps, residues = [], []
    for operand in jobs_from_power_up(ring):
        steps += [f"transfer(1, {at['command']}, 1);", f"poll({at['status']}, 4);"]
        steps += [f"transfer(1, {at['operand']}, {value});" for value in reversed(operand)]
        steps += [f'poll({at["result"]}, 31); $display("%0d", word[15:0]);'] * ring.degree
        residues += map(str, reversed(expected(ring, operand)[1]))
    text = core_text(design, bus="apb") + APB_BENCH.format(steps="\n".join(steps))
    assert icarus(text).split() == residues
