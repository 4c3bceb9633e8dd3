"""Nothing on the bus but a wipe can disturb a job."""

from amaranth.hdl import Cat, Mux, Value

from ...model import Design
from ...model.registers import REGISTERS, Access
from ...rtl.gcd.engine import GcdEngine
from ..lib.harness import Harness
from ..lib.verilog import declarations
from .device import ENGINE, PeripheralCopy
from .progress import BusJobMonitor, stored_field, stored_words
from .registers import claim_reads, claim_writes


def job(design: Design, *, debug: bool = False) -> Harness:
    """After the first reset, for any engine and any accesses:

    - A start that finds the block idle makes one request, if the core can do what CONFIG asks.
    - That request is what the registers hold. Until the job ends, neither they nor it change.
    - The registers store and read as their map says, and results read 0 until the job is done.
    - ``irq`` is STATUS.INTERRUPT and its enable.

    The bus is Wishbone, with no assumption: its adapter makes every run of accesses that the
    neutral bus allows, and no other.
    """
    device = PeripheralCopy(design, "wishbone", debug=debug, engine=False, reach=10, induction=3)
    progress = BusJobMonitor(device)
    _follows(device, progress)
    _asks(device, progress)
    _undisturbed(device, progress)
    _interrupts(device, progress)
    claim_writes(device, progress)
    claim_reads(device, progress)
    return device.h


def _follows(device: PeripheralCopy, job: BusJobMonitor) -> None:
    """STATUS and the engine's handshakes show where the job is."""
    h = device.h
    with h.m.If(device.reset.seen):
        h.claim("one_request_for_each_start", device["engine.request_valid"] == job.requesting)
        h.claim("result_kept_until_next_start", device["engine.result_ready"] == job.requesting)
        h.claim("busy", device["registers.status_busy"] == job.busy)
        h.claim("done", device["registers.status_done"] == job.answered | job.refused)
        h.claim("unsupported", device["registers.error_unsupported"] == job.refused)
        h.claim("pause_is_within_a_job", job.running | ~job.paused)
        h.lemma("running", device["control.running"] == job.running)
        h.lemma("answered", device["control.answered"] == job.answered)
        h.lemma("one_state", job.requesting + job.running + job.answered + job.refused <= 1)
        if not (device.design.has_bound and device.design.has_montgomery):
            h.cover("refused", job.refused)


def _asks(device: PeripheralCopy, job: BusJobMonitor) -> None:
    """The request is what the registers say, and is in constant time unless CONFIG waives that."""
    h, design = device.h, device.design
    variable_time = stored_field(device, "config", "variable_time")
    with h.m.If(device.reset.seen & job.busy):
        for name, value in _request(device).items():
            h.claim(f"request_{name}", device[f"engine.request_{name}"] == value)
    if not design.has_bound:
        with h.m.If(device.reset.seen & device["engine.request_valid"]):
            h.claim("variable_time_only_if_allowed", variable_time)


def _request(device: PeripheralCopy) -> dict[str, Value]:
    """The fields that the engine should get. Too wide a job has even operands, to be flagged."""
    design, width = device.design, device.design.width
    names = [name for name, _ in GcdEngine.request_layout(design)]
    numbers = {n: Cat(stored_words(device, n)) for n in ("a", "b", "scale") if n in names}
    bits = stored_field(device, "config", "operand_bits")
    fits = (bits <= width) & Cat(number < 1 << width for number in numbers.values()).all()
    fields = {
        **{name: number[:width] for name, number in numbers.items()},
        **{name: Cat(numbers[name][0] & fits, numbers[name][1:width]) for name in "ab"},
        "operand_bits": Mux(bits <= width, bits, 0),
        "constant_time": ~stored_field(device, "config", "variable_time"),
        "montgomery": stored_field(device, "config", "montgomery"),
    }
    if design.with_step_count:
        fields["iterations"] = stored_field(device, "step_count", "iterations")
    return {name: fields[name] for name in names}


def _undisturbed(device: PeripheralCopy, job: BusJobMonitor) -> None:
    """The job's registers hold still, and so does every port that leads into the engine."""
    h, goes_on = device.h, device.reset.seen & ~job.wiped
    locked = [name for name in device.sizes if REGISTERS[name].access is Access.IDLE]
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
