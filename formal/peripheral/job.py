"""Nothing on the bus but a wipe can disturb a job."""

from amaranth.hdl import Cat, Const

from ...model import Design
from ...model.registers import GCD_REGISTERS, Access
from ..lib.harness import Harness
from ..lib.verilog import declarations
from .built_in import follow_built_in
from .device import ENGINE, PeripheralCopy
from .progress import BusJobMonitor, stored_field, stored_words
from .registers import claim_reads, claim_writes
from .request import expected_request


def job(design: Design, *, debug: bool = False) -> Harness:
    """After the first reset, for any engine and any accesses:

    - A start that finds the block idle makes one request, if the core can do what CONFIG asks.
      The last word of a call is a start too, a cycle later, and its receipt is a wipe.
    - That request is what the registers hold. Until the job ends, neither they nor it change.
    - The registers store and read as their map says, and results read 0 until the job is done.
    - ``irq`` is STATUS.INTERRUPT and its enable.
    - B reads as any built-in modulus. A job for another modulus or width, or on a number that is
      too wide, then shows BAD_OPERANDS and zeros. Every other job shows the engine's result.

    The bus is Wishbone, with no assumption: its adapter makes every run of accesses that the
    neutral bus allows, and no other.
    """
    device = PeripheralCopy(design, "wishbone", debug=debug, engine=False, reach=11, induction=3)
    progress = BusJobMonitor(device)
    progress.state_followed(device.h.claim)
    follow_built_in(device, progress)
    _asks(device, progress)
    _undisturbed(device, progress)
    _interrupts(device, progress)
    claim_writes(device, progress)
    claim_reads(device, progress)
    return device.h


def _asks(device: PeripheralCopy, job: BusJobMonitor) -> None:
    """The request is what the registers say, and is in constant time unless CONFIG waives that."""
    h, design = device.h, device.design
    variable_time = stored_field(device, "config", "variable_time")
    numbers = {name: Cat(stored_words(device, name)) for name in job.call.sent}
    count = stored_field(device, "step_count", "iterations") if design.with_step_count else Const(0)
    request = expected_request(design, numbers, stored_words(device, "config")[0], count)
    with h.m.If(device.reset.seen & job.busy):
        for name, value in request.items():
            h.claim(f"request_{name}", device[f"engine.request_{name}"] == value)
    if not design.has_bound:
        with h.m.If(device.reset.seen & device["engine.request_valid"]):
            h.claim("variable_time_only_if_allowed", variable_time)


def _undisturbed(device: PeripheralCopy, job: BusJobMonitor) -> None:
    """The job's registers hold still, and so does every port that leads into the engine."""
    h, goes_on = device.h, device.reset.seen & ~job.wiped
    locked = [name for name in device.sizes if GCD_REGISTERS[name].access is Access.IDLE]
    stored = Cat(word for name in locked for word in stored_words(device, name))
    ports = set(declarations(h.verilog).inputs[ENGINE]) - {
        f"{ENGINE}.clk",
        f"{ENGINE}.control_paused",
    }
    inputs = Cat(device.core[port] for port in sorted(ports))
    was_busy, was_running = h.past(goes_on & job.busy), h.past(goes_on & job.running)
    h.claim("registers_hold_still", ~was_busy | (stored == h.past(stored)))
    h.claim("engine_inputs_hold_still", ~(was_running & goes_on) | (inputs == h.past(inputs)))

    asked = stored_words(device, "debug_stop")[0].any() if device.debug else 0
    may_pause = h.past(job.paused | asked)
    with h.m.If(device.reset.seen):
        h.claim("pause_only_if_asked", may_pause | ~job.paused)
    with h.m.If(goes_on & job.running):
        h.cover("write_while_running", device.write & device.at("a") & device.strobes.any())
        h.cover("start_while_running", device.commands("start"))
        h.cover("operand_while_running", device.write & device.at("operand") & job.call.is_open)


def _interrupts(device: PeripheralCopy, job: BusJobMonitor) -> None:
    h, pending = device.h, device["registers.status_interrupt"]
    enabled = stored_field(device, "interrupt", "enable")
    just_ended = h.past(device.reset.seen & job.running) & job.answered
    with h.m.If(device.reset.seen):
        h.claim("irq", device.core["irq"] == pending & enabled)
        h.claim("end_interrupts", pending | ~just_ended)
        h.claim("interrupt_has_a_cause", ~pending | job.answered | job.refused | job.paused)
        h.cover("irq", device.core["irq"])
        h.cover("masked", pending & ~enabled)
