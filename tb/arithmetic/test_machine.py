"""Programs on the machine, against the same formulas on Python's integers."""

from random import Random

import pytest
from amaranth.hdl import Signal, signed
from amaranth.lib import data, stream

from xgcd.rtl.arithmetic.formula import Operand
from xgcd.rtl.arithmetic.machine import Machine
from xgcd.rtl.arithmetic.program import Program
from xgcd.tb.arithmetic.numbers import awkward
from xgcd.tb.lib.marks import slow
from xgcd.tb.lib.units import simulate

# It takes four segments in the accumulator for a carry to pass through one.
BITS, DIGIT_BITS = 100, 24


def wrapped(value):
    return (value + (1 << BITS)) % (2 << BITS) - (1 << BITS)


def length(value):
    return max(value, ~value).bit_length()


def random_term(random, values):
    """A formula and its value. Its shift and sign may hang on a number that is still pending."""
    x, y, other = random.choices(list(values), k=3)
    if random.random() < 0.25 and length(values[x]) + length(values[y]) <= BITS:
        formula, value = x * y, values[x] * values[y]
    elif random.random() < 0.3:
        constant = awkward(random, BITS)
        formula, value = Operand(constant), constant
    elif random.random() < 0.5:
        formula, value = x >> other.length, values[x] >> length(values[other])
    else:
        places = random.choice((0, random.randint(0, BITS)))
        formula, value = x << places, values[x] << places
    return formula.negated_if(other.negative), -value if values[other] < 0 else value


@pytest.mark.parametrize("seed", [1, *map(slow, (2, 3, 4))])
def test_each_step_sees_the_results_of_all_before_it(seed):
    random, p = Random(seed), Program(BITS, DIGIT_BITS)
    values = {p.number(name): 0 for name in "xyz"}
    wrong, finished = Signal(), Signal()
    for _ in range(60):
        target = random.choice(list(values))
        formulas, parts = zip(
            *(random_term(random, values) for _ in range(random.randint(1, 3))), strict=True
        )
        p.set(target, sum(formulas[1:], formulas[0]))
        values[target] = wrapped(sum(parts))
        if random.random() < 0.5:
            number, value = random.choice(list(values.items()))
            p.let(wrong, wrong | (number.value != value) | (number.length != length(value)))
    p.let(finished, 1)
    p.wait(~finished)

    async def bench(ctx):
        for _ in range(3000):
            if ctx.get(finished):
                break
            await ctx.tick()
        await ctx.tick().repeat(70)
        assert ctx.get(finished) and not ctx.get(wrong)
        assert {number: ctx.get(number.value) for number in values} == values

    simulate(Machine(p), bench)


def test_each_use_waits_for_a_number_that_was_just_written():
    p = Program(BITS, DIGIT_BITS)
    x, y, z = map(p.number, "xyz")
    port = stream.Signature(data.StructLayout({"z": signed(BITS + 1)})).create()
    expected = []

    def show(value):
        p.offer(port)  # It does not name z, and must wait for it all the same.
        expected.append(value)

    p.set(x, Operand(3))
    p.set(y, Operand(5))
    p.set(z, x * y)
    show(15)
    p.set(y, Operand(1 << 9))
    p.set(z, x << y.length)
    show(3 << 10)
    p.set(y, -y)
    p.set(z, x.negated_if(y.negative))
    show(-3)
    p.set(y, -y)
    with p.when(~y.negative):
        p.set(z, y)
    show(1 << 9)
    for factor in (
        -(1 << DIGIT_BITS) - 1,
        -(1 << DIGIT_BITS),
        (1 << DIGIT_BITS) - 1,
        1 << DIGIT_BITS,
    ):
        p.set(y, Operand(factor))
        p.set(z, y * y)
        show(factor * factor)
    p.set(z, Operand((1 << BITS - 1) - 1) + Operand(1))
    show(1 << BITS - 1)

    async def bench(ctx):
        ctx.set(port.ready, 1)
        seen = []
        for _ in range(330):
            *_, valid, value = await ctx.tick().sample(port.valid, z.value)
            seen += [value] * valid
        assert seen[: len(expected)] == expected

    simulate(Machine(p), bench)
