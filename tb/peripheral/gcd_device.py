"""Working a GCD peripheral from a cocotb test, as firmware would."""

from dataclasses import replace
from typing import Any

from cocotb.triggers import FallingEdge

from ...host.sim.session import TimedResult
from ...model import Request, Result
from ...model.signed import to_signed
from ...model.stimulus.requests import Requests
from ..lib.oracle import Oracle
from . import datasheet
from .datasheet import RESULTS, SIGNED, StatusBits, verdict
from .device import WindowDevice
from .flip_flops import CLEARING, Snapshot


class GcdDevice(WindowDevice[Request, TimedResult[Result]]):
    """A peripheral around one of the integer engines.

    Attributes:
        requests: Makes requests for this engine.
        has_calls: Whether it must take calls.
        first_b: What B reads after a wipe: any built-in modulus, or else 0.
        moving: The most cycles that a job takes beyond CYCLES, to move numbers that lie in RAM.
        margin: What MAX_CYCLES allows for that, and for any clearing and any reads that delay it.
    """

    OFFSETS = datasheet.OFFSETS
    POLLS = 20

    def __init__(self, dut: Any) -> None:
        super().__init__(dut)
        self.requests = Requests(self.design, self.random, self.jobs)
        self.first_b = self.design.built_in_modulus or 0
        self.oracle = Oracle(self.design)
        self.rest = 1 + self.oracle.max_cycles // 16
        self.has_calls = self.master.CALLS
        self.sizes = datasheet.sizes(self.design, self.debug_bits, calls=self.has_calls)
        self.moving = (6 * self.sizes["a"] + 3) * self.design.has_ram
        self.margin = (14 * self.sizes["a"] + 8) * self.design.has_ram
        self.rest += self.moving // 16
        self.wipe_cycles += self.master.waits

    def longest_wait(self) -> int:
        return datasheet.longest_wait(self.design)

    async def until_clear(self) -> None:
        """Waits until a core that has RAM has overwritten it."""
        if self.design.has_ram:
            await self.idle(self.master.waits)
            await FallingEdge(self.clock)

    async def reset(self, *, scramble: bool = False) -> None:
        if scramble:
            self.scramble_ram()
        await super().reset(scramble=scramble)
        await self.until_clear()

    def scramble(self) -> None:
        """The noise reaches every word of a RAM, and so the RAM's extent says that it does."""
        super().scramble()
        for at in filter(lambda at: at.path[-1] == "extent", self.flip_flops.handles):
            rams = [word for word in self.ram if word.path[:-1] == at.path[:-2]]
            self.flip_flops.handles[at].value = len(rams) // len({each.path for each in rams}) - 1

    async def left_by_wipe(self) -> Snapshot:
        """All the storage, in the first cycle in which STATUS.CLEARING is 0."""
        await FallingEdge(self.clock)
        while self.design.has_ram and self.flip_flops.handles[CLEARING].value:
            await FallingEdge(self.clock)
        return self.storage()

    def inputs(self, request: Request) -> dict[str, int]:
        may_stop = not request.constant_time and not self.design.constant_time
        config = request.operand_bits | datasheet.VARIABLE_TIME * may_stop
        config |= datasheet.MONTGOMERY * request.montgomery
        values = {"config": config, "a": request.a, "b": request.b}
        values |= {"scale": request.scale, "step_count": request.iterations}
        return {name: value for name, value in values.items() if name in self.sizes}

    async def outcome(self, besides: int = 0) -> TimedResult[Result]:
        """Waits for the job, and reads its result. ERROR must have the causes ``besides`` too."""
        assert await self.wait() & ~StatusBits.INTERRUPT == StatusBits.DONE
        fields = await self.read_many(["error", "cycles", *RESULTS])
        for name in fields.keys() & SIGNED:
            fields[name] = to_signed(fields[name], 32 * self.sizes[name])
        status, cycles = verdict(fields.pop("error"), besides), fields.pop("cycles")
        return TimedResult(Result.from_ports(fields | {"status": status}), cycles)

    async def finish(self, request: Request, besides: int = 0) -> TimedResult[Result]:
        """The :meth:`outcome` of the running job, which must be the right one for ``request``."""
        run = await self.outcome(besides)
        if request.operand_bits > self.design.width and not self.design.modulus:
            # The engine is given two even operands instead, which shows in an early stop.
            request = replace(request, a=request.a & ~1, b=request.b & ~1, operand_bits=0)
        self.oracle.check(request, run.result, run.cycles)
        return run
