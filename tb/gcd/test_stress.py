"""A million operands through the main presets, and fewer at the extreme widths, judged by GMP.

The jobs go through ``Core``, so they include what only the host handles: signs, common factors of
two and even moduli.
"""

from dataclasses import replace
from itertools import islice
from random import Random

import gmpy2
import pytest

from xgcd.host import Core
from xgcd.model import MAX_WIDTH, MIN_WIDTH, MODULI, PRESETS, Design
from xgcd.model.stimulus.operands import families
from xgcd.tb.lib.facts import INTEGER_ENGINES, facts_of
from xgcd.tb.lib.marks import short_name

pytestmark = pytest.mark.slow

# The slower a simulator, the smaller its share.
PRESET_JOBS = {
    "inverse255-fast": 400_000,
    "inverse255": 250_000,
    "inverse255-ecp5": 150_000,
    "xgcd255": 100_000,
    "pm255": 40_000,
    "p25519-pm": 40_000,
    "xgcd1024": 10_000,
    "sict255": 10_000,
    "limb4096": 1_000,
}
OPTION_JOBS = {
    PRESETS["p25519-fixed"]: 20_000,
    replace(PRESETS["p25519-fixed"], with_scale=True, self_check=True): 5_000,
    replace(PRESETS["inverse255"], with_scale=True, self_check=True): 5_000,
    replace(PRESETS["xgcd255"], self_check=True): 5_000,
    **{replace(PRESETS["limb4096"], width=521, multipliers=n): 5_000 for n in (4, 8, 22, 82)},
}
WIDTH_JOBS = {MIN_WIDTH: 10_000, MIN_WIDTH + 1: 10_000, 521: 2_000, MAX_WIDTH: 100}


def fibonacci_like(bits, random):
    """Neighbours in a sequence whose quotients are all small, on which Euclid is slowest."""
    for start in ((1, 1), (2, 1), (random.randint(1, 15), random.randint(1, 15))):
        for most in (1, 2, 3):
            a, b = start
            while (following := a + random.randint(1, most) * b) < 2**bits:
                a, b = b, following
            yield a, b


def multiples(bits, random):
    """One operand divides the other, or misses by one."""
    for _ in range(8):
        divisor = random.getrandbits(random.randint(1, bits)) or 1
        multiple = divisor * random.randint(1, (2**bits - 1) // divisor)
        yield multiple - random.choice((0, 0, 1)), divisor


def runs_of_bits(bits, random):
    """Long stretches of ones and zeros, which carry far, and common factors of two."""

    def one():
        return sum((-1) ** i << cut for i, cut in enumerate(random.choices(range(bits), k=6)))

    for _ in range(32):
        yield one() % 2**bits, one() % 2**bits


def full_length(bits, random):
    """What a core sees in use: a random value, and an odd modulus that fills the width."""
    primes = [prime for prime in MODULI.values() if prime.bit_length() == bits]
    for _ in range(256):
        modulus = random.getrandbits(bits) | 2 ** (bits - 1) | 1
        yield random.getrandbits(bits), random.choice([modulus, *primes])


def operands(bits, random):
    """Endless signed pairs, in rounds that each have every family. Only narrow ones repeat."""
    seen = set()
    while True:
        pairs = [pair for family in families(bits, random) for pair in family]
        for family in (fibonacci_like, multiples, runs_of_bits, full_length):
            pairs += [random.sample(pair, 2) for pair in family(bits, random)]
        random.shuffle(pairs)
        for pair in pairs:
            signed = tuple(value * random.choice((1, 1, 1, -1)) for value in pair)
            if signed not in seen or bits < 16:
                seen.add(signed)
                yield signed


def check(design, pairs):
    """Runs one job on each pair. A core that can do both takes GCDs and inverses in turn."""
    cycles = set()
    with Core(design, simulator="verilator") as core:
        for index, (a, b) in enumerate(pairs):
            if design.inverse_only or index % 2:
                m = design.built_in_modulus or abs(b) or 1
                scale = a + 3 * b + 1 if design.with_scale and index % 3 else 1
                answer = core.invert(a, m, scale=scale)
                expected = scale * gmpy2.invert(a, m) % m if gmpy2.gcd(a, m) == 1 else None
                assert answer.inverse == expected, (a, m, scale)
            else:
                answer = core.gcd(a, b)
                assert (answer.gcd, answer.x, answer.y) == gmpy2.gcdext(a, b), (a, b)
            cycles.add(answer.cycles)
    assert len(cycles) == 1 if design.constant_time else len(cycles) > 1


@pytest.mark.parametrize("name", PRESET_JOBS)
def test_a_preset(name):
    design = PRESETS[name]
    check(design, islice(operands(design.width, Random(name)), PRESET_JOBS[name]))


@pytest.mark.parametrize("name", PRESET_JOBS)
def test_the_slowest_known_inputs(vectors, name):
    pairs = [(int(row["a"], 0), int(row["b"], 0)) for row in vectors("slow-inputs.jsonl")]
    check(PRESETS[name], [job for a, b in pairs for job in ((a, b), (a, b), (b, a), (b, a))])


@pytest.mark.parametrize("design", OPTION_JOBS, ids=short_name)
def test_other_options(design):
    random = Random(short_name(design))
    check(design, islice(operands(design.width, random), OPTION_JOBS[design]))


@pytest.mark.parametrize("engine", INTEGER_ENGINES)
@pytest.mark.parametrize("width", WIDTH_JOBS)
def test_an_extreme_width(engine, width):
    design = Design(engine=engine, width=width, **getattr(facts_of(engine), "STRESS_OPTIONS", {}))
    random = Random(short_name(design))
    check(design, islice(operands(design.width, random), WIDTH_JOBS[design.width]))
