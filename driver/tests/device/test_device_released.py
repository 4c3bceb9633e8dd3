"""The released driver on today's peripherals, and today's driver on the released ones.

Both come from the repository's history, so these tests are skipped in a copy that has none.
"""

import sys

import pytest
from c_tools import run
from device_bench import Bench, MappedBench
from device_cores import SMALL_CORES, Cores
from device_library import Status
from test_device_background import Job
from test_device_results import FUNCTIONS, WAYS, check_function

GENERATE = """
from xgcd.model import Design
from xgcd.rtl import verilog
print(verilog(Design(**{options}), {name!r}, bus="wishbone"))
"""


@pytest.fixture(scope="module")
def released_cores(release):
    def verilog(design, name):
        known = ("engine", "width", "steps", "with_scale", "with_step_count")
        options = {option: getattr(design, option) for option in known}
        script = GENERATE.format(options=options, name=name)
        text = run(sys.executable, "-c", script, cwd=release.parent).stdout
        assert "Registers (map 1.0)" in text
        return text

    return Cores({"scaled": SMALL_CORES["scaled"]}, verilog)


@pytest.mark.parametrize("core", ["full", "inverter", "variable", "scaled"])
@WAYS
def test_the_released_driver(released_library, small_cores, core, interrupt):
    bench = Bench(released_library, small_cores, core, interrupt=interrupt)
    for name in FUNCTIONS:
        check_function(bench, name, bench.design.width, count=1)
        assert not bench.values("call")


def test_it_shares_a_device_with_a_prepared_modulus(released_library, connect):
    bench = connect("full")
    _, invert = bench.prepare(2**70 - 35)
    today, bench.library = bench.library, released_library
    assert bench.call("invert", 3**44, 2**70 - 1).reason is Status.OK
    bench.library = today
    assert invert(3**44).reason is Status.OK


@WAYS
def test_the_released_peripheral(library, released_cores, interrupt):
    bench = Bench(library, released_cores, "scaled", interrupt=interrupt)
    for name in FUNCTIONS:
        check_function(bench, name, 32, count=1)
    m = 2**32 - 5
    assert bench.call("divide", 3**20, m, dividend=5**13).reason is Status.OK
    assert bench.values("scale") == [5**13]
    assert Job(bench).finish().reason is Status.OK
    for r_bits in (0, 32):
        assert bench.prepare(m, r_bits=r_bits)[1](3**20).reason is Status.OK
        assert bench.is_wiped()


def test_it_through_a_mapped_port(rv32_library, released_cores):
    bench = MappedBench(rv32_library, released_cores, "scaled")
    check_function(bench, "invert_be", 32, count=1)
    assert bench.prepare(2**32 - 5)[1](3**20).reason is Status.OK
