"""STATUS.CLEARING serves any engine that has RAM, whatever its kind of job."""

import pytest
from amaranth.hdl import Signal
from amaranth.sim import Simulator

from xgcd.model import Design
from xgcd.model.registers import GCD_MAP
from xgcd.rtl import Peripheral
from xgcd.rtl.gcd.engine import GcdEngine
from xgcd.rtl.interface import Engine
from xgcd.rtl.lib.ram import Ram

WORDS, CLEARING = 8, 1 << 5
COMMAND, STATUS = (GCD_MAP.registers[name] for name in ("command", "status"))


class IntegerEngineWithRam(GcdEngine):
    """It overwrites a word in each cycle, and is then ready."""

    max_cycles = 1
    join_streams = Engine.join_streams

    def build(self, m):
        m.submodules.words = ram = Ram(width=8, depth=WORDS)
        cleared = Signal(range(WORDS + 1))
        m.d.comb += [self.request.ready.eq(cleared == WORDS), ram.write_address.eq(cleared)]
        with m.If(~self.request.ready):
            m.d.comb += ram.write_enable.eq(1)
            m.d.sync += cleared.eq(cleared + 1)


@pytest.mark.parametrize("has_ram", [False, True])
def test_it_shows_after_a_reset_and_after_a_wipe(monkeypatch, has_ram):
    if has_ram:
        monkeypatch.setattr(Design, "has_ram", True)
        monkeypatch.setattr("xgcd.rtl.peripheral.block.make_engine", IntegerEngineWithRam)
    peripheral = Peripheral(Design(engine="sict", width=8))
    bus, polls = peripheral.bus, []

    async def transfer(ctx, strobe, register):
        ctx.set(bus.address, register.offset)
        ctx.set(strobe, 1)
        await ctx.tick()
        ctx.set(strobe, 0)
        word = ctx.get(bus.read_data)
        await ctx.tick()
        return word

    async def bench(ctx):
        ctx.set(bus.write_data, COMMAND.word(wipe=1))
        ctx.set(bus.strobes, 15)
        for _ in ("reset", "wipe"):
            polls.append([await transfer(ctx, bus.read, STATUS) for _ in range(8)])
            await transfer(ctx, bus.write, COMMAND)

    simulator = Simulator(peripheral)
    simulator.add_clock(1e-6)
    simulator.add_testbench(bench)
    simulator.run()
    # A poll takes two cycles, and the bit falls one cycle after the engine is ready.
    assert polls == 2 * [[CLEARING * has_ram] * 5 + [0] * 3]
