"""Measures the iteration counts and tool speeds of the results page, as Markdown."""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from xgcd.model import MODULI, pm
from xgcd.model.engines.pm import FACTORS

SEED = 1
PAIRS = 1000
ROWS = (1000, 100_000)
PRESETS = ("inverse255-fast", "inverse255", "pm255")
WIDTHS = (256, 4096)


@dataclass(frozen=True)
class Cost:
    """What one command took. The memory is that of its largest process."""

    seconds: float
    megabytes: float


def mean_iterations() -> None:
    """The model's mean count for random 1024-bit operands, for each pair of factors."""
    rng = random.Random(SEED)
    draws = ((rng.getrandbits(1024), rng.getrandbits(1024)) for _ in range(2 * PAIRS))
    pairs = [(a, b) for a, b in draws if (a | b) & 1][:PAIRS]
    row("odd \\ even", *FACTORS, header=True)
    for odd in FACTORS:
        counts = ([pm.iterations(a, b, even, odd) for a, b in pairs] for even in FACTORS)
        row(odd, *(f"{statistics.fmean(each):.0f}" for each in counts))


def tool_speeds(folder: Path) -> None:
    """Generation, a simulator's build from an empty cache, and batches of inversions."""
    rng, modulus = random.Random(SEED), MODULI["p25519"]
    for rows in ROWS:
        with (folder / f"{rows}.csv").open("w", encoding="ascii") as batch:
            batch.write("x,m\n")
            batch.writelines(f"{rng.randrange(modulus)},{modulus}\n" for _ in range(rows))

    memory = (f"Memory, {rows:,} rows" for rows in ROWS)
    row("Preset", "Generation", "First run", "Inversions a second", *memory, header=True)
    for preset in PRESETS:
        cache = folder / preset
        generation = xgcd(cache, "generate", "--preset", preset, "-o", str(folder / "core.v"))
        first = xgcd(cache, "invert", "--preset", preset, "9", "p25519")
        batches = [
            xgcd(cache, "invert", "--preset", preset, "--batch", str(folder / f"{rows}.csv"))
            for rows in ROWS
        ]
        row(
            f"`{preset}`",
            f"{generation.seconds:.1f} s",
            f"{first.seconds:.0f} s",
            f"{ROWS[-1] / batches[-1].seconds:,.0f}",
            *(f"{cost.megabytes:.0f} MB" for cost in batches),
        )


def generation_costs(folder: Path) -> None:
    """The default core at two widths. Each time is the median of a few runs."""
    row("Width", "Generation", "Against the first", "Memory", "File", header=True)
    file, first = folder / "core.v", 0.0
    for width in WIDTHS:
        costs = [xgcd(folder, "generate", "--width", str(width), "-o", str(file)) for _ in range(3)]
        seconds = statistics.median(cost.seconds for cost in costs)
        first = first or seconds
        memory, size = max(cost.megabytes for cost in costs), file.stat().st_size / 1e6
        row(
            width,
            f"{seconds:.1f} s",
            f"{seconds / first:.1f}×",
            f"{memory:.0f} MB",
            f"{size:.1f} MB",
        )


def xgcd(cache: Path, *arguments: str) -> Cost:
    """Runs the command to its end, and discards its results."""
    command = [sys.executable, "-m", "xgcd.cli", *arguments]
    started = time.perf_counter()
    process = subprocess.Popen(
        command, env=os.environ | {"XGCD_CACHE": str(cache)}, stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    units_per_megabyte = 1e6 if sys.platform == "darwin" else 1e6 / 1024
    return Cost(time.perf_counter() - started, usage.ru_maxrss / units_per_megabyte)


def row(*cells: object, header: bool = False) -> None:
    """Prints a row of a table."""
    if header:
        print()
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    if header:
        print("|---" * len(cells) + "|")


if __name__ == "__main__":
    mean_iterations()
    with tempfile.TemporaryDirectory() as scratch:
        tool_speeds(Path(scratch))
        generation_costs(Path(scratch))
