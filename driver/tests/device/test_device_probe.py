"""Finding a device, leaving strangers alone, and wiping."""

from ctypes import byref

import pytest
from device_bench import ONES, START, Bus
from device_library import READ, WRITE, Device, Status

from xgcd.model.registers import GCD_MAP, GCD_REGISTERS

CAPABILITIES = GCD_REGISTERS["capabilities"]
CONSTANT_TIME = CAPABILITIES["constant_time"].mask


class Forged(Bus):
    """Some registers read as ``words`` says."""

    def __init__(self, master, **words):
        super().__init__(master)
        self.words = words

    def read(self, register, word=0):
        return self.words.get(register, super().read(register, word))


STRANGERS = {
    "zeros": dict.fromkeys(GCD_REGISTERS, 0),
    "ones": dict.fromkeys(GCD_REGISTERS, ONES),
    "identity": {"id": GCD_MAP.identity ^ 1},
    "later major": {"version": GCD_MAP.major + 1 << 16},
    "earlier major": {"version": GCD_MAP.major - 1 << 16},
    "no width": {"capabilities": CONSTANT_TIME},
    "too wide": {"capabilities": CONSTANT_TIME | 4097},
    "no mode": {"capabilities": 64},
    "no cycles": {"max_cycles": 0},
    "endless": {"max_cycles": ONES},
}


@pytest.mark.parametrize("stranger", STRANGERS)
def test_a_stranger_is_not_written_to(connect, stranger):
    bench = connect("full")
    bench.bus = Forged(bench.master, **STRANGERS[stranger])
    assert bench.probe() is Status.NO_DEVICE
    assert bench.writes() == []
    if "id" in STRANGERS[stranger]:
        assert len(bench.log) == 1

    assert bench.call("invert", 3, 7).reason is Status.NO_DEVICE
    assert bench.log == []
    assert bench.wipe() is Status.NO_DEVICE
    bench.library.c.xgcd_acknowledge(byref(bench.device))
    assert bench.log == []


@pytest.mark.parametrize("stranger", ["zeros", "ones", "no mode"])
def test_a_device_that_has_changed_since_the_probe_is_not_written_to(connect, stranger):
    bench = connect("full")
    bench.bus = Forged(bench.master, **STRANGERS[stranger])
    assert bench.call("invert", 3, 7).reason is Status.NO_DEVICE
    assert bench.writes() == []
    assert bench.wipe() is Status.NO_DEVICE
    assert bench.writes() == []


def test_a_later_minor_version_is_accepted(connect):
    bench = connect("full")
    bench.bus = Forged(bench.master, version=GCD_MAP.major << 16 | 7)
    assert bench.probe() is Status.OK
    assert bench.call("invert", 3, 7).reason is Status.OK


@pytest.mark.parametrize("function", ["probe", "wipe"])
def test_probe_and_wipe_abort_a_job(connect, function):
    bench = connect("full")
    for register, value in (("a", 3), ("b", 7), ("interrupt", 1), ("command", START)):
        bench.direct.write(register, 0, value)
    assert not bench.is_wiped()
    assert getattr(bench, function)() is Status.OK
    bench.master.idle(bench.device.max_cycles)
    assert bench.is_wiped()


def test_a_device_that_stays_busy_after_a_wipe_gets_no_operand(connect):
    bench = connect("full", calls=False)
    bench.bus = Forged(bench.master, status=1)
    assert bench.call("invert", 3, 7).reason is Status.DEVICE_ERROR
    assert bench.values("a") == bench.values("b") == []
    assert bench.wipe() is Status.DEVICE_ERROR
    assert bench.probe() is Status.DEVICE_ERROR
    assert bench.call("invert", 3, 7).reason is Status.NO_DEVICE


@pytest.mark.parametrize(("callback", "none"), [("read", READ()), ("write", WRITE())])
def test_half_a_port_is_refused(connect, callback, none):
    bench = connect("full")
    setattr(bench.port, callback, none)
    assert bench.probe() is Status.BAD_ARGUMENT
    assert bench.call("invert", 3, 7).reason is Status.NO_DEVICE


def test_null_pointers(connect):
    bench = connect("full")
    c = bench.library.c
    assert c.xgcd_probe(None, byref(bench.port)) == Status.BAD_ARGUMENT
    assert c.xgcd_probe(byref(bench.device), None) == Status.BAD_ARGUMENT
    assert bench.call("invert", 3, 7).reason is Status.NO_DEVICE
    for absent in (None, byref(Device())):
        assert c.xgcd_wipe(absent) == Status.NO_DEVICE
        c.xgcd_acknowledge(absent)


def test_a_device_can_be_probed_again_through_its_own_port(connect):
    bench = connect("full", interrupt=True)
    _keeps_the_callbacks, bench.port = bench.port, bench.device.port
    assert bench.probe() is Status.OK
    assert bench.call("invert", 3, 7).reason is Status.OK
