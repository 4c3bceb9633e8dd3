"""The die that a macro gets, and the order of its pins."""

import pytest

from xgcd.asic.harden.closure import Timing
from xgcd.asic.harden.config import input_files
from xgcd.asic.harden.floorplan import PIN_SPACING_UM, choose_floorplan
from xgcd.asic.harden.macro import Macro
from xgcd.asic.harden.pins import pin_order
from xgcd.asic.harden.plan import Plan
from xgcd.host import ToolError
from xgcd.model import Design

DESIGN = Design(engine="sict", width=8)
SLICED = {"clk": 1, "request_a": 100, "request_b": 100, "result_x": 101, "result_status": 2}


def macro(ports):
    return Macro(top="xgcd", verilog="", clock="clk", ports=ports)


def test_the_cells_or_else_the_pins_set_a_square_die():
    streams = macro({f"port{index}": 50 for index in range(60)})
    width, height = choose_floorplan(Plan(design=DESIGN, utilisation=10), 400_000, streams).die
    assert 2000 < width < height < 2025
    width, height = choose_floorplan(Plan(design=DESIGN), 40_000, streams).die
    assert 3000 < 2 * (width + height) / PIN_SPACING_UM < 4000


def test_slices_get_a_wide_die_and_a_wider_one_if_their_pins_need_it():
    plan = Plan(design=DESIGN, utilisation=50)
    assert choose_floorplan(plan, 250_000, macro(SLICED)).die == (1012, 522)
    assert choose_floorplan(plan, 5075, macro(SLICED)).die == (215, 72)


def test_operands_enter_below_and_results_leave_above_in_the_order_of_their_bits():
    below, above = (edge.split() for edge in pin_order(macro(SLICED)).replace("\\", "").split("#N"))
    assert below[:4] == ["#S", "request_a[0]", "request_b[0]", "request_a[1]"]
    assert below[100:105] == [
        *("request_b[49]", "clk", "result_status[0]", "result_status[1]", "request_a[50]")
    ]
    assert (len(below), above) == (204, [f"result_x[{bit}]" for bit in range(101)])


@pytest.mark.parametrize(
    ("ports", "die", "is_ordered"),
    [(SLICED, (203, 300), True), (SLICED, (202, 300), False), ({"request_a": 64}, None, False)],
)
def test_the_order_is_for_wide_ports_on_an_edge_with_room(ports, die, is_ordered):
    plan = Plan(design=DESIGN, die=die)
    floorplan = choose_floorplan(plan, 9000, macro(ports))
    files = input_files(macro(ports), Timing.before_synthesis(plan), floorplan)
    assert ("pins.cfg" in files) == ("pins.cfg" in files["config.json"]) == is_ordered


def test_tiles_that_are_too_small_are_refused():
    with pytest.raises(ToolError, match=r"161.0 × 111.52 µm: its cells need 17,000 µm² of 16,493"):
        choose_floorplan(Plan(design=DESIGN, tiles="1x1"), 17_000, macro({"clk": 1}))


@pytest.mark.parametrize(("cells_um2", "is_padded"), [(8000, True), (8500, False)])
def test_cells_are_padded_only_in_tiles_with_room_to_spare(cells_um2, is_padded):
    floorplan = choose_floorplan(Plan(design=DESIGN, tiles="1x1"), cells_um2, macro({"clk": 1}))
    assert ("GPL_CELL_PADDING" in floorplan.settings) == is_padded
