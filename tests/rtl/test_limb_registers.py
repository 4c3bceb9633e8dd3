"""The limb engine keeps its numbers in RAM."""

import pytest

from xgcd.formal.lib.verilog import flip_flops
from xgcd.model import PRESETS
from xgcd.rtl import BUSES, verilog


@pytest.mark.parametrize("bus", ["none", *BUSES])
def test_all_the_registers_together_are_narrower_than_an_operand(bus):
    design = PRESETS["limb4096"]
    registers = flip_flops(verilog(design, bus=bus))
    assert 0 < sum(map(len, registers.values())) < design.width
