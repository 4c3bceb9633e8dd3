"""Following a peripheral's jobs from the neutral bus and the engine's handshakes."""

from amaranth.hdl import Const, Signal, Value

from ...model.registers import REGISTERS
from .device import PeripheralCopy


class BusJobMonitor:
    """Where the job ought to be, kept apart from the block's own flip-flops.

    Attributes:
        wiped: This cycle ends with a wipe that the bus asked for, or with a reset.
        requesting: A start has been taken, and the engine has not yet taken its request.
        running: The engine has, and has not yet offered the result.
        busy: Either of those.
        answered: It has offered the result, and no start has been taken since.
        refused: The last start asked for what the core lacks.
        paused: The debug mode is holding the engine still. This one is the block's own.
    """

    def __init__(self, device: PeripheralCopy) -> None:
        h, m = device.h, device.h.m
        self.requesting, self.running, self.answered, self.refused = states = [
            Signal(name=name) for name in ("requesting", "running", "answered", "refused")
        ]
        self.busy = self.requesting | self.running
        self.paused = device["registers.status_paused"]
        self.wiped = h.past(device.commands("wipe") & ~device.reset.now) | device.reset.now

        with m.If(self.wiped):
            m.d.sync += [state.eq(0) for state in states]
        with m.Elif(device.commands("start") & ~device.commands("wipe") & ~self.busy):
            can = _is_supported(device)
            m.d.sync += [self.requesting.eq(can), self.refused.eq(~can), self.answered.eq(0)]
        with m.Elif(self.requesting & device["engine.request_ready"]):
            m.d.sync += [self.requesting.eq(0), self.running.eq(1)]
        with m.Elif(self.running & device["engine.result_valid"] & ~self.paused):
            m.d.sync += [self.running.eq(0), self.answered.eq(1)]


def stored_words(device: PeripheralCopy, name: str) -> list[Value]:
    """The flip-flops of a register that the bus can write."""
    return [device[f"registers.{name}_word{place}"] for place in range(device.sizes[name])]


def stored_field(device: PeripheralCopy, register: str, name: str) -> Value:
    """One field of such a register."""
    field = REGISTERS[register][name]
    return stored_words(device, register)[0][field.offset : field.offset + field.width]


def _is_supported(device: PeripheralCopy) -> Value:
    """Whether the core can do what CONFIG asks for."""
    design, supported = device.design, Const(1, 1)
    if not design.has_bound:
        supported &= stored_field(device, "config", "variable_time")
    if not design.has_montgomery:
        supported &= ~stored_field(device, "config", "montgomery")
    return supported
