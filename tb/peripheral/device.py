"""Working any peripheral from a cocotb test, as firmware would."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from random import Random
from typing import Any, ClassVar, Generic, Self, TypeVar

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, FallingEdge, RisingEdge, with_timeout

from ...model.signed import to_signed
from ...rtl import make_engine
from ..lib.facts import facts_of
from ..lib.settings import BenchSettings
from .datasheet import ALL_ONES, OFFSETS, SHOWN, Command, StatusBits
from .flip_flops import CYCLES, WIPING, FlipFlops, Snapshot, differences
from .masters import MASTERS, Transfer

_Request = TypeVar("_Request")
_Outcome = TypeVar("_Outcome")

START = Transfer(OFFSETS["command"], Command.START)
WIPE = Transfer(OFFSETS["command"], Command.WIPE)


class BusDevice(ABC, Generic[_Request, _Outcome]):
    """A peripheral, with its clock running and a master on its bus.

    Attributes:
        design: The engine's design.
        facts: What its engine's folder states.
        debug: Whether it has the debug mode.
        debug_bits: The width of the widest number that that mode shows, or 0.
        jobs: How hard to test it.
        random: The source of all choices, seeded by the design and the bus.
        ram: The handle of each word of RAM.
        sizes: The words in each register that must be mapped. A subclass knows them.
    """

    OFFSETS: ClassVar[Mapping[str, int]]
    sizes: dict[str, int]
    #: The cycles that a wipe may take to show.
    wipe_cycles = 2

    def __init__(self, dut: Any) -> None:
        settings = BenchSettings.from_environment()
        self.dut = dut
        self.design, self.debug, self.jobs = settings.design, settings.debug, settings.jobs
        self.facts = facts_of(self.design.engine)
        self.random = Random(f"{self.design} on {settings.bus}")
        self.master = MASTERS[settings.bus](dut, self.random, self.longest_wait())
        self.clock = self.master.clock
        self.flip_flops = FlipFlops(dut, settings.registers)
        self.ram = {
            at._replace(name=f"{at.name}[{index}]"): word
            for at in settings.memories
            for index, word in enumerate(at.within(dut))
        }
        numbers = make_engine(self.design).state.values() if self.debug else ()
        self.debug_bits = max((len(number.sum) for number in numbers), default=0)

    def longest_wait(self) -> int:
        """The most cycles for which the peripheral may hold up a transfer."""
        return 0

    @classmethod
    async def start(cls, dut: Any) -> Self:
        """A device that has just powered up."""
        device = cls(dut)
        Clock(device.clock, device.master.PERIOD_NS, "ns", impl="gpi").start()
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
        cycles = sum(self.master.PATIENCE + self.master.waits + transfer.idle for transfer in batch)
        return await with_timeout(self.master.run(batch), cycles * self.master.PERIOD_NS, "ns")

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

    @abstractmethod
    async def submit(self, request: _Request) -> None:
        """Starts a job."""

    @abstractmethod
    async def finish(self, request: _Request, besides: int = 0) -> _Outcome:
        """Waits for the job, and checks its result. ERROR must have the causes ``besides`` too."""

    async def run(self, request: _Request) -> _Outcome:
        """Carries one job from its request to its checked result."""
        await self.submit(request)
        return await self.finish(request)

    async def assert_first_values(self, **expected: int) -> None:
        """The registers read as given, VERSION as 1.0 unless it is, and all others as 0."""
        expected.setdefault("version", 0x0001_0000)
        assert await self.dump() == {name: expected.get(name, 0) for name in self.sizes}

    def scramble(self) -> None:
        """Writes noise to all that a wipe must clear."""
        self.flip_flops.scramble(self.random, self.flip_flops.behind_the_adapter())
        self.scramble_ram()

    def scramble_ram(self) -> None:
        """Writes noise to every word of any RAM."""
        for word in self.ram.values():
            word.value = self.random.getrandbits(len(word))

    def storage(self) -> Snapshot:
        """What the flip-flops hold, and the words of any RAM."""
        return self.flip_flops.read() | {at: str(word.value) for at, word in self.ram.items()}

    async def left_by_wipe(self) -> Snapshot:
        """The flip-flops in the cycle after a wipe's, before any can drain."""
        await FallingEdge(self.clock)
        return self.flip_flops.read()

    async def wipe(
        self, transfers: Iterable[Transfer] = (WIPE,), *, scramble: bool = False
    ) -> tuple[int, Snapshot]:
        """Makes transfers that end in a wipe. Returns CYCLES as it began, and what it leaves."""

        async def watch() -> tuple[int, Snapshot]:
            await RisingEdge(self.flip_flops.handles[WIPING])
            await FallingEdge(self.clock)
            cycles = int(self.flip_flops.handles[CYCLES].value)
            if scramble:
                self.scramble()
            return cycles, await self.left_by_wipe()

        self.master.stalls = False
        watcher = cocotb.start_soon(watch())
        await self.transfer(transfers)
        await self.idle(self.wipe_cycles)
        assert watcher.done(), "there was no wipe"
        return watcher.result()

    async def assert_wiped(
        self, clean: Snapshot, transfers: Iterable[Transfer] = (WIPE,), *, scramble: bool = False
    ) -> int:
        """The wipe in ``transfers`` leaves the storage ``clean``. Returns CYCLES as it began."""
        cycles, state = await self.wipe(transfers, scramble=scramble)
        left = differences(clean, state)
        assert not left, f"a wipe at cycle {cycles} leaves {left}"
        return cycles


class WindowDevice(BusDevice[_Request, _Outcome]):
    """A peripheral whose numbers lie whole in its registers.

    Attributes:
        rest: The cycles between polls.
    """

    #: Enough polls for any job of a bench.
    POLLS: ClassVar[int]
    rest: int

    @abstractmethod
    def inputs(self, request: _Request) -> dict[str, int]:
        """What the registers must hold to ask for ``request``."""

    async def submit(self, request: _Request, **others: int) -> None:
        """Writes ``request`` and any ``others`` in random order, and starts the job at once."""
        transfers = self.writes(self.inputs(request) | others)
        self.random.shuffle(transfers)
        await self.transfer([*transfers, START])

    async def wait(self) -> StatusBits:
        """Polls until the job has ended or paused, and returns STATUS."""
        for _ in range(self.POLLS):
            status = StatusBits(await self.read("status"))
            if status & (StatusBits.BUSY | StatusBits.PAUSED) != StatusBits.BUSY:
                return status
            await self.idle(self.rest)
        raise AssertionError("the job does not end")

    async def loop_number(self, index: int) -> tuple[int, int]:
        """One of the numbers that a pause shows, and its width."""
        await self.write(debug_select=index)
        described, total, carry = (await self.read_many(SHOWN)).values()
        pending, bits = divmod(described, 1 << 16)
        assert pending <= 1
        assert (total | carry) >> bits == 0
        return to_signed(total + carry + pending, bits), bits
