# amaranth: UnusedElaboratable=no
"""The Toom-3 multiplier and its parts, against Python's integers."""

import itertools
from random import Random

import pytest

from xgcd.rtl.arithmetic import Third, Toom3
from xgcd.rtl.arithmetic.booth import Booth
from xgcd.tb.arithmetic.numbers import awkward
from xgcd.tb.lib.marks import slow
from xgcd.tb.lib.units import simulate


def every(width):
    return range(-(1 << width - 1), 1 << width - 1)


@pytest.mark.parametrize("width", [2, 3, 8, 11, 188, 189])
def test_a_third_of_a_multiple_of_three(width):
    third, random = Third(width), Random(width)
    dividends = every(width) if width < 12 else [awkward(random, width - 1) for _ in range(900)]

    async def bench(ctx):
        for dividend in (n for n in dividends if n % 3 == 0):
            ctx.set(third.dividend, dividend)
            assert ctx.get(third.quotient) == dividend // 3

    simulate(third, bench)


@pytest.mark.parametrize("width", [4, 5])
def test_every_booth_product(width):
    booth, pairs = Booth(width), list(itertools.product(every(width), repeat=2))

    async def bench(ctx):
        seen = []
        for x, y in pairs + pairs[: Booth.LATENCY]:
            ctx.set(booth.x, x)
            ctx.set(booth.y, y)
            seen.append(ctx.get(booth.product))
            await ctx.tick()
        assert seen[Booth.LATENCY :] == [x * y for x, y in pairs]

    simulate(booth, bench)


def multiply(width, pairs, gaps):
    """Each product must come exactly on time, while noise is on the ports between requests."""
    toom, random = Toom3(width), Random(width)

    async def bench(ctx):
        waiting, due, last_taken = list(pairs), {}, -Toom3.INTERVAL
        for edge in itertools.count():
            if not waiting and not due:
                return
            offered = bool(waiting) and random.random() >= gaps
            x, y = waiting[-1] if offered else (awkward(random, width - 1) for _ in "xy")
            ctx.set(toom.request.valid, offered)
            ctx.set(toom.request.payload, {"x": x, "y": y})
            *_, ready, valid, product = await ctx.tick().sample(
                toom.request.ready, toom.result.valid, toom.result.payload
            )
            assert ready == (edge - last_taken >= 5)
            assert (product if valid else None) == due.pop(edge, None)
            if offered and ready:
                waiting.pop()
                due[edge + 10], last_taken = x * y, edge

    simulate(toom, bench)


@pytest.mark.parametrize("width", [4, slow(7)])
def test_every_toom_product(width):
    multiply(width, itertools.product(every(width), repeat=2), gaps=0)


@pytest.mark.parametrize("width", [13, *map(slow, (14, 15, 31, 271))])
def test_awkward_toom_products_with_gaps(width):
    random, limb, top = Random(1), Toom3(width).limb, 1 << width - 1
    # Each limb at an end of its range gives the largest values at the points.
    ends = [
        top - 1,
        -top,
        -top + (((1 << limb) - 1) << limb),
        top - (1 << 2 * limb) + (1 << limb) - 1,
    ]
    randoms = [(awkward(random, width - 1), awkward(random, width - 1)) for _ in range(50)]
    multiply(width, [*itertools.product(ends, repeat=2), *randoms], gaps=0.5)


def test_a_multiplier_that_is_too_narrow_is_refused():
    with pytest.raises(ValueError, match="at least 4 bits, not 3"):
        Toom3(3)
