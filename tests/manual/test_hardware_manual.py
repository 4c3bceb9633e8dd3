"""The manual's pages on the algorithm and the interface agree with the model and the generator."""

import re
from itertools import islice, product
from pathlib import Path

import pytest

from xgcd.model import PRESETS, Design, Status, pm
from xgcd.model.limb.schedule import ARRANGEMENTS
from xgcd.rtl import make_engine, ports

ROOT = Path(__file__).parents[2]
ALGORITHM = (ROOT / "docs/how-it-works/pm.md").read_text(encoding="utf-8")
INTERFACE = (ROOT / "docs/designing/interface.md").read_text(encoding="utf-8")


def test_the_worked_example():
    for state in islice(pm.trace(100, 43, 4, 4), 8):
        cells = " | ".join(str(value).replace("-", "−") for value in vars(state).values())
        assert f"| {cells} |" in ALGORITHM


def test_every_port_and_status_is_listed():
    options = {"with_scale": True, "with_step_count": True, "with_raw_state": True}
    designs = [Design(engine="jump", width=8, **options), PRESETS["sict255"]]
    for port in (port for design in designs for port in ports(design)):
        assert f"`{port.name}`" in INTERFACE
    for status in Status:
        assert f"| {status.value} | `{status.name}` |" in INTERFACE


def test_the_table_of_overheads():
    rows = re.findall(r"^\| ([\d to]+) \| (\d+) \| (\d+) \|$", INTERFACE, re.MULTILINE)
    assert len(rows) == 5
    for widths, usual, with_eight in rows:
        for width in map(int, widths.split(" to ")):
            assert list(make_engine(Design(width=width)).cycles(0)) == [int(usual)]
            assert list(make_engine(Design(width=width, even=8)).cycles(0)) == [int(with_eight)]


@pytest.mark.parametrize(
    "preset",
    ["inverse255-fast", "inverse255", "xgcd255", "xgcd1024", "p25519-pm", "pm255", "pm1024"],
)
def test_the_cycles_of_a_255_bit_job(preset):
    design = PRESETS[preset]
    (cycles,) = make_engine(design).cycles(design.budget.iterations(255))
    assert re.search(rf"\b{cycles} on (the )?`{preset}`|`{preset}` takes {cycles}\b", INTERFACE)


def test_the_table_of_overheads_on_jump():
    pattern = r"^\| (\d) to (\d) \| (\d+) to (\d+) \| (\d+) \| (\d+) \|$"
    rows = re.findall(pattern, INTERFACE, re.MULTILINE)
    assert len(rows) == 5
    for least, most, narrowest, widest, fixed, either in (map(int, row) for row in rows):
        for steps, width in product((least, most), (narrowest, widest)):
            for constant_time, overhead in ((True, fixed), (False, either)):
                design = Design(
                    engine="jump", width=width, steps=steps, constant_time=constant_time
                )
                assert list(make_engine(design).cycles(0)) == [overhead]
    for options, overhead in (({"steps": 5, "carry_chains": True}, 11), ({"modulus": 251}, 12)):
        assert list(make_engine(Design(engine="jump", width=64, **options)).cycles(0)) == [overhead]


def test_the_limb_engines_ports_and_cycles():
    page = (ROOT / "docs/how-it-works/limb.md").read_text(encoding="utf-8")
    for port in ports(PRESETS["limb4096"])[2:]:
        assert port.name.endswith(("valid", "ready")) or f"`{port.name}`" in page
    rows = re.findall(r"(?m)^\| (\d+) \| \d+ × \d+ \| (\d) \| (\d) \| (\d+) \| (\d+) \|", page)
    assert [int(row[0]) for row in rows] == list(ARRANGEMENTS)
    for row, bits in product(rows, (1, 100, 256, 521, 4096)):
        multipliers, lanes, t, shortest, pipeline = map(int, row)
        engine = make_engine(Design(engine="limb", width=4096, multipliers=multipliers))
        lines, passes = -(-bits // (16 * lanes)), -(-(4096 * bits + 916) // 28448)
        last = (lines - 1) * t + pipeline
        cycles = passes * max(lines * t, shortest) + max(last - 1, shortest) + last + 7
        assert list(engine.cycles_at(engine.design.worst_case(bits), bits)) == [cycles]
