"""Every row of the public test vectors, through the simulated RTL."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import gmpy2
import pytest

from xgcd.host import Core
from xgcd.model import PRESETS, Design

Vectors = Callable[[str], list[dict[str, Any]]]

# Wide simulators are slow to compile, so the tests share as few as they can.
WIDE = Design(width=1536, even=8, odd=4)
PM256 = replace(PRESETS["p25519-pm"], width=256)
FASTEST = replace(PRESETS["inverse255-fast"], width=256)
SLOW_INPUT_DESIGNS = {
    (2, 4): PRESETS["pm255"],
    (4, 4): PM256,
    (2, 8): Design(width=255, even=2, odd=8, inverse_only=True),
    (4, 8): Design(width=255, even=4, odd=8, inverse_only=True),
}


ENGINES = [
    pytest.param(WIDE, PM256, id="pm"),
    pytest.param(
        Design(engine="jump", width=WIDE.width, steps=2, carry_spacing=32),
        FASTEST,
        id="jump",
        marks=pytest.mark.slow,
    ),
    pytest.param(
        Design(engine="sict", width=WIDE.width),
        replace(PRESETS["sict255"], width=256),
        id="sict",
        marks=pytest.mark.slow,
    ),
]


@pytest.mark.parametrize(("full", "narrow"), ENGINES)
def test_gcd(vectors: Vectors, full: Design, narrow: Design) -> None:
    rows = vectors("gcd.jsonl")
    assert rows
    with Core(full) as core:
        for row in rows:
            a, b = int(row["a"], 0), int(row["b"], 0)
            answer = core.gcd(a, b)
            assert (answer.gcd, answer.x, answer.y) == gmpy2.gcdext(a, b), row
            for key in row.keys() & {"gcd", "x", "y"}:
                assert getattr(answer, key) == int(row[key], 0), row


@pytest.mark.parametrize(("full", "narrow"), ENGINES)
def test_modinv(vectors: Vectors, full: Design, narrow: Design) -> None:
    rows = vectors("modinv.jsonl")
    assert rows
    cycles = set()
    with Core(full) as wide, Core(narrow) as inverter:
        for row in rows:
            x, m = int(row["x"], 0), int(row["m"], 0)
            expected = None if row["inverse"] is None else int(row["inverse"], 0)
            assert wide.invert(x, m).inverse == expected, row
            if m.bit_length() <= narrow.width:
                answer = inverter.invert(x, m)
                assert answer.inverse == expected, row
                cycles.add(answer.cycles)
    assert len(cycles) == 1


def test_the_default_gcd_core_on_the_rows_that_fit_it(vectors: Vectors) -> None:
    design = Design(engine="jump", width=64)
    pairs = [(int(row["a"], 0), int(row["b"], 0)) for row in vectors("gcd.jsonl")]
    fitting = [pair for pair in pairs if max(map(abs, pair)) < 2**design.width]
    assert fitting
    with Core(design) as core:
        for a, b in fitting:
            answer = core.gcd(a, b)
            assert (answer.gcd, answer.x, answer.y) == gmpy2.gcdext(a, b), (a, b)


@pytest.mark.parametrize("design", [FASTEST, PRESETS["p256"]], ids=["default", "p256"])
def test_a_jump_inverter_on_the_rows_that_fit_it(vectors: Vectors, design: Design) -> None:
    # Five of these rows need 590 divsteps, the most that 256 bits can.
    rows = [row for row in vectors("modinv.jsonl") if int(row["m"], 0) < 2**256]
    assert rows
    with Core(design) as core:
        for row in rows:
            expected = None if row["inverse"] is None else int(row["inverse"], 0)
            assert core.invert(int(row["x"], 0), int(row["m"], 0)).inverse == expected, row


def test_the_limb_engine_on_every_row_at_its_own_width(vectors: Vectors) -> None:
    pairs = [(row["x"], row["m"]) for row in vectors("modinv.jsonl")]
    pairs += ((row["a"], row["b"]) for n in ("gcd", "slow-inputs") for row in vectors(f"{n}.jsonl"))
    cycles: dict[int, int] = {}
    with Core(PRESETS["limb4096"]) as core:
        for x, m in ((int(x, 0), abs(int(m, 0)) or 1) for x, m in pairs):
            answer = core.invert(x, m, operand_bits=(bits := m.bit_length()))
            assert answer.inverse == (gmpy2.invert(x, m) if gmpy2.gcd(x, m) == 1 else None), (x, m)
            assert cycles.setdefault(bits, answer.cycles) == answer.cycles


@pytest.mark.parametrize(
    "factors",
    [
        pytest.param(pair, marks=[pytest.mark.slow] * (pair != (2, 4)))
        for pair in SLOW_INPUT_DESIGNS
    ],
    ids=str,
)
def test_slow_inputs_take_no_longer_in_constant_time(
    vectors: Vectors, factors: tuple[int, int]
) -> None:
    rows, design = vectors("slow-inputs.jsonl"), SLOW_INPUT_DESIGNS[factors]
    assert {(row["even"], row["odd"]) for row in rows} == set(SLOW_INPUT_DESIGNS)
    with Core(design) as core:
        easy = core.invert(1, 1, constant_time=True, operand_bits=255)
        assert easy.iterations == design.budget.iterations(255)
        for row in rows:
            a, b = int(row["a"], 0), int(row["b"], 0)
            answer = core.invert(a, b, constant_time=True, operand_bits=255)
            assert answer.inverse == gmpy2.invert(a, b), row
            assert answer.cycles == easy.cycles, row
            if factors == (row["even"], row["odd"]):
                assert answer.iterations >= row["iterations"], row
                if design.has_mode:
                    assert core.invert(a, b).iterations == row["iterations"], row
