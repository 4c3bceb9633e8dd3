"""Reaching any peripheral's registers from a cocotb test."""

from collections.abc import Iterable, Mapping
from random import Random
from typing import Any, ClassVar, Self

from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, FallingEdge, with_timeout

from ...rtl import make_engine
from ..lib.settings import BenchSettings
from .datasheet import ALL_ONES
from .flip_flops import FlipFlops
from .masters import MASTERS, Transfer

_PERIOD_NS = 10
# No transfer of a working peripheral waits this many cycles, however the master stalls.
_PATIENCE = 200


class Connection:
    """A peripheral, with its clock running and a master on its bus.

    Attributes:
        design: The engine's design.
        debug: Whether it has the debug mode.
        debug_bits: The width of the widest number that that mode shows, or 0.
        jobs: How hard to test it.
        random: The source of all choices, seeded by the design and the bus.
        sizes: The words in each register that must be mapped. A subclass knows them.
    """

    OFFSETS: ClassVar[Mapping[str, int]]
    sizes: dict[str, int]

    def __init__(self, dut: Any) -> None:
        settings = BenchSettings.from_environment()
        self.dut = dut
        self.design, self.debug, self.jobs = settings.design, settings.debug, settings.jobs
        self.random = Random(f"{self.design} on {settings.bus}")
        self.master = MASTERS[settings.bus](dut, self.random)
        self.clock = self.master.clock
        self.flip_flops = FlipFlops(dut, settings.registers)
        numbers = make_engine(self.design).state.values() if self.debug else ()
        self.debug_bits = max((len(number.sum) for number in numbers), default=0)

    @classmethod
    async def start(cls, dut: Any) -> Self:
        """A device that has just powered up."""
        device = cls(dut)
        Clock(device.clock, _PERIOD_NS, "ns", impl="gpi").start()
        await device.reset(scramble=True)
        return device

    async def reset(self, *, scramble: bool = False) -> None:
        """Resets for one cycle, after filling the flip-flops with noise if asked."""
        await FallingEdge(self.clock)
        if scramble:
            self.flip_flops.scramble(self.random, self.flip_flops.handles)
        await self.master.reset()

    async def idle(self, cycles: int) -> None:
        """Leaves the bus alone."""
        await ClockCycles(self.clock, cycles)

    async def transfer(self, transfers: Iterable[Transfer]) -> list[int]:
        """Makes the transfers, and returns the data of the reads."""
        batch = list(transfers)
        cycles = sum(_PATIENCE + transfer.idle for transfer in batch)
        return await with_timeout(self.master.run(batch), cycles * _PERIOD_NS, "ns")

    def addresses(self, name: str) -> range:
        """Where the words of a register lie."""
        return range(self.OFFSETS[name], self.OFFSETS[name] + 4 * self.sizes[name], 4)

    async def read_many(self, names: Iterable[str]) -> dict[str, int]:
        """Each of these registers that is mapped, as one unsigned number."""
        places = {name: self.addresses(name) for name in names if name in self.sizes}
        words = iter(await self.transfer(Transfer(at) for span in places.values() for at in span))
        return {
            name: sum(next(words) << 32 * index for index in range(len(span)))
            for name, span in places.items()
        }

    async def read(self, name: str) -> int:
        """One register, as an unsigned number."""
        return (await self.read_many([name]))[name]

    async def dump(self) -> dict[str, int]:
        """All that the bus can see."""
        return await self.read_many(self.sizes)

    def writes(self, values: Mapping[str, int]) -> list[Transfer]:
        """The transfers that put these numbers into whole registers."""
        return [
            Transfer(address, value >> 32 * index & ALL_ONES)
            for name, value in values.items()
            for index, address in enumerate(self.addresses(name))
        ]

    async def write(self, **values: int) -> None:
        """Writes whole registers, in the order given."""
        await self.transfer(self.writes(values))
