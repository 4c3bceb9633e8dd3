"""Following a peripheral's jobs from the neutral bus and the engine's handshakes."""

from collections.abc import Callable

from amaranth.hdl import Const, Signal, Value

from .call_monitor import CallMonitor
from .device import PeripheralCopy, field_of


class BusJobMonitor:
    """Where the job ought to be, kept apart from the block's own flip-flops.

    Attributes:
        call: Follows the calls, which start jobs and wipe them too.
        wiped: This cycle ends with a wipe that the bus asked for, whole or not, or with a reset.
        requesting: A start has been taken, and the engine has not yet taken its request.
        running: The engine has, and has not yet offered the result.
        busy: Either of those.
        answered: It has offered the result, and no start has been taken since.
        refused: The last start asked for what the core lacks.
        paused: The debug mode is holding the engine still. This one is the block's own.
    """

    def __init__(self, device: PeripheralCopy) -> None:
        self._device, m = device, device.h.m
        self.requesting, self.running, self.answered, self.refused = states = [
            Signal(name=name) for name in ("requesting", "running", "answered", "refused")
        ]
        self.busy = self.requesting | self.running
        self.paused = device["registers.status_paused"]
        self.call = CallMonitor(device, self.answered)
        self.wiped = self.call.wiped | self.call.forgotten
        starts = (device.commands("start") & ~device.commands("wipe")) | self.call.starts

        with m.If(self.wiped):
            m.d.sync += [state.eq(0) for state in states]
        with m.Elif(starts & ~self.busy):
            can = _is_supported(device)
            m.d.sync += [self.requesting.eq(can), self.refused.eq(~can), self.answered.eq(0)]
        with m.Elif(self.requesting & device["engine.request_ready"]):
            m.d.sync += [self.requesting.eq(0), self.running.eq(1)]
        with m.Elif(self.running & device["engine.result_valid"] & ~self.paused):
            m.d.sync += [self.running.eq(0), self.answered.eq(1)]

    def state_followed(self, state: Callable[[str, Value], None]) -> None:
        """STATUS and the handshakes show where the job is. ``state`` makes claims or lemmas."""
        device, h, call = self._device, self._device.h, self.call
        with h.m.If(device.reset.seen):
            state("one_request_for_each_start", device["engine.request_valid"] == self.requesting)
            state("result_kept_until_next_start", device["engine.result_ready"] == self.requesting)
            state("busy", device["registers.status_busy"] == self.busy)
            state("done", device["registers.status_done"] == self.answered | self.refused)
            state("unsupported", device["registers.error_unsupported"] == self.refused)
            state("pause_is_within_a_job", self.running | ~self.paused)
            h.lemma("running", device["control.running"] == self.running)
            h.lemma("answered", device["control.answered"] == self.answered)
            h.lemma("one_state", self.requesting + self.running + self.answered + self.refused <= 1)
            if not (device.design.has_bound and device.design.has_montgomery):
                h.cover("refused", self.refused)

        call.state_lemmas()
        has_started = call.is_open & call.has_all["a"] & ~call.starts
        with h.m.If(device.reset.seen & ~self.wiped & (call.is_fresh | call.is_open)):
            h.lemma("call_has_a_job", has_started == self.busy | self.answered | self.refused)
            h.lemma("result_follows_the_job", self.answered | ~call.has_result_word)


def stored_words(device: PeripheralCopy, name: str) -> list[Value]:
    """The flip-flops of a register that the bus can write, or the harness's stand-ins."""
    if name in device.stand_ins:
        return list(device.stand_ins[name])
    return [device[f"registers.{name}_word{place}"] for place in range(device.sizes[name])]


def stored_field(device: PeripheralCopy, register: str, name: str) -> Value:
    """One field of such a register."""
    return field_of(stored_words(device, register)[0], register, name)


def _is_supported(device: PeripheralCopy) -> Value:
    """Whether the core can do what CONFIG asks for."""
    design, supported = device.design, Const(1, 1)
    if not design.has_bound:
        supported &= stored_field(device, "config", "variable_time")
    if not design.has_montgomery:
        supported &= ~stored_field(device, "config", "montgomery")
    return supported
