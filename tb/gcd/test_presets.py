"""The GCD engines' presets, at their full width."""

import pytest

from xgcd.model import PRESETS
from xgcd.model.jobs import GCD
from xgcd.model.presets import preset_name
from xgcd.tb.lib.launch import run_bench

# Each is slow to build. The test vectors cover 1536 bits, and the default inverter at 256.
DEFAULT = ("pm255",)


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=() if name in DEFAULT else pytest.mark.slow)
        for name, design in PRESETS.items()
        if design.job is GCD and name == preset_name(design)
    ],
)
def test_results(name):
    design = PRESETS[name]
    jobs = max(1, 1024 // design.width)
    run_bench("xgcd.tb.gcd.bench_results", design, jobs=jobs, random_power_up=False)
