"""An integer job through a peripheral's registers."""

from typing import Generic

from ...host.errors import ToolError
from ...host.sim.session import TimedResult
from ...model import Design
from ...model.jobs.kind import STATUS_OF_ERROR, JobKind, RequestT, ResultT
from ...model.registers import WORD_BITS, WORD_BYTES, join_words, split_words
from ...model.signed import to_signed
from ...rtl import make_engine
from .buses import PinMaster

# The bits that each has beyond the core's width.
_RAW_STATE = {"raw_f": 1, "raw_g": 1, "raw_d": 2, "raw_e": 2}


class GateRegisters(Generic[RequestT, ResultT]):
    """It counts activity from a job's start to its interrupt, and the bus rests meanwhile."""

    def __init__(self, master: PinMaster, job: JobKind[RequestT, ResultT], design: Design) -> None:
        self._master, self._job, self._design = master, job, design
        self._registers = job.registers.registers
        # Moving the numbers in and out, and erasing a RAM, each take less than the engine's bound.
        self._patience = 4 * make_engine(design).max_cycles

    def run(self, request: RequestT) -> TimedResult[ResultT]:
        """Raises ``ToolError`` if the peripheral does not answer as one should."""
        master, job, design = self._master, self._job, self._design
        self._set("command", wipe=1)
        for name, (value, bits) in job.to_registers(design, request).items():
            self._write(name, value, bits)
        if design.with_step_count:  # The boards leave out this register and the raw state.
            self._set("step_count", iterations=vars(request)["iterations"])
        self._set("interrupt", enable=1)
        self._set("command", start=1)
        master.gates.wait_for(master.irq, self._patience, counted=True)

        if (error := self._read("error")) not in STATUS_OF_ERROR:
            raise ToolError(f"the peripheral reported ERROR {error:#x}")
        wanted = job.result_registers(design, request)
        values = {name: self._read(name, bits) for name, bits in wanted.items()}
        if design.with_raw_state:
            widths = {name: design.width + more for name, more in _RAW_STATE.items()}
            values |= {name: to_signed(self._read(name, n), n) for name, n in widths.items()}
        result = job.from_registers(design, STATUS_OF_ERROR[error], values)
        cycles = self._read("cycles")
        if design.self_check and (last := self._read("error")) != error:
            raise ToolError(f"the peripheral reported ERROR {last:#x} after its results")
        return TimedResult(result, cycles)

    def _set(self, name: str, **fields: int) -> None:
        self._write(name, self._registers[name].word(**fields), WORD_BITS)

    def _write(self, name: str, value: int, bits: int) -> None:
        addresses = self._addresses(name, bits)
        for address, word in zip(addresses, split_words(value, len(addresses)), strict=True):
            self._master.access(address, word)

    def _read(self, name: str, bits: int = WORD_BITS) -> int:
        return join_words([self._master.access(each) for each in self._addresses(name, bits)])

    def _addresses(self, name: str, bits: int) -> list[int]:
        start = self._registers[name].offset
        return [start + WORD_BYTES * at for at in range(-(-bits // WORD_BITS))]
