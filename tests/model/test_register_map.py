"""The register maps are well formed, and the stored header and tables come from them."""

from itertools import combinations, pairwise
from pathlib import Path

import pytest

from xgcd import cli
from xgcd.model import MAX_WIDTH
from xgcd.model.engines import ENGINES, engines_for
from xgcd.model.jobs import KINDS
from xgcd.model.registers import ADDRESS_BITS, GCD_REGISTERS, WINDOW_BYTES, WORD_BYTES

MAPS = {name: kind.registers for name, kind in KINDS.items()}
ROOT = Path(__file__).parents[2]


def printed(capsys, *options):
    assert cli.run(["registers", *options]) == 0
    return capsys.readouterr().out


def test_the_stored_header_is_current(capsys):
    assert (ROOT / "driver/include/xgcd_regs.h").read_text("utf-8") == printed(capsys)


@pytest.mark.parametrize("options", [(), ("--map", "vdf"), ("--map", "poly")])
def test_the_manual_has_the_current_tables(capsys, options):
    tables = printed(capsys, "--format", "markdown", *options)
    assert f"\n\n{tables}\n#" in (ROOT / "docs/reference/registers.md").read_text("utf-8")


@pytest.mark.parametrize("kind", MAPS)
def test_registers_are_aligned_and_apart(kind):
    spans = []
    for register in MAPS[kind].registers.values():
        size = WINDOW_BYTES if register.is_window else WORD_BYTES * register.words
        assert register.offset % size == 0
        spans.append(range(register.offset, register.offset + size))
    assert all(low.stop <= high.start for low, high in pairwise(spans))
    assert spans[-1].stop <= 1 << ADDRESS_BITS
    assert 8 * WINDOW_BYTES >= MAX_WIDTH + 2


@pytest.mark.parametrize("kind", MAPS)
def test_fields_are_apart_and_inside_the_word(kind):
    for register in MAPS[kind].registers.values():
        assert not any(one.mask & other.mask for one, other in combinations(register.fields, 2))
        assert all(field.mask < 1 << 32 for field in register.fields)


def test_every_engine_has_one_map_and_a_number_of_its_own():
    numbers = [
        (name, ENGINES[name].number) for kind in KINDS.values() for name in engines_for(kind)
    ]
    assert sorted(engine for engine, _ in numbers) == sorted(ENGINES)
    assert len({number for _, number in numbers} - {0}) == len(numbers)


def test_every_map_has_an_identity_of_its_own():
    assert len({each.identity for each in MAPS.values()}) == len(MAPS)


@pytest.mark.parametrize("kind", MAPS)
def test_one_probe_and_one_wipe_serve_every_map(kind):
    registers = MAPS[kind].registers
    for name in ("id", "version", "capabilities", "max_cycles", "command", "status"):
        assert registers[name].offset == GCD_REGISTERS[name].offset
        masks = {field.name: field.mask for field in GCD_REGISTERS[name].fields}
        assert all(masks.get(f.name, f.mask) == f.mask for f in registers[name].fields)
    for field in GCD_REGISTERS["status"].fields:
        assert registers["status"][field.name].mask == field.mask


@pytest.mark.parametrize("kind", sorted(MAPS.keys() - {"gcd"}))
def test_no_other_map_seems_to_have_a_gcd_cores_modes(kind):
    # That is how the driver knows not to give it an inversion.
    modes = sum(
        GCD_REGISTERS["capabilities"][f"{mode}_time"].mask for mode in ("constant", "variable")
    )
    assert not any(field.mask & modes for field in MAPS[kind].registers["capabilities"].fields)
