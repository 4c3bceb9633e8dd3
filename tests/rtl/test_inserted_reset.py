"""In a user's Amaranth design, a reset of the core alone erases its job, as the domain's does."""

import pytest
from amaranth.hdl import Module, ResetInserter, Signal
from amaranth.sim import Simulator

from xgcd.model import Design
from xgcd.rtl import make_engine


@pytest.mark.parametrize("engine", ["jump", "pm", "sict"])
@pytest.mark.parametrize("next_job_at_once", [False, True])
def test_one_cycle_of_it_ends_the_job(engine, next_job_at_once):
    core = make_engine(Design(engine=engine, width=8, constant_time=True, inverse_only=True))
    request, result, reset = core.request, core.result, Signal()
    m = Module()
    m.submodules.core = ResetInserter(reset)(core)

    async def cycle(ctx, a, b, *, valid, resetting=False):
        ctx.set(request.payload, {"a": a, "b": b})
        ctx.set(request.valid, valid)
        ctx.set(reset, resetting)
        await ctx.tick()

    async def bench(ctx):
        await cycle(ctx, 100, 251, valid=True)
        for elapsed in range(6):
            await cycle(ctx, 5, 241, valid=False, resetting=elapsed == 5)
        assert ctx.get(request.ready)
        await cycle(ctx, 3, 239, valid=next_job_at_once)
        for _ in range(core.max_cycles):
            await cycle(ctx, 5, 241, valid=False)
        assert ctx.get(result.valid) == next_job_at_once
        assert ctx.get(result.payload.x) == (pow(3, -1, 239) if next_job_at_once else 0)

    simulator = Simulator(m)
    simulator.add_clock(1e-6)
    simulator.add_testbench(bench)
    simulator.run()
