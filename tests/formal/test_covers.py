"""A calculation whose assumptions leave it nothing to check fails at its cover."""

from dataclasses import replace
from importlib import import_module

import pytest

from xgcd.formal.catalogue import PROOFS
from xgcd.formal.lib.errors import NotProvedError


def zeros(unknowns):
    return lambda *given: {path: [0] * len(word) for path, word in unknowns(*given).items()}


def equal_rows(unknowns):
    def tied(*given):
        words = unknowns(*given)
        return {path: words.get(path.replace(".b_", ".a_"), word) for path, word in words.items()}

    return tied


def never_negative(cases):
    return lambda *given: (replace(case, x_negative=0) for case in cases(*given))


def only_even(residues):
    return lambda *factors: [number for number in residues(*factors) if number % 2 == 0]


def never_written(netlist):
    def tied(design):
        core = netlist(design)
        text = core.verilog.replace(".write_enable(", ".write_enable(1'b0 & ")
        return replace(core, verilog=text)

    return tied


def always_one(counting):
    return lambda width: [0] * width


@pytest.mark.parametrize(
    ("proof", "function", "narrowed", "cover"),
    [
        ("wiring-p25519-pm-narrow", "unknowns", zeros, "every_bit"),
        ("wiring-p25519-pm-narrow", "unknowns", equal_rows, "different_rows"),
        ("passes-p25519-pm-narrow", "unknowns", zeros, "load_changes_x"),
        ("passes-p25519-pm-narrow", "_cases", never_negative, "up_changes_x"),
        ("rules-4-4", "residues", only_even, "either_alone"),
        ("rams-limb-12", "netlist", never_written, "number_ram_written"),
        ("reciprocal-limb-12", "counting", always_one, "every_answer"),
    ],
)
def test_an_empty_claim_fails_its_cover(monkeypatch, proof, function, narrowed, cover):
    work = PROOFS[proof].work
    module = import_module(work.func.__module__)
    monkeypatch.setattr(module, function, narrowed(getattr(module, function)))
    with pytest.raises(NotProvedError, match=f"no case that reaches cover_{cover}"):
        work()
