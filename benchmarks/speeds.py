"""Measures the tool speeds of the results page, as Markdown."""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from xgcd.model import MODULI
from xgcd.model.notation.markdown import markdown_table

SEED = 1
ROWS = (1000, 100_000)
PRESETS = ("inverse255-fast", "inverse255", "pm255")
WIDTHS = (256, 4096)


@dataclass(frozen=True)
class Cost:
    """What one command took. The memory is that of its largest process."""

    seconds: float
    megabytes: float


def tool_speeds(folder: Path) -> str:
    """Generation, a simulator's build from an empty cache, and batches of inversions."""
    rng, modulus = random.Random(SEED), MODULI["p25519"]
    for rows in ROWS:
        with (folder / f"{rows}.csv").open("w", encoding="ascii") as batch:
            batch.write("x,m\n")
            batch.writelines(f"{rng.randrange(modulus)},{modulus}\n" for _ in range(rows))

    memory = (f"Memory, {rows:,} rows" for rows in ROWS)
    table = [["Preset", "Generation", "First run", "Inversions a second", *memory]]
    for preset in PRESETS:
        cache = folder / preset
        generation = xgcd(cache, "generate", "--preset", preset, "-o", str(folder / "core.v"))
        first = xgcd(cache, "invert", "--preset", preset, "9", "p25519")
        batches = [
            xgcd(cache, "invert", "--preset", preset, "--batch", str(folder / f"{rows}.csv"))
            for rows in ROWS
        ]
        times = f"{generation.seconds:.1f} s", f"{first.seconds:.0f} s"
        rate = f"{ROWS[-1] / batches[-1].seconds:,.0f}"
        table.append([f"`{preset}`", *times, rate, *(f"{b.megabytes:.0f} MB" for b in batches)])
    return markdown_table(table)


def generation_costs(folder: Path) -> str:
    """The default core at two widths. Each time is the median of a few runs."""
    table = [["Width", "Generation", "Against the first", "Memory", "File"]]
    file, first = folder / "core.v", 0.0
    for width in WIDTHS:
        costs = [xgcd(folder, "generate", "--width", str(width), "-o", str(file)) for _ in range(3)]
        seconds = statistics.median(cost.seconds for cost in costs)
        first = first or seconds
        memory, size = max(cost.megabytes for cost in costs), file.stat().st_size / 1e6
        times = f"{seconds:.1f} s", f"{seconds / first:.1f}×"
        table.append([str(width), *times, f"{memory:.0f} MB", f"{size:.1f} MB"])
    return markdown_table(table)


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


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for measure in (tool_speeds, generation_costs):
            print(measure(Path(scratch)), flush=True)
