"""All that a peripheral keeps once a flip-flop has flipped."""

from amaranth.hdl import Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...model.registers import GCD_REGISTERS
from ..lib.wipe import SparedByWipe
from .register_file import RegisterFile, is_at
from .voting import flag


class FaultReport(wiring.Component, SparedByWipe):
    """Remembers an alarm until software asks for a wipe, and shows it as a job that has failed.

    A start does not end it, since the wipe may have taken words of that job's operands. Nor does
    the block's own line for a wipe, since that may be the flip-flop that has flipped.

    Ports:
        alarm: A flip-flop has flipped.
        wipe, start, acknowledge: The bus is writing that bit of COMMAND.
        ends_call: It is reading a sealed receipt, which clears the interrupt's mask too.
        sets_mask: It is writing INTERRUPT.ENABLE.
        new_mask: The value that it gives that bit.
        reported: High from the cycle after an alarm until the one after ``wipe``.
        interrupt: Rises with ``reported`` and at each start after it, and falls at an acknowledge.
        irq: That interrupt, if software has enabled it.
    """

    def __init__(self) -> None:
        inputs = ("alarm", "wipe", "start", "acknowledge", "ends_call", "sets_mask", "new_mask")
        outputs = ("reported", "interrupt", "irq")
        super().__init__({name: In(1) for name in inputs} | {name: Out(1) for name in outputs})

    def connect(self, m: Module, registers: RegisterFile) -> None:
        """Gives it the commands, and lets it override what ``m`` has put in STATUS and ERROR."""
        bus, enable = registers.bus, GCD_REGISTERS["interrupt"]["enable"].offset
        for name in ("wipe", "start", "acknowledge"):
            m.d.comb += getattr(self, name).eq(registers.command[name])
        m.d.comb += [
            self.sets_mask.eq(bus.write & is_at(bus.address, "interrupt") & bus.strobes[0]),
            self.new_mask.eq(bus.write_data[enable]),
        ]
        causes = GCD_REGISTERS["error"].word(fault=1, not_converged=1)
        with m.If(self.reported):
            m.d.comb += [
                registers.status.as_value().eq(GCD_REGISTERS["status"].word(done=1)),
                registers.status.interrupt.eq(self.interrupt),
                registers.error.as_value().eq(causes),
            ]

    def elaborate(self, platform: object) -> Module:
        m = Module()
        acknowledged, enabled = Signal(name="acknowledged"), Signal(name="enabled")
        m.d.sync += [
            self.reported.eq(self.alarm | (self.reported & ~self.wipe)),
            acknowledged.eq(self.reported & (acknowledged | self.acknowledge) & ~self.start),
        ]
        # The register's own bit is wiped, and may be the one that has flipped.
        stays = enabled & ~self.wipe & ~self.ends_call
        flag(m, enabled, Mux(self.sets_mask, self.new_mask, stays), votes=True)
        m.d.comb += [
            self.interrupt.eq(self.reported & ~acknowledged),
            self.irq.eq(self.interrupt & enabled),
        ]
        return m
