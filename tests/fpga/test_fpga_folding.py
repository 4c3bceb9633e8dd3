"""Folding a LUT into an adder changes neither its sum nor its carry."""

from copy import deepcopy
from itertools import product

import pytest

from xgcd.fpga.ecp5.folding import fold

# The nets: five inputs, the outputs of two LUTs, and the adder's sum and carry.
X, Y, Z, ADDEND, CARRY_IN, INNER, FED, SUM, CARRY_OUT = range(2, 11)
INPUTS = (X, Y, Z, ADDEND, CARRY_IN)
AND, OR_OF_AND, NAND_OF_NAND = 0x88, 0xF8, 0x8F


def lut(table, pins, output):
    connections = {pin: [net] for pin, net in zip("ABCDZ", (*pins, output), strict=True)}
    return {"type": "LUT4", "parameters": {"INIT": f"{table:016b}"}, "connections": connections}


def circuit(table, pins=(X, Y, INNER, "0"), *, a=ADDEND, b=FED, subtract="0", outputs=()):
    """One place of an adder as Yosys writes it, fed by a LUT, which a second one may feed."""
    first = {"A0": a, "B0": b, "C0": subtract, "D0": "1", "CIN": CARRY_IN, "S0": SUM}
    second = {"A1": "1", "B1": "0", "C1": "0", "D1": "1", "COUT": CARRY_OUT}
    adder = {
        "type": "CCU2C",
        "parameters": {"INIT0": "1001011010101010", "INJECT1_0": "NO"},
        "connections": {pin: [net] for pin, net in (first | second).items()},
    }
    adder["parameters"] |= {"INIT1": "1001011010101010", "INJECT1_1": "NO"}
    cells = {"inner": lut(0xAAAA, (Z, "0", "0", "0"), INNER), "fed": lut(table, pins, FED)}
    ports = {"all": {"bits": [*INPUTS, SUM, CARRY_OUT, *outputs]}}
    return {"ports": ports, "cells": cells | {"adder": adder}}


def behaviour(module):
    """The ports' levels for every input, with the adder's first half as Lattice's model has it."""
    for inputs in product((0, 1), repeat=len(INPUTS)):
        levels = {"0": 0, "1": 1, **dict(zip(INPUTS, inputs, strict=True))}
        for cell in module["cells"].values():
            pins, half = cell["connections"], "0" * (cell["type"] == "CCU2C")
            table = int(cell["parameters"][f"INIT{half}"], 2)
            row = sum(levels[pins[pin + half][0]] << at for at, pin in enumerate("ABCD"))
            value = table >> row & 1
            if half:
                levels[SUM] = value ^ levels[CARRY_IN]
                levels[CARRY_OUT] = levels[CARRY_IN] if value else table >> (row & 3) & 1
            else:
                levels[pins["Z"][0]] = value
        yield [levels[net] for net in module["ports"]["all"]["bits"]]


def folds(module):
    """Whether the LUT goes. Either way, the circuit must do the same."""
    folded = deepcopy(module)
    fold(folded)
    assert list(behaviour(folded)) == list(behaviour(module))
    return "fed" not in folded["cells"]


@pytest.mark.parametrize("sides", [{}, {"a": FED, "b": ADDEND}], ids=["on B", "on A"])
def test_every_function_of_three_inputs(sides):
    folded = {table for table in range(256) if folds(circuit(table, **sides))}
    assert {AND, OR_OF_AND, NAND_OF_NAND} <= folded
    assert 0x96 not in folded  # An XOR of three is 0 on no two neighbouring rows.


@pytest.mark.parametrize("pins", [("0", "1", X, Y), (X, X, Y, "1"), (ADDEND, "0", INNER, X)])
def test_constant_and_shared_pins(pins):
    assert sum(folds(circuit(table, pins)) for table in range(1, 1 << 16, 701)) > 20


@pytest.mark.parametrize(
    "module",
    [
        circuit(0x8000, (X, Y, Z, INNER)),
        circuit(AND, outputs=[FED]),
        circuit(AND, a=FED),
        circuit(AND, subtract="1"),
        circuit(AND, subtract=Z),
        circuit(NAND_OF_NAND, outputs=[INNER]),
    ],
    ids=["four inputs", "a port", "read twice", "subtracts", "may subtract", "cannot invert"],
)
def test_what_must_stay(module):
    assert not folds(module)
