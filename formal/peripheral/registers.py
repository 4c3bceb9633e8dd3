"""What a write stores, and what a read gives."""

from collections.abc import Iterator

from amaranth.hdl import Cat, Const, Mux, Shape, Value

from ...model.registers import GCD_REGISTERS, WORD_BITS, Access
from ...rtl.gcd.engine import GcdEngine
from .call_monitor import KEPT
from .device import PeripheralCopy
from .progress import BusJobMonitor, stored_words

_STORED = (Access.ALWAYS, Access.IDLE, Access.STOPPED)


def next_words(device: PeripheralCopy, job: BusJobMonitor, name: str) -> Value:
    """A stored word changes only by a wipe, or in the strobed bytes of a write that is allowed.

    An access of a call, in its turn, stands for such a write.
    """
    register, idle, due = GCD_REGISTERS[name], ~job.busy, []
    allowed = {Access.ALWAYS: Const(1), Access.IDLE: idle, Access.STOPPED: idle | job.paused}
    lanes = Cat(strobe.replicate(8) for strobe in device.strobes)
    used = sum(field.mask for field in register.fields) or (1 << WORD_BITS) - 1
    for place, word in enumerate(stored_words(device, name)):
        written = device.write & device.at(name, place) & allowed[register.access]
        merged = (word & ~lanes) | (device.write_data & lanes & used)
        is_sent, sent = job.call.stores(name, place)
        due.append(Mux(is_sent, sent & used, Mux(written, merged, word))[:WORD_BITS])
    return Mux(job.call.wiped if name in KEPT else job.wiped, register.init, Cat(due))


def claim_writes(device: PeripheralCopy, job: BusJobMonitor) -> None:
    """Each register that stores takes its :func:`next_words`."""
    h = device.h
    for name in _stored(device):
        expected = h.past(next_words(device, job, name))
        with h.m.If(device.reset.seen):
            h.claim(f"{name}_stores", Cat(stored_words(device, name)) == expected)


def claim_reads(device: PeripheralCopy, job: BusJobMonitor) -> None:
    """A read gives what is stored, the job's status, or a result. That is 0 until it is one."""
    h = device.h
    for name, value in _contents(device, job):
        # A signed value is extended to fill its last word.
        words = Cat(value | Const(0, WORD_BITS * device.sizes[name]))
        chosen = Const(0, WORD_BITS)
        for place in range(device.sizes[name]):
            chosen = Mux(device.at(name, place), words.word_select(place, WORD_BITS), chosen)
        was_read = h.past(device.reset.over & device.read & device.at(name))
        h.claim(f"{name}_reads", ~was_read | (device.read_data == h.past(chosen)))

    asks = device.reset.over & device.read & device.at("x")
    h.cover("x_hidden", asks & job.running & device["engine.result_x"].any())
    h.cover("x_shown", h.past(asks) & device.read_data.any())
    if device.debug:
        windows = Cat(device.at(f"debug_{name}") for name in ("sum", "carry", "format")).any()
        asks = device.reset.over & device.read & windows
        h.claim("state_only_in_a_pause", ~h.past(asks & ~job.paused) | (device.read_data == 0))
        h.cover("state_shown", h.past(asks) & device.read_data.any())


def _stored(device: PeripheralCopy) -> list[str]:
    names = (name for name in device.sizes if name not in device.stand_ins)
    return [name for name in names if GCD_REGISTERS[name].access in _STORED]


def _contents(device: PeripheralCopy, job: BusJobMonitor) -> Iterator[tuple[str, Value]]:
    """What each of the registers that a job touches should read as."""
    for name in _stored(device):
        yield name, Cat(stored_words(device, name))
    if modulus := device.design.built_in_modulus:
        yield "b", Const(modulus)
    flags = (field for field in GCD_REGISTERS["status"].fields if not field.needs)
    yield "status", Cat(device[f"registers.status_{flag.name}"] for flag in flags)
    for name, field in GcdEngine.result_layout(device.design):
        if name != "status":
            value = device.result(name)
            signed = Shape.cast(field.shape).signed
            yield name, Mux(job.answered, value.as_signed() if signed else value, 0)
