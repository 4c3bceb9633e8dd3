# amaranth: UnusedElaboratable=no
"""A board's clock and reset, and its entry in the table of boards."""

from fractions import Fraction
from importlib import import_module
from itertools import product

import pytest
from amaranth.sim import Simulator

from xgcd.fpga.ecp5.boards import BOARDS, DEVICES
from xgcd.fpga.ecp5.clocking import SETTLING_CYCLES, ResetUntilLocked
from xgcd.fpga.ecp5.dividers import find_dividers
from xgcd.fpga.ecp5.targets import DEFAULT_CLOCK_HZ, OnBoard
from xgcd.fpga.ecp5.top import Top
from xgcd.model import DesignError

MHZ = 10**6
OSCILLATORS = sorted({board.oscillator_hz for board in BOARDS.values()})


@pytest.mark.parametrize("source", OSCILLATORS)
def test_the_dividers_keep_to_the_limits_and_come_close(source):
    for wanted in (*range(10 * MHZ, 400 * MHZ, 9_876_543), 400 * MHZ):
        found = find_dividers(source, wanted)
        detector = Fraction(source, found.reference)
        assert 10 * MHZ <= detector <= detector * found.feedback <= 400 * MHZ
        assert 400 * MHZ <= detector * found.feedback * found.loop == found.vco_hz <= 800 * MHZ
        assert max(found.reference, found.loop, found.output) <= 128
        assert found.feedback <= 80
        assert 0.98 * wanted <= found.clock_hz == found.vco_hz / found.output <= wanted


@pytest.mark.parametrize("wanted", [33 * MHZ, 77_700_000, 133 * MHZ])
def test_no_other_dividers_come_closer(wanted):
    # From 25 MHz, the detector can only run at 25 or 12.5.
    clocks = (Fraction(25 * MHZ * k, 2 * n) for k, n in product(range(32, 65), range(1, 129)))
    assert find_dividers(25 * MHZ, wanted).clock_hz == max(hz for hz in clocks if hz <= wanted)


def test_the_dividers_for_60_mhz_are_those_of_ecppll():
    found = find_dividers(25 * MHZ, 60 * MHZ)  # ecppll -i 25 -o 60 --highres
    assert (found.reference, found.feedback, found.loop, found.output) == (1, 1, 24, 10)


@pytest.mark.parametrize("wanted", [0, 10 * MHZ - 1, 400 * MHZ + 1])
def test_a_clock_beyond_the_pll_is_refused(wanted):
    with pytest.raises(DesignError, match="from 10 to 400 MHz"):
        find_dividers(25 * MHZ, wanted)


def test_the_reset_lasts_until_the_lock_has_settled():
    dut = ResetUntilLocked()

    async def resets(ctx, locked, cycles):
        ctx.set(dut.locked, locked)
        return [(await ctx.tick().sample(dut.reset))[-1] for _ in range(cycles)]

    async def bench(ctx):
        assert all(await resets(ctx, 0, 2 * SETTLING_CYCLES))
        assert all(await resets(ctx, 1, SETTLING_CYCLES - 1))
        assert all(await resets(ctx, 0, 1))
        settling = SETTLING_CYCLES + 3
        assert await resets(ctx, 1, 3 * settling) == [1] * settling + [0] * 2 * settling
        assert await resets(ctx, 0, 6) == [0, 0, 0, 0, 1, 1]

    simulator = Simulator(dut)
    simulator.add_clock(1e-6)
    simulator.add_testbench(bench)
    simulator.run()


@pytest.mark.parametrize("board", BOARDS.values(), ids=BOARDS)
def test_each_board_is_as_its_platform_says(board):
    module, name = board.platform
    platform = getattr(import_module(f"amaranth_boards.{module}"), name)()
    assert platform.device == DEVICES[board.part.device]
    assert (int(platform.speed), platform.package[2:]) == (board.part.speed, board.part.package[5:])
    assert platform.default_clk_frequency == board.oscillator_hz

    target = OnBoard(board)
    assert target.clock_hz == DEFAULT_CLOCK_HZ
    constraints = platform.prepare(Top(board, target.dividers)).files["top.lpf"]
    # The ESP32's GPIO0, in the board's own ulx3s_v20.lpf and ulx3s_v316.lpf.
    held = ["L2", "F1"] if board.name.startswith("ulx3s") else []
    assert constraints.count("LOCATE") == 4 + len(held)
    assert all(f'SITE "{site}"' in constraints for site in held)
    assert f" {board.oscillator_hz}.0 HZ" in constraints
