"""The real library on a Verilated peripheral, with the checks that every call must pass."""

from ctypes import byref
from typing import NamedTuple

import gmpy2
from device_library import READ, WAIT, WRITE, Device, Path, Port, Status

from xgcd.model.registers import GCD_MAP, REGISTERS, WINDOW_BYTES, WORD_BYTES

START, WIPE = (REGISTERS["command"][name].mask for name in ("start", "wipe"))
BUSY, DONE = (REGISTERS["status"][name].mask for name in ("busy", "done"))
ONES = 0xFFFFFFFF

_CONTEXT = 0xC0FFEE


class Transfer(NamedTuple):
    """One that the driver made. ``cycle`` counts from the start of the call."""

    write: bool
    register: str
    word: int
    value: int
    cycle: int


class Bus:
    """A sound connection to the chosen core, by the registers' names. Faults are subclasses."""

    def __init__(self, master, registers=REGISTERS):
        self.master, self.registers = master, registers

    def read(self, register, word=0):
        return self._transfer(False, register, word, 0)

    def write(self, register, word, value):
        self._transfer(True, register, word, value)

    def wait(self, bench):
        """As firmware would: sleep until the interrupt, whose handler acknowledges it."""
        if not self.master.sleep_until_irq(bench.device.max_cycles + 10):
            return 1
        bench.library.c.xgcd_acknowledge(byref(bench.device))
        assert not self.master.irq(), "the acknowledgement left the line high"
        return 0

    def _transfer(self, write, register, word, value):
        offset = self.registers[register].offset + WORD_BYTES * word
        answer = self.master.transfer(write, offset, value)
        assert answer >= 0, f"a bus error at word {word} of {register}"
        return answer


class Bench:
    """One core and the library. A test may replace ``bus``, to put a fault between the two.

    Attributes:
        direct: A bus that stays sound, for the test's own transfers.
        log: The driver's transfers in the last call.
    """

    MAP, PROBE = GCD_MAP, "xgcd_probe"

    def __init__(self, library, cores, name, *, interrupt=False, max_polls=0):
        self.library, self.design = library, cores.designs[name]
        self.master = cores.choose(name)
        self.bus = self.direct = Bus(self.master, self.MAP.registers)
        self.device, self.log = Device(), []
        self.port = Port(context=_CONTEXT, max_polls=max_polls)
        self.port.read = READ(self._callback(self._read))
        self.port.write = WRITE(self._callback(self._write))
        if interrupt:
            self.port.wait = WAIT(self._callback(lambda: self.bus.wait(self)))
        self._pristine = self._registers()
        assert self.probe() is Status.OK

    def probe(self, name=None):
        function = getattr(self.library.c, name or self.PROBE)
        return Status(self._enter(function, byref(self.device), byref(self.port)))

    def wipe(self):
        return Status(self._enter(self.library.c.xgcd_wipe, byref(self.device)))

    def call(self, name, a, b, bits=None, *, wiped=True):
        """Calls ``xgcd_<name>``, and checks its answer, its report and that the core is wiped."""
        bits = bits or self.design.width
        outcome = self._enter(self.library.call, name, self.device, a, b, bits)
        job = f"{name}({a:#x}, {b:#x}) at {bits} bits"
        assert outcome[:2] == _answer(name, a, b, bits), job
        assert outcome[:2] == self.library.call(name, None, a, b, bits)[:2], job
        if outcome.reason is Status.OK:
            assert outcome.path is Path.HARDWARE, job
            assert [outcome.cycles] == self.values("cycles"), job
        else:
            assert (outcome.path, outcome.cycles) == (Path.SOFTWARE, 0), job
        assert self.is_wiped() == wiped, job
        return outcome

    def is_wiped(self):
        """Whether the interrupt and every register look as they do after a reset."""
        return self._registers() == self._pristine and not self.master.irq()

    def values(self, register):
        """What the last call wrote to ``register`` or read from it."""
        return [transfer.value for transfer in self.log if transfer.register == register]

    def writes(self):
        return [transfer for transfer in self.log if transfer.write]

    def _registers(self):
        design, words = self.design, -(-self.design.width // 32)
        windows = ["a", "b", "x", *["gcd", "y"] * (not design.inverse_only)]
        windows += ["scale"] * design.with_scale
        singles = ["config", "status", "error", "cycles", "iterations", "interrupt"]
        singles += ["step_count"] * design.with_step_count
        places = [(name, word) for name in windows for word in range(words)]
        return [self.direct.read(*place) for place in places + [(name, 0) for name in singles]]

    def _enter(self, function, *arguments):
        self.log, self._errors, self._start = [], [], self.master.cycles()
        result = function(*arguments)
        if self._errors:
            raise self._errors[0]
        return result

    def _callback(self, function):
        """No exception can pass through C, so it waits until the library has returned."""

        def callback(context, *arguments):
            try:
                assert context == _CONTEXT
                return function(*arguments)
            except Exception as error:  # noqa: BLE001
                self._errors.append(error)
                return ONES

        return callback

    def _read(self, offset):
        value = self.bus.read(*self._place(offset))
        self._note(False, offset, value)
        return value

    def _write(self, offset, value):
        self.bus.write(*self._place(offset), value)
        self._note(True, offset, value)

    def _note(self, write, offset, value):
        cycle = self.master.cycles() - self._start
        self.log.append(Transfer(write, *self._place(offset), value, cycle))

    def _place(self, offset):
        """The register at ``offset``, and the word in it."""
        for name, register in self.MAP.registers.items():
            word, misaligned = divmod(offset - register.offset, WORD_BYTES)
            words = WINDOW_BYTES // WORD_BYTES if register.is_window else register.words
            if 0 <= word < words and not misaligned:
                return name, word
        raise AssertionError(f"no register at {offset:#x}")


def _answer(name, a, b, bits):
    """The status and the result that GMP implies."""
    if name == "gcdext_var":
        return Status.OK, tuple(gmpy2.gcdext(a, b))
    if (a | b) >> bits and name != "invert_p25519":
        return Status.BAD_OPERAND, 0
    if name == "gcd":
        return Status.OK, gmpy2.gcd(a, b)
    if b == 0:
        return Status.BAD_OPERAND, 0
    return (Status.OK, gmpy2.invert(a, b)) if gmpy2.gcd(a, b) == 1 else (Status.NO_INVERSE, 0)
