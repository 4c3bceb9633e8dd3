"""The library through the example's SPI port and a peripheral's pins, against GMP and FLINT."""

import random
import re
from ctypes import CDLL, CFUNCTYPE, POINTER, Structure, byref, c_int, c_size_t, c_uint8, c_void_p
from functools import cache
from itertools import count
from pathlib import Path

import pytest
from c_tools import DRIVER, build_program, run, tool
from device_bench import ONES, WIPE, answer
from device_cores import SHARED_OBJECT
from device_inverter import invert
from device_library import Device, Port, Status
from test_device_results import FUNCTIONS, expected_reason, pairs

from xgcd.host.tools.harness_build import compile_harness
from xgcd.model import Design
from xgcd.model import spi_protocol as protocol
from xgcd.model.poly import Ring
from xgcd.model.registers import GCD_REGISTERS
from xgcd.rtl import verilog
from xgcd.tb.lib.marks import slow
from xgcd.tb.poly.jobs import expected

EXAMPLE = DRIVER.parent / "examples" / "spi" / "xgcd_spi.c"
CORES = {
    "sict": Design(engine="sict", width=40),
    "jump": Design(engine="jump", width=34, steps=2, with_scale=True),
    "pm": Design(engine="pm", width=20, even=2, odd=2),
    "limb": Design(engine="limb", width=4096, multipliers=4),  # It has the longest erasing.
    "poly": Design(engine="poly", ring="7:x^5-x-1", lanes=1),
}
EXCHANGE = CFUNCTYPE(c_int, c_void_p, POINTER(c_uint8), c_size_t)


class Spi(Structure):
    _fields_ = (("exchange", EXCHANGE), ("context", c_void_p), ("failed", c_int))


@cache
def pins_of(core):
    tool("verilator")
    times = ("HALF_PERIOD", "SETUP", "HOLD", "IDLE")
    limits = "".join(f"#define {name} {getattr(protocol, f'{name}_CLOCKS')}\n" for name in times)
    harness = Path(__file__).with_name("spi_harness.cpp").read_text(encoding="utf-8")
    path = compile_harness(
        {"core.v": verilog(CORES[core], bus="spi"), "harness.cpp": limits + harness},
        title="a core on SPI",
        top="xgcd",
        prefix="Vtop",
        compiler_flags=["-O0"],
        link_flags=SHARED_OBJECT,
    )
    return CDLL(str(path))


class Link:
    """A freshly reset core, and the port to it. Until a fault is added, no Python is in between."""

    def __init__(self, library, example, core):
        self.library, self.design, self.pins = library, CORES[core], pins_of(core)
        self.sound = EXCHANGE(("exchange", self.pins))
        self.spi, self.port, self.device = Spi(self.sound), Port(), Device()
        example.xgcd_spi_port(byref(self.port), byref(self.spi))
        self.pins.reset()

    def probe(self):
        name = "poly_probe" if self.design.ring else "probe"
        return self.library.invoke(name, self.device, self.port)

    def read(self, name):
        return self.port.read(self.port.context, GCD_REGISTERS[name].offset)

    def write(self, name, value, word=0):
        self.port.write(self.port.context, GCD_REGISTERS[name].offset + 4 * word, value)

    def enter(self, function, *arguments):
        return function(*arguments)

    def call(self, name, a, b, bits):
        """Checks a call's answer, and returns its report's reason."""
        outcome = self.library.call(name, self.device, a, b, bits)
        assert outcome[:2] == answer(name, a, b, bits), f"{name}({a:#x}, {b:#x})"
        return outcome.reason

    def invert(self, operand):
        """The same for a polynomial."""
        ring = Ring.parse(self.design.ring)
        outcome, (status, inverse) = invert(self, operand, ring), expected(ring, operand)
        assert outcome[:2] == (Status[status.name], list(map(ring.centred, inverse))), operand
        return outcome.reason

    def spoil(self, turn, fault):
        """Lets ``fault`` make the transfer that has this number, from now."""
        turns = count()

        def exchange(*arguments):
            return (fault if next(turns) == turn else self.sound)(*arguments)

        self.spi.exchange, self.spi.failed = EXCHANGE(exchange), 0


@pytest.fixture(scope="module")
def link_to(library, tmp_path_factory):
    output = tmp_path_factory.mktemp("spi") / "xgcd_spi.so"
    example = CDLL(str(build_program(output, "gcc", [EXAMPLE], ["-O2", "-shared", "-fPIC"])))
    return lambda core: Link(library, example, core)


