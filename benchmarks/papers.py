"""Reproduces the papers' iteration counts and studies for the manual, as Markdown."""

import random
from collections.abc import Callable, Iterable, Sequence
from itertools import islice, product
from math import sqrt
from statistics import fmean, stdev

import gmpy2  # type: ignore[import-untyped]

from xgcd.model import pm, reference, studies
from xgcd.model.engines.pm import FACTORS
from xgcd.model.notation.markdown import markdown_table

SEED = 1
BITS = 1024
PAIRS = 1000
STUDY_PAIRS = 200
STUDY_WIDTHS = (128, 256, 512, 1024, 2048)
#: The (even, odd) factors of the 12 nm chip's larger unit.
CHIP = (8, 4)

#: The widths and rows of Jin and Miyaji's Table 5.
TABLE_5_WIDTHS = (224, 256, 384, 511, 1020, 1790, 2048)
TABLE_5 = {
    "Fermat": (223, 255, 383, 510, 1019, 1789, 2047),
    "Bos": (448, 512, 768, 1022, 2040, 3580, 4096),
    "Bernstein–Yang": (634, 724, 1086, 1446, 2886, 5064, 5794),
    "Half-delta": (517, 590, 885, 1178, 2350, 4124, 4718),
    "SICT": (448, 512, 768, 1022, 2040, 3580, 4096),
}

Row = Sequence[object]


def mean_iterations() -> list[Row]:
    """Section 3.3.1 of the CHES paper, and the constant-time loops beside it."""
    pairs = operands(BITS, PAIRS)
    odd_last = [(a, b) if b % 2 else (b, a) for a, b in pairs]
    reduced = [(x % m, m) for x, m in odd_last]
    samples = [
        ("Euclid", 598, [reference.euclid(a, b).needed for a, b in pairs]),
        ("Stein", 2163, [reference.stein(x, m).needed for x, m in odd_last]),
        ("Plus-minus (4, 4)", 1195, [pm.iterations(a, b, 4, 4) for a, b in pairs]),
        *(
            (name, "", [algorithm(x, m).needed for x, m in reduced])
            for name, algorithm in (
                ("Bos", reference.bos),
                ("Bernstein–Yang", reference.bernstein_yang),
                ("Half-delta", reference.half_delta),
                ("SICT", reference.sict),
            )
        ),
    ]
    return [
        ("Algorithm", "Mean", "Standard error", "The paper"),
        *(
            (name, f"{fmean(counts):.1f}", f"{stdev(counts) / sqrt(len(counts)):.1f}", published)
            for name, published, counts in samples
        ),
    ]


def each_pair_of_factors() -> list[Row]:
    """The mean count of ``pm`` for each, which the results page shows."""
    pairs = operands(BITS, PAIRS)

    def mean(even: int, odd: int) -> str:
        return f"{fmean(pm.iterations(a, b, even, odd) for a, b in pairs):.0f}"

    return [
        ("Odd factor", f"Even factor {FACTORS[0]}", *FACTORS[1:]),
        *((odd, *(mean(even, odd) for even in FACTORS)) for odd in FACTORS),
    ]


def fixed_counts() -> list[Row]:
    """Jin and Miyaji's Table 5, with their figure in brackets wherever ours differs."""
    rng = random.Random(SEED)
    primes = [int(gmpy2.prev_prime(2**bits)) for bits in TABLE_5_WIDTHS]
    jobs = [(rng.randrange(1, prime), prime) for prime in primes]

    def run(algorithm: Callable[[int, int], reference.Run]) -> Iterable[int]:
        for x, m in jobs:
            result = algorithm(x, m)
            if result.inverse != gmpy2.invert(x, m):
                raise ArithmeticError(f"{algorithm.__name__} did not invert {x} modulo {m}")
            yield result.iterations

    def beside(name: str, counts: Iterable[int]) -> Row:
        both = zip(counts, TABLE_5[name], strict=True)
        return name, *(ours if ours == theirs else f"{ours} ({theirs})" for ours, theirs in both)

    return [
        ("Bits", *TABLE_5_WIDTHS),
        beside("Fermat", run(reference.fermat)),
        beside("Bos", run(reference.bos)),
        beside("Bernstein–Yang", map(reference.bernstein_yang_hull_count, TABLE_5_WIDTHS)),
        beside("Half-delta", run(reference.half_delta)),
        beside("SICT", run(reference.sict)),
        ("Bernstein–Yang, their own bound", *run(reference.bernstein_yang)),
    ]


def steering() -> list[Row]:
    """δ against an exact comparison: the chip's factors at each width, then other odd factors."""
    rows: list[Row] = [
        ("Factors", "Bits", "With δ", "Comparing", "Cost of δ", "Wrong choices", "Wrong signs")
    ]
    cases = [*((CHIP, bits) for bits in STUDY_WIDTHS), ((8, 2), BITS), ((8, 8), BITS)]
    for factors, bits in cases:
        runs = [studies.steering(a, b, *factors) for a, b in operands(bits, STUDY_PAIRS)]
        estimated = fmean(run.with_delta for run in runs)
        compared = fmean(run.with_comparison for run in runs)
        shares = (
            estimated / compared - 1,
            sum(run.wrong_choices for run in runs) / sum(run.choices for run in runs),
            fmean(run.wrong_signs for run in runs) / estimated,
        )
        means = f"{estimated:.0f}", f"{compared:.0f}"
        rows.append((factors, bits, *means, *(f"{share:.1%}" for share in shares)))
    return rows


def ending() -> list[Row]:
    """The iterations that sampling, and α and β, add to a run."""
    rows: list[Row] = [("Factors", "Sampling adds", "α and β add", "α and β stop too soon")]
    for odd, even in product(FACTORS, repeat=2):
        runs = [studies.ending(a, b, even, odd) for a, b in operands(BITS, STUDY_PAIRS)]
        exact = fmean(run.exact for run in runs)
        sampling = fmean(run.sampled for run in runs) - exact
        counting = fmean(run.counted for run in runs) - exact
        rows.append(
            (
                (even, odd),
                f"{sampling:.1f} ({sampling / exact:.2%})",
                f"{counting:.0f} ({counting / exact:.1%})".replace("-", "−"),
                f"{sum(run.counted < run.exact for run in runs)} of {len(runs)}",
            )
        )
    return rows


def operands(bits: int, count: int) -> list[tuple[int, int]]:
    """Seeded uniform pairs below 2^bits, without those that are both even."""
    rng = random.Random(SEED)
    draws = iter(lambda: (rng.getrandbits(bits), rng.getrandbits(bits)), None)
    return list(islice(((a, b) for a, b in draws if (a | b) & 1), count))


TABLES = {
    "Mean iterations": mean_iterations,
    "Each pair of factors": each_pair_of_factors,
    "Fixed counts": fixed_counts,
    "δ against an exact comparison": steering,
    "α and β against sampling": ending,
}

if __name__ == "__main__":
    for title, table in TABLES.items():
        print(f"## {title}\n\n{markdown_table(table())}", flush=True)
