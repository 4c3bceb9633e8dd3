"""The real library on a Verilated peripheral, with the checks that every call must pass."""

from ctypes import byref
from functools import partial
from typing import NamedTuple

import gmpy2
from device_library import (
    OBJECT_BYTES,
    READ,
    WAIT,
    WRITE,
    Device,
    MappedDevice,
    Path,
    Port,
    Status,
)
from rv32 import PERIPHERAL, number

from xgcd.model.registers import GCD_MAP, GCD_REGISTERS, WINDOW_BYTES, WORD_BYTES

START, WIPE = (GCD_REGISTERS["command"][name].mask for name in ("start", "wipe"))
BUSY, DONE = (GCD_REGISTERS["status"][name].mask for name in ("busy", "done"))
ONES = 0xFFFFFFFF
CALL_FLAGS = GCD_REGISTERS["capabilities"].word(calls=1, keeping=1)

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

    def __init__(self, master, registers=GCD_REGISTERS):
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

    Without ``calls``, the core hides them, and so stands for one of map 1.0.

    Attributes:
        moduli: Room for prepared moduli, at fixed addresses.
        direct: A bus that stays sound, for the test's own transfers.
        log: The driver's transfers in the last call.
    """

    MAP, PROBE = GCD_MAP, "xgcd_probe"
    #: Whether each call is made in software too.
    COMPARES = True

    def __init__(self, library, cores, name, *, interrupt=False, max_polls=0, calls=True):
        self.library, self.design = library, cores.designs[name]
        self.master = cores.choose(name)
        self.bus = self.direct = Bus(self.master, self.MAP.registers)
        self.log, self._hidden = [], 0 if calls else CALL_FLAGS
        self.moduli = [bytearray(OBJECT_BYTES) for _ in range(2)]
        self._make_port(interrupt, max_polls)
        self._pristine = self._registers()
        assert self.probe() is Status.OK

    def _make_port(self, interrupt, max_polls):
        self.device = Device()
        self.port = Port(context=_CONTEXT, max_polls=max_polls)
        self.port.read = READ(self._callback(self._read))
        self.port.write = WRITE(self._callback(self._write))
        if interrupt:
            self.port.wait = WAIT(self._callback(lambda: self.bus.wait(self)))

    def invoke(self, name, *arguments):
        return self.enter(self.library.invoke, name, *arguments)

    def probe(self, name=None):
        return self.invoke((name or self.PROBE).removeprefix("xgcd_"), self.device, self.port)

    def wipe(self):
        return self.invoke("wipe", self.device)

    def call(self, name, a, b, bits=None, *, wiped=True, dividend=None, **options):
        """Calls ``xgcd_<name>``, and checks its answer, its report and that the core is wiped."""
        bits = bits or self.design.width
        call = partial(self.library.call, dividend=dividend, **options)
        outcome = self.enter(call, name, self.device, a, b, bits)
        job = f"{name}({a:#x}, {b:#x}, {dividend}) at {bits} bits"
        self.check_outcome(outcome, answer(name, a, b, bits, dividend), job)
        if self.COMPARES:
            assert outcome[:2] == call(name, None, a, b, bits)[:2], job
        assert self.is_wiped() == wiped, job
        return outcome

    def prepare(self, m, bits=None, r_bits=0, *, slot=0):
        """Prepares ``m`` in one of ``moduli``, and returns the status and what inverts by it."""
        bits = bits or self.design.width
        name, more = ("prepare_montgomery", [r_bits]) if r_bits else ("prepare", [])
        status = self.invoke(name, self.device, self.moduli[slot], number(m, bits), bits, *more)
        scale = pow(4, r_bits, m) if r_bits and m else None

        def invert(x, slot=slot, **options):
            call = partial(self.library.call, **options)
            outcome = self.enter(call, "invert_prepared", self.moduli[slot], x, 0, bits)
            self.check_outcome(outcome, answer("invert", x, m, bits, scale), f"1/{x:#x} mod {m:#x}")
            assert self.is_wiped(besides=("b", "scale", "config", "owner"))
            return outcome

        return status, invert

    def check_outcome(self, outcome, expected, job):
        """The outcome of the last call is the ``expected`` status and result, and is reported."""
        assert outcome[:2] == expected, job
        if outcome.reason is Status.OK:
            receipts = [GCD_REGISTERS["receipt"].split(word) for word in self.values("receipt")]
            if self.design.self_check and receipts:  # There the driver believes only the seal.
                receipts[-1] |= GCD_REGISTERS["summary"].split(self.values("summary")[0])
            # A quick call that is narrower than a built-in modulus's core fails, and a job follows.
            receipts = [each for each in receipts if each["seal"] or not self.design.modulus]
            assert outcome.path is Path.HARDWARE, job
            assert [outcome.cycles] == self.values("cycles") + [r["cycles"] for r in receipts], job
        else:
            assert (outcome.path, outcome.cycles) == (Path.SOFTWARE, 0), job

    def is_wiped(self, besides=()):
        """Whether the interrupt and every register look as they do after a reset."""
        now = self._registers()
        if besides:
            now |= {place: word for place, word in self._pristine.items() if place[0] in besides}
        return now == self._pristine and not self.master.irq()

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
        singles += ["write_sum", "summary"] * design.self_check
        places = [(name, word) for name in windows for word in range(words)]
        keeps = self.direct.read("capabilities") & GCD_REGISTERS["capabilities"]["keeping"].mask
        places += [(name, 0) for name in singles + ["owner"] * bool(keeps)]
        return {place: self.direct.read(*place) for place in places}

    def enter(self, function, *arguments):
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
        if offset == GCD_REGISTERS["capabilities"].offset:
            value &= ~self._hidden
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
                assert not (self._hidden and register.needs in ("calls", "keeping")), name
                return name, word
        raise AssertionError(f"no register at {offset:#x}")


class MappedBench(Bench):
    """The same for an ``Interpreted`` library, whose port is mapped. It never sleeps.

    Attributes:
        pace: The cycles that pass before each transfer.
    """

    COMPARES = False
    pace = 0

    def _make_port(self, interrupt, max_polls):
        assert not interrupt
        self.device = MappedDevice()
        self.port = number(PERIPHERAL | max_polls << 160, 192)

    def enter(self, function, *arguments):
        self.library.machine.peripheral = self
        self.library.machine.pin(self.device, *self.moduli)
        return super().enter(function, *arguments)

    def read(self, offset):
        self.master.idle(self.pace)
        return self._read(offset)

    def write(self, offset, value):
        self.master.idle(self.pace)
        self._write(offset, value)


def answer(name, a, b, bits, dividend=None):
    """The status and the result that GMP implies."""
    if name == "gcdext_var":
        return Status.OK, tuple(gmpy2.gcdext(a, b))
    if (a | b) >> bits and name != "invert_p25519":
        return Status.BAD_OPERAND, 0
    if name == "gcd":
        return Status.OK, gmpy2.gcd(a, b)
    if b == 0 or (dividend or 0) > b:
        return Status.BAD_OPERAND, 0
    if gmpy2.gcd(a, b) != 1:
        return Status.NO_INVERSE, 0
    return Status.OK, gmpy2.invert(a, b) * (1 if dividend is None else dividend) % b
