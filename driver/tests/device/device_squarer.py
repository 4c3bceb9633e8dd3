"""The library's xgcd_vdf_ calls on a Verilated squarer, with Python's integers."""

from ctypes import Structure, byref, c_int, c_size_t, c_uint32, c_uint64, c_void_p, memset, sizeof

from device_bench import Bench
from device_library import Int, Status, to_int

from xgcd.model import Design
from xgcd.model.registers import VDF_MAP
from xgcd.model.vdf import core

# At 67 bits the discriminant and a have spare bits, and b needs no word for its sign.
SQUARERS = {"even": Design(engine="vdf", width=64), "odd": Design(engine="vdf", width=67)}
NO_FORM = (0, 0, 0)

_FILL = 0xA5


class Progress(Structure):
    _fields_ = (("squarings", c_uint64), ("cycles", c_uint64))


class Job(Structure):
    _fields_ = (
        *(("progress", Progress), ("squarings", c_uint64), ("last_rise", c_uint64)),
        *(("device", c_void_p), ("bits", c_size_t), ("checksum", c_uint32)),
        *(("polls_left", c_uint32), ("status", c_int)),
    )


class Squarer(Bench):
    """A squarer and the library.

    Attributes:
        job: The last one that was started.
        progress: What the last ``run`` reported.
    """

    MAP, PROBE = VDF_MAP, "xgcd_vdf_probe"

    def run(self, request, bits=None):
        """The status and the form from ``xgcd_vdf_run``."""
        bits, form, self.progress = bits or self.design.width, filled(Int * 3), filled(Progress)
        arguments = [form, *numbers(request, bits), byref(self.progress)]
        return self.vdf("run", byref(self.device), *arguments), read_form(form, bits)

    def start(self, request, bits=None):
        self.job, self._bits = filled(Job), bits or self.design.width
        return self.vdf("start", byref(self.device), byref(self.job), *numbers(request, self._bits))

    def poll(self):
        return self.vdf("poll", byref(self.job))

    def collect(self):
        form = filled(Int * 3)
        return self.vdf("collect", byref(self.job), form), read_form(form, self._bits)

    def abort(self):
        return self.vdf("abort", byref(self.job))

    def vdf(self, name, *arguments):
        return Status(self.enter(getattr(self.library.c, f"xgcd_vdf_{name}"), *arguments))

    def check(self, request, bits=None):
        """Runs a job, whose answer must be the model's, and which must leave the core wiped."""
        assert self.run(request, bits) == self.expected(request), request
        assert self.progress.squarings == core.run(self.design, request).iterations, request
        assert self.is_wiped(), request

    def expected(self, request):
        result = core.run(self.design, request)
        status = "BAD_OPERAND" if result.status.name == "BAD_OPERANDS" else result.status.name
        return Status[status], (result.a, result.b, result.c)

    def _registers(self):
        names = ["status", "error", "interrupt", "squarings", "progress", "cycles"]
        return [self.direct.read(name) for name in (*names, "discriminant", "a", "b", "result_c")]


def filled(kind):
    """An object full of rubbish."""
    value = kind()
    memset(byref(value), _FILL, sizeof(value))
    return value


def numbers(request, bits):
    """A call's discriminant, a, b, bits and squarings. Words that it may not read are rubbish."""
    values = [to_int(number) for number in (-request.discriminant, request.a, request.b)]
    for value in values:
        used = -(-bits // 32)
        value.words[used:] = filled(Int).words[used:]
    return [*map(byref, values), c_size_t(bits), c_uint64(request.iterations)]


def read_form(form, bits):
    size = -(-bits // 32) * 4
    assert all(set(bytes(n.words)[size:]) <= {_FILL} for n in form), "it wrote past its output"
    assert all(number.negative in (0, 1) for number in form)
    return tuple((-1) ** n.negative * int.from_bytes(bytes(n.words)[:size], "little") for n in form)
