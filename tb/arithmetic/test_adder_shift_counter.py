"""The small units that engines are made of, in Amaranth's simulator, against Python's integers."""

import itertools
import random

import pytest
from amaranth.hdl import Const, Fragment, Module

from xgcd.model.bounds import BOUNDS, WATCHDOG
from xgcd.rtl.gcd.counter import IterationCounter
from xgcd.rtl.lib.adder import SEGMENT_BITS, SegmentedAdder
from xgcd.rtl.lib.carry_save import CarrySave
from xgcd.rtl.lib.shift import GUARD_BITS, Shift
from xgcd.tb.lib.units import simulate


def forms(width):
    """Every (sum, carry, pending) of this width."""
    return itertools.product(range(1 << width), range(1 << width), range(2))


def put(ctx, number, form):
    for part, value in zip((number.sum, number.carry, number.pending), form, strict=True):
        ctx.set(part, value)


def total(ctx, number):
    return sum(map(ctx.get, (number.sum, number.carry, number.pending)))


def test_carry_save_arithmetic():
    width, m, rng = 9, Module(), random.Random(1)
    p, q = (CarrySave.signal(m, name, width) for name in "pq")
    expected = {
        p + q: lambda p, q: p + q,
        p - q: lambda p, q: p - q,
        ~p: lambda p, q: ~p,
        p.plus_or_minus(q, Const(0)): lambda p, q: p + q,
        q.plus_or_minus(p, Const(1)): lambda p, q: q - p,
    }

    async def bench(ctx):
        for _ in range(300):
            for number in (p, q):
                put(ctx, number, (rng.getrandbits(width), rng.getrandbits(width), rng.randrange(2)))
            for number, equation in expected.items():
                error = total(ctx, number) - equation(total(ctx, p), total(ctx, q))
                assert error % (1 << width) == 0, number.name

    simulate(m, bench)


def test_carry_save_numbers_of_different_widths_do_not_mix():
    m = Module()
    narrow, wide = CarrySave.signal(m, "narrow", 8), CarrySave.signal(m, "wide", 9)
    with pytest.raises(ValueError, match="narrow has 8 bits, wide has 9"):
        narrow + wide
    with pytest.raises(ValueError, match="cannot widen narrow"):
        wide.eq(narrow)
    Fragment.get(m, None)  # Amaranth warns of a module that is never used.


@pytest.mark.parametrize("constant", [0, 1, -1, 6])
def test_comparing_every_form_with_a_constant(constant):
    m = Module()
    number = CarrySave.signal(m, "number", 4)
    low = number.low(3)

    async def bench(ctx):
        for form in forms(4):
            put(ctx, number, form)
            assert ctx.get(number.matches(constant).all()) == ((sum(form) - constant) % 16 == 0)
            assert ctx.get(low) == sum(form) % 8

    simulate(m, bench)


@pytest.mark.parametrize("amount", [1, 2, 3])
def test_shifting_every_form_of_every_multiple(amount):
    width = 6
    shift, limit = Shift(width, amount), 1 << (width - GUARD_BITS)

    async def bench(ctx):
        for value in range(-limit, limit, 1 << amount):
            for word, pending in itertools.product(range(1 << width), range(2)):
                ctx.set(shift.i_sum, word)
                ctx.set(shift.i_carry, (value - word - pending) % (1 << width))
                got = sum(map(ctx.get, (shift.o_sum, shift.o_carry, shift.o_pending)))
                assert (got - (value >> amount)) % (1 << width) == 0

    simulate(shift, bench)


@pytest.mark.parametrize(("width", "latency"), [(17, 0), (18, 2), (272, 2), (273, 4), (600, 4)])
def test_the_segmented_adder_settles_in_its_latency(width, latency):
    adder, rng, ones = SegmentedAdder(width), random.Random(width), (1 << width) - 1
    assert adder.latency == latency
    # Carries that start at each segment's edge and run to the top, between random sums.
    cases = [(ones, 0, 1), (ones, 0, 0), (ones, ones, 1)]
    for edge in range(SEGMENT_BITS, width, SEGMENT_BITS):
        a = rng.getrandbits(width)
        cases += [(ones, 1 << edge - 1, 0), (a, ones ^ a ^ (1 << edge), 1), (a, ones - 3 * a, 0)]

    async def bench(ctx):
        for a, b, carry in cases:
            ctx.set(adder.a, a)
            ctx.set(adder.b, b & ones)
            ctx.set(adder.carry_in, carry)
            for _ in range(latency):
                await ctx.tick()
            assert ctx.get(adder.sum) == (a + b + carry) & ones

    simulate(adder, bench)


@pytest.mark.parametrize("budget", dict.fromkeys([*BOUNDS.values(), WATCHDOG]), ids=str)
def test_the_counter_stops_at_the_models_count(budget):
    counter = IterationCounter(budget, 41)

    async def bench(ctx):
        for bits in range(1, 42):
            ctx.set(counter.bits, bits)
            ctx.set(counter.restart, 1)
            await ctx.tick()
            ctx.set(counter.restart, 0)
            ctx.set(counter.advance, 1)
            for _ in range(budget.iterations(bits)):
                assert not ctx.get(counter.exhausted)
                await ctx.tick()
            assert ctx.get(counter.exhausted)
            assert ctx.get(counter.count) == budget.iterations(bits)

    simulate(counter, bench)
