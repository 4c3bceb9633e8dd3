"""Working a polynomial inverter's peripheral from a cocotb test, as firmware would."""

from collections.abc import Mapping, Sequence
from enum import IntFlag
from typing import Any, ClassVar

from ...model import Design, Status
from ...model.poly import Ring, schedule
from ...model.stimulus.polynomials import any_residues
from ..lib.verilog import Location
from ..poly.jobs import expected
from .datasheet import Command, StatusBits, verdict
from .device import BusDevice
from .masters import Transfer

#: The flags of RESULT, above its coefficient.
VALID, LAST = 1 << 31, 1 << 30
# Enough for the longest clearing, or gap between coefficients, in a bench's small ring.
_POLLS = 40


class PolyStatusBits(IntFlag):
    """The bits of STATUS that only this map has."""

    READY = 16


class PolyDevice(BusDevice[Sequence[int], Status]):
    """A polynomial inverter. Its map is written out here so that the generator cannot move it.

    Polynomials have the constant term first.

    Attributes:
        ring: The design's.
        cycles: What every job takes.
    """

    OFFSETS: ClassVar[Mapping[str, int]] = {
        "id": 0x00, "version": 0x04, "capabilities": 0x08, "max_cycles": 0x0C,
        "command": 0x14, "status": 0x18, "error": 0x1C, "cycles": 0x20, "interrupt": 0x28,
        "ring": 0x40, "modulus": 0x44, "operand": 0x48, "result": 0x4C,
    }  # fmt: skip

    def __init__(self, dut: Any) -> None:
        super().__init__(dut)
        self.ring, self.cycles = Ring.parse(self.design.ring), schedule.cycles(self.design)
        self.sizes = dict.fromkeys(self.OFFSETS, 1)

    def unit(self) -> list[int]:
        """A random polynomial that has an inverse."""
        while True:
            operand = any_residues(self.ring, self.random)
            if expected(self.ring, operand)[0] == Status.OK:
                return operand

    def pushes(self, operand: Sequence[int]) -> list[Transfer]:
        """The writes that give the core these coefficients."""
        return [Transfer(self.OFFSETS["operand"], word) for word in reversed(operand)]

    async def cleared(self) -> int:
        """Polls until the core has cleared its rows, and returns STATUS."""
        for _ in range(_POLLS):
            if not (status := await self.read("status")) & StatusBits.CLEARING:
                return status
            assert not status & PolyStatusBits.READY
        raise AssertionError("the clearing does not end")

    async def begin(self) -> None:
        """Starts a job, and waits until it takes coefficients."""
        await self.write(command=Command.START)
        assert await self.cleared() == StatusBits.BUSY | PolyStatusBits.READY

    async def submit(self, operand: Sequence[int]) -> None:
        """Starts a job on ``operand``."""
        await self.begin()
        await self.transfer(self.pushes(operand))

    async def wait(self) -> None:
        """Polls until the job has ended."""
        for _ in range(10):
            if (status := await self.read("status")) != StatusBits.BUSY:
                assert status & ~int(StatusBits.INTERRUPT) == StatusBits.DONE
                return
            await self.idle(1 + self.cycles // 8)
        raise AssertionError("the job does not end")

    async def take(self, count: int) -> list[int]:
        """The next ``count`` valid words of RESULT. The reads overlap, on a bus that lets them."""
        words: list[int] = []
        for _ in range(_POLLS):
            if len(words) == count:
                return words
            batch = await self.transfer([Transfer(self.OFFSETS["result"])] * (count - len(words)))
            assert all(word & VALID or not word for word in batch)
            assert all(batch) or self.design.lanes < 7, "a word is late"
            words += filter(None, batch)
        raise AssertionError("the result does not come")

    async def outcome(self, besides: int = 0) -> tuple[Status, list[int]]:
        """Waits for the job, and reads its result. ERROR must have the causes ``besides`` too."""
        await self.wait()
        before = await self.read_many(["status", "error", "cycles"])
        words = await self.take(self.ring.degree)
        assert [word & LAST for word in words] == [0] * (self.ring.degree - 1) + [LAST]
        assert await self.read_many(["result", *before]) == {"result": 0, **before}
        assert before["cycles"] == self.cycles
        status = verdict(before["error"], besides)
        return status, [word & ~(VALID | LAST) for word in reversed(words)]

    async def finish(self, operand: Sequence[int], besides: int = 0) -> Status:
        """The status of the running job, whose :meth:`outcome` must be FLINT's for ``operand``."""
        found, wanted = await self.outcome(besides), expected(self.ring, operand)
        assert found == wanted, f"{operand} gave {found}, and FLINT {wanted}"
        return found[0]


def rams(design: Design) -> list[Location]:
    """Those that a small ``design`` must have, and that its simulator must show."""
    rows = ("bus", "peripheral", "engine", "rows")
    return (
        [Location((*rows, name), "words") for name in ("upper", "lower")] if design.has_ram else []
    )
