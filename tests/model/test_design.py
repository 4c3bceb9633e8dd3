"""Designs and presets."""

from dataclasses import fields, replace
from typing import Any

import pytest

from xgcd.host.flows.report import worst_cycles
from xgcd.model import MODULI, PRESETS, Design, DesignError
from xgcd.model.engines import ENGINES
from xgcd.model.options import COMMON_OPTIONS


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"width": 7}, "from 8 to 4096 bits, not 7"),
        ({"width": 4097}, "from 8 to 4096 bits, not 4097"),
        ({"width": 64.0}, "not 64.0"),
        ({"width": "64"}, "not '64'"),
        ({"engine": "euclid"}, "not 'euclid'"),
        ({"even": 16}, "even factor must be 2, 4 or 8, not 16"),
        ({"odd": 3}, "odd factor must be 2, 4 or 8, not 3"),
        ({"odd": 4.0}, "not 4.0"),
        ({"inverse_only": "no"}, "inverse_only must be True or False"),
        ({"odd": 2, "constant_time": True}, "no iteration bound"),
        ({"engine": "jump", "steps": 9}, "steps must be from 1 to 8, not 9"),
        ({"engine": "jump", "carry_spacing": 0}, "from 1 to 32 bits, not 0"),
        (
            {"engine": "jump", "steps": 5, "carry_chains": True, "carry_spacing": 12},
            "at least .* = 13, not 12",
        ),
        ({"engine": "jump", "even": 8}, "even is an option of the pm engine, not of jump"),
        ({"with_scale": True}, "with_scale is an option of the jump and limb engines, not of pm"),
        ({"modulus": 7}, "modulus is an option of the jump engine, not of pm"),
        ({"engine": "jump", "modulus": 0}, "must be odd and at least 3, not 0"),
        ({"engine": "jump", "modulus": 1}, "must be odd and at least 3, not 1"),
        ({"engine": "jump", "modulus": "-7"}, "must be odd and at least 3, not -7"),
        ({"engine": "jump", "modulus": 2**4096 + 1}, "at most 4096 bits, not 4097"),
        ({"engine": "jump", "modulus": 7.0}, "a name or an integer, not 7.0"),
        ({"engine": "jump", "modulus": True}, "a name or an integer, not True"),
        ({"engine": "jump", "modulus": "7\n*/ x"}, r"the modulus '7\\n\*/ x' is not"),
        ({"engine": "jump", "modulus": 2**64 + 1}, "from 65 to 4096 bits for this modulus, not 64"),
    ],
)
def test_bad_options_are_refused_by_name(options: dict[str, Any], message: str) -> None:
    with pytest.raises(DesignError, match=message):
        Design(**{"width": 64, **options})


def test_the_ends_of_the_width_range_are_allowed() -> None:
    assert [Design(width=width).width for width in (8, 4096)] == [8, 4096]


@pytest.mark.parametrize(
    ("spellings", "value", "width"),
    [
        (["3", "0x3"], 3, 8),
        (["65_537", "2^16+1", "01:00:01"], 65537, 17),
        (["p25519", "Curve25519", "2**255 - 19"], 2**255 - 19, 255),
        (["2^4096-1"], 2**4096 - 1, 4096),
    ],
    ids=["least", "short", "named", "greatest"],
)
def test_equal_moduli_give_equal_designs(spellings, value, width):
    (design,) = {Design(engine="jump", modulus=each) for each in (*spellings, value)}
    assert (design.built_in_modulus, design.width, design.inverse_only) == (value, width, True)
    assert replace(design) == design
    assert replace(design, modulus="").built_in_modulus is None


def test_carry_chains_get_a_spacing_that_fits():
    chained = [Design(engine="jump", width=64, steps=k, carry_chains=True) for k in range(1, 9)]
    assert [design.carry_spacing for design in chained] == [12, 12, 12, 12, 13, 15, 17, 19]
    assert Design(engine="jump", width=64, steps=8).carry_spacing == 12


def test_requests_choose_the_mode_only_where_both_exist() -> None:
    assert Design(width=8).has_mode
    assert not Design(width=8, odd=2).has_mode
    assert not Design(width=8, constant_time=True).has_mode


def test_the_description_shows_every_option() -> None:
    base = Design(width=8)
    changes: list[dict[str, Any]] = [{"width": 9}, {"even": 8}, {"odd": 8}]
    changes += [{"engine": "sict"}, {"engine": "jump"}]
    changes += [{"engine": "jump", name: 5} for name in ("steps", "carry_spacing")]
    for field in fields(Design):
        if isinstance(field.default, bool):
            engine = "jump" if field.name in ENGINES["jump"].options else "pm"
            changes.append({"engine": engine, field.name: not field.default})
    descriptions = {str(base), *(str(replace(base, **change)) for change in changes)}
    assert len(descriptions) == len(changes) + 1


@pytest.mark.parametrize("engine", ENGINES)
def test_an_engine_has_words_for_its_own_options(engine):
    """Or two of its designs would have one description."""
    description = ENGINES[engine]
    for name, option in description.options.items():
        if name not in (*COMMON_OPTIONS, description.size_option):
            assert option.noun if option.is_switch else description.tuning, name


def test_the_papers_designs_are_presets() -> None:
    assert PRESETS["pm255"] == Design(width=255, even=2, odd=4, constant_time=True)
    assert PRESETS["pm512"] == Design(width=512, even=8, odd=4)
    assert PRESETS["pm1024"] == Design(width=1024, even=8, odd=4)


@pytest.mark.parametrize(
    ("name", "bits", "cycles"),
    [
        ("p224", 224, 182),
        ("bn254", 254, 205),
        ("p25519", 255, 205),
        ("p256", 256, 206),
        ("secp256k1", 256, 206),
        ("bls12-381", 381, 302),
        ("p384", 384, 305),
        ("p448", 448, 354),
        ("p521", 521, 410),
    ],
)
def test_each_curve_has_a_modulus_and_a_jump_inverter(name, bits, cycles):
    assert MODULI[name].bit_length() == bits
    preset = PRESETS[name]
    assert (preset.width, preset.constant_time, preset.inverse_only) == (bits, True, True)
    assert (preset.engine, worst_cycles(preset)) == ("jump", cycles)