@pytest.mark.parametrize("core", ["sict", slow("jump"), slow("pm"), slow("limb")])
def test_each_function(link_to, core):
    link = link_to(core)
    assert link.probe() is Status.OK
    bits = min(link.design.width, 40)
    for name in FUNCTIONS:
        for a, b in pairs(name, bits, count=1)[-7:]:
            assert link.call(name, a, b, bits) is expected_reason(link.design, name, bits)
            assert [link.read(each) for each in ("a", "b", "x", "status")] == [0] * 4
    assert not link.spi.failed


@pytest.mark.slow
def test_polynomials(link_to):
    link, rng = link_to("poly"), random.Random(1)
    assert link.probe() is Status.OK
    for operand in [[0] * 5, *(rng.choices(range(7), k=5) for _ in range(20))]:
        assert link.invert(operand) is Status.OK


@pytest.mark.parametrize("fault", ["cut", "reset", "refused"])
@pytest.mark.parametrize("core", ["sict", slow("poly")])
def test_a_fault_in_any_transfer_leaves_the_job_to_software(link_to, core, fault):
    link = link_to(core)
    assert link.probe() is Status.OK

    def faulty(_, frame, length):
        if fault == "reset":
            link.pins.shift(frame, c_size_t(24))
            link.pins.reset()
            frame[3] = frame[4] = frame[5] = frame[6] = 0
        elif fault == "cut":
            link.pins.shift(frame, c_size_t(8 * length - 1))
        return fault == "refused"

    for turn in count():
        link.spoil(turn, faulty)
        if core == "poly":
            reason = link.invert([1, 2, 3, 4, 5])
        else:
            reason = link.call("invert", 2**39 + 5, 2**40 - 87, 40)
        assert (reason is Status.OK) == (not link.spi.failed), f"{reason!r} at transfer {turn}"
        if not link.spi.failed:
            break
    assert turn > 10


def test_the_wipe_goes_out_after_a_failure(link_to):
    link, lost = link_to("sict"), []
    assert link.probe() is Status.OK

    def refused(_, frame, length):
        lost.append(bytes(frame[:length]))
        return 1

    wipe = protocol.write_frame(GCD_REGISTERS["command"].offset, WIPE)
    for turn in count():
        link.spoil(turn, refused)
        link.call("invert", 2**39 + 5, 2**40 - 87, 40)
        if not link.spi.failed:
            break
        link.spi.failed = 0
        assert lost[turn] == wipe or not any(map(link.read, "abx")), f"transfer {turn}"
    assert turn > 10


@pytest.mark.parametrize("level", [0, 0xFF, protocol.SpiStatus.OK])
def test_a_stuck_miso_is_no_device(link_to, level):
    def stuck(_, frame, length):
        for index in range(length):
            frame[index] = level
        return 0

    link = link_to("sict")
    link.spi.exchange = EXCHANGE(stuck)
    assert link.probe() is Status.NO_DEVICE and link.spi.failed
    assert link.call("invert", 3, 7, 40) is Status.NO_DEVICE


def test_an_error_response_fails_the_port(link_to):
    link = link_to("sict")
    link.write("x", 1)
    assert link.spi.failed and link.read("id") == ONES


@pytest.mark.slow
def test_the_port_outlasts_the_longest_erasing(link_to):
    link, statuses = link_to("limb"), []

    def watched(context, frame, length):
        link.sound(context, frame, length)
        statuses.append(frame[length - 1])
        return 0

    link.write("b", 1, word=127)
    link.write("command", WIPE)
    link.spi.exchange = EXCHANGE(watched)
    link.write("a", 5)
    assert link.read("a") == 5
    assert protocol.SpiStatus.AGAIN in statuses


def test_the_manuals_code_compiles(tmp_path):
    page = (DRIVER.parent / "docs" / "designing" / "spi.md").read_text(encoding="utf-8")
    (code,) = re.findall(r"(?ms)^```c\n(.*?)^```", page)
    (tmp_path / "page.c").write_text(code, encoding="utf-8")
    build_program(tmp_path / "page.o", "gcc", [tmp_path / "page.c"], ["-c", f"-I{EXAMPLE.parent}"])


def test_cppcheck():
    checks = ["--std=c99", "--enable=warning,style,performance,portability"]
    run(tool("cppcheck"), "--quiet", "--error-exitcode=1", *checks, f"-I{DRIVER}/include", EXAMPLE)
