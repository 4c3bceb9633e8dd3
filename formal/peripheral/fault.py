"""An alarm of the self-check wipes the block, and is reported until software asks for a wipe."""

from amaranth.hdl import Cat, Signal

from ...model import Design
from ...model.registers import GCD_REGISTERS
from ..lib.harness import Harness
from .device import BLOCK, PeripheralCopy, none_of

# The flip-flops that hold the report or give it to the bus, and the parity bits over them.
_SPARED = ("fault.", "wiping", "parity", "registers.bus_", "registers.parity")


def fault(design: Design, bus: str) -> Harness:
    """From any state, with any inputs, and whenever a guard or the engine raises an alarm:

    - From the next cycle until a reset or a later COMMAND.WIPE, a read of STATUS shows DONE and
      not BUSY, one of ERROR gives FAULT and NOT_CONVERGED alone, and one of CONFIG or RECEIPT
      gives 0.
    - From the cycle after that, every flip-flop of the block and the engine has its initial value,
      but for those that hold the report or answer the bus.
    """
    device = PeripheralCopy(
        design, bus, debug=False, engine=True, reach=4, induction=2, upsets=True
    )
    h, reset = device.h, device.reset.now
    guards = ("parity.block_alarm", "engine.parity.alarm", "outer_alarm")
    alarm = Cat(device[name] for name in guards).any()
    due = Signal(name="report_is_due")
    h.m.d.sync += due.eq(~reset & (alarm | (due & ~device.commands("wipe"))))
    h.lemma("it_is_remembered", ~due | device["fault.reported"])

    status, causes = GCD_REGISTERS["status"], GCD_REGISTERS["error"].word(fault=1, not_converged=1)
    # A read that meets the line of a wipe gives 0.
    asks = due & ~reset & ~device["wiping"] & device.read
    for name, is_right in {
        "status": device.read_data & status.word(busy=1, done=1) == status.word(done=1),
        "error": device.read_data == causes,
        "config": device.read_data == 0,
        "receipt": device.read_data == 0,
    }.items():
        h.claim(f"{name}_shows_the_fault", ~h.past(asks & device.at(name)) | is_right)

    spared = tuple(f"{BLOCK}.{start}" for start in _SPARED)
    block = {p: c for p, c in device.changed(in_block=True).items() if not p.startswith(spared)}
    h.claim("fault_clears_the_block", ~h.past(due) | none_of(block))
    h.cover("fault_during_a_job", h.past(due & device["control.busy"] & ~none_of(block)))
    h.cover("fault_is_read", h.past(asks & device.at("error")))
    return h
