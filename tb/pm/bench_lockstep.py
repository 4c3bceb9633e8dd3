"""The plus-minus loop against the model's trace, in every iteration."""

from dataclasses import asdict

import cocotb

from xgcd.model import pm
from xgcd.model.pm_sizes import OVERRUN, delta_bits
from xgcd.model.signed import to_signed
from xgcd.tb.lib.driver import GcdDriver


def registers_for(state, design):
    """What the core must hold in the model's ``state``."""
    held = asdict(state)
    if design.inverse_only:
        del held["m"], held["n"]
    # Once a value is zero, δ runs away and is never read, so its register may wrap around.
    if state.converged:
        held["delta"] = to_signed(state.delta, delta_bits(design))
    return held


def read_loop(loop, design):
    """The model's variables that the core keeps, and whether the next edge writes row a and b."""
    held = {"delta": loop.control.delta.value.to_signed()}
    for column in ("ab", "uy") if design.inverse_only else ("ab", "uy", "mn"):
        for letter, row in zip(column, "ab", strict=True):
            parts = [loop[column][f"{row}_{part}"] for part in ("sum", "carry", "pending")]
            held[letter] = to_signed(sum(int(part.value) for part in parts), len(parts[0]))
    return held, (int(loop.ab.selects_write_a.value), int(loop.ab.selects_write_b.value))


async def follow(driver, request):
    """Runs one job in lock-step, and returns the branches that it took."""
    design = driver.design
    trace = pm.trace(request.a, request.b, design.even, design.odd)
    state, branches, cycles = next(trace), [], []

    await driver.send(request)
    job = driver.scoreboard.job
    while driver.scoreboard.job:
        # The edge that ends the job also wipes it, so the last of these is its final state.
        held, writes = read_loop(driver.dut.engine.loop, design)
        if any(writes):
            where = f"iteration {len(branches) + 1} of {request}"
            branch = pm.choose(state.a, state.b, state.delta, design.even, design.odd)
            assert held == registers_for(state, design), f"before {where}"
            assert writes == (not branch.into_b, branch.into_b), f"in {where}"
            branches.append(branch)
            cycles.append(job.cycles)
            state = next(trace)
        await driver.cycle()

    assert held == registers_for(state, design), f"after {request}"
    assert job.result.iterations <= len(branches) <= job.result.iterations + OVERRUN
    assert not cycles or cycles[-1] - cycles[0] + 1 == len(cycles), f"a pause in {request}"
    return branches[: job.result.iterations]


@cocotb.test
async def every_iteration_matches_the_model(dut):
    driver = await GcdDriver.start(dut)
    design = driver.design
    requests = driver.requests.structured() + driver.requests.narrow()
    taken = set()
    for request in requests:
        taken.update(await follow(driver, request))

    assert taken == set(pm.branches(design.even, design.odd))
    parities = {(request.a % 2, request.b % 2) for request in requests}
    assert len(parities) == (2 if design.inverse_only else 3)
