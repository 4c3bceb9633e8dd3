"""xgcd.h on Python's integers."""

from ctypes import (
    CDLL,
    CFUNCTYPE,
    Structure,
    byref,
    c_char,
    c_int,
    c_size_t,
    c_uint32,
    c_void_p,
    sizeof,
)
from enum import IntEnum
from typing import NamedTuple

from rv32 import Inside

Status = IntEnum(
    "Status",
    "OK NO_INVERSE BAD_OPERAND BAD_ARGUMENT TOO_WIDE NO_DEVICE UNSUPPORTED TIMEOUT DEVICE_ERROR"
    " BUSY DEVICE_FAULT BUS_FAULT",
    start=0,
)
Path = IntEnum("Path", "NONE SOFTWARE HARDWARE", start=0)

READ = CFUNCTYPE(c_uint32, c_void_p, c_uint32)
WRITE = CFUNCTYPE(None, c_void_p, c_uint32, c_uint32)
WAIT = CFUNCTYPE(c_int, c_void_p)

#: Room for an xgcd_modulus or an xgcd_job.
OBJECT_BYTES = 2048

# Outputs start as this byte, and more of it follows them.
_FILL, _GUARD_BYTES = b"\xa5", 64


class Port(Structure):
    _fields_ = (
        *(("base", c_void_p), ("read", READ), ("write", WRITE), ("wait", WAIT)),
        *(("context", c_void_p), ("max_polls", c_uint32)),
    )


class Device(Structure):
    _fields_ = (("port", Port), ("capabilities", c_uint32), ("max_cycles", c_uint32))


class MappedDevice(Structure):
    """The same on a 32-bit processor."""

    _fields_ = (("port", c_uint32 * 6), ("capabilities", c_uint32), ("max_cycles", c_uint32))


class Report(Structure):
    _fields_ = (("path", c_int), ("device", c_int), ("cycles", c_uint32))


class Int(Structure):
    _fields_ = (("negative", c_int), ("words", c_uint32 * 128))


class Outcome(NamedTuple):
    """A call's status and result, and its report."""

    status: Status
    result: int | tuple[int, int, int] | list[int]
    path: Path
    reason: Status
    cycles: int


class Calls:
    """The integer functions, on whatever processor ``invoke`` runs them.

    It takes a function's name without its prefix, and integers, buffers, ``Inside`` or None.
    """

    def call(self, name, device, a, b, bits, *, dividend=None, layout="apart"):
        """``xgcd_<name>`` on two numbers. ``device`` may be None, and is a modulus if prepared.

        ``layout`` puts the output "apart", "on a", "on b", "across a", or all numbers "unaligned".
        """
        report = Report()
        if name == "gcdext_var":
            outputs = [Int(), Int(), Int()]
            status = self.invoke(name, device, *outputs, to_int(a), to_int(b), bits, report)
            return _outcome(status, tuple(map(_from_int, outputs)), report)

        size = -(-bits // 8) if name in ("invert_be", "invert_le") else 4 * words(bits)
        order = "big" if name == "invert_be" else "little"
        stride = 4 * words(bits) + _GUARD_BYTES
        memory = bytearray(_FILL * (4 * stride + _GUARD_BYTES))
        at = [_GUARD_BYTES + i * stride + (layout == "unaligned") for i in range(4)]
        for start, value in zip(at, (a, b, dividend or 0), strict=False):
            memory[start : start + size] = value.to_bytes(size, order)
        out = {"on a": at[0], "on b": at[1], "across a": at[0] + 4}.get(layout, at[3])
        first, second, third = (Inside(memory, start) for start in at[:3])
        inputs = {
            "invert_p25519": [first],
            "invert_prepared": [first],
            "divide": [third, first, second, bits],
        }.get(name, [first, second, bits])

        expected = bytearray(memory)
        status = self.invoke(name, device, Inside(memory, out), *inputs, report)
        result = expected[out : out + size] = memory[out : out + size]
        assert memory == expected, "the call wrote outside its output"
        return _outcome(status, int.from_bytes(result, order), report)

    def collect(self, job, bits):
        """``xgcd_collect``. An output that it leaves alone is None."""
        out, report = bytearray(_FILL * (4 * words(bits))), Report()
        status = self.invoke("collect", job, out, report)
        result = None if out == _FILL * len(out) else int.from_bytes(out, "little")
        return _outcome(status, result, report)


class Library(Calls):
    """A build of the library as a shared object."""

    def __init__(self, path):
        self.c = CDLL(str(path))

    def invoke(self, name, *arguments):
        return self.invoke_symbol(f"xgcd_{name}", *arguments)

    def invoke_symbol(self, symbol, *arguments):
        return Status(getattr(self.c, symbol)(*map(_for_ctypes, arguments)))


class Interpreted(Calls):
    """A build for rv32im, in a ``Machine``."""

    def __init__(self, machine):
        self.machine = machine

    def invoke(self, name, *arguments):
        given = (0 if argument is None else argument for argument in arguments)
        return Status(self.machine.call(f"xgcd_{name}", *given))


def words(bits):
    """XGCD_WORDS."""
    return -(-bits // 32)


def _for_ctypes(argument):
    if callable(argument):
        return argument
    if argument is None or isinstance(argument, int):
        return c_size_t(argument or 0)
    buffer, offset = argument if isinstance(argument, Inside) else (argument, 0)
    return byref(c_char.from_buffer(buffer), offset)


def _outcome(status, result, report):
    return Outcome(status, result, Path(report.path), Status(report.device), report.cycles)


def to_int(number):
    room = Int().words
    magnitude = abs(number).to_bytes(sizeof(room), "little")
    return Int(number < 0, type(room).from_buffer_copy(magnitude))


def _from_int(number):
    return (-1) ** number.negative * int.from_bytes(bytes(number.words), "little")
