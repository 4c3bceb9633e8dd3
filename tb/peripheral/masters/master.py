"""What a bench can ask of any bus."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any, ClassVar

from cocotb.triggers import FallingEdge


@dataclass(frozen=True)
class Transfer:
    """A write of ``data`` or, without any, a read.

    It must get an error response if it ``fails``, and a good one otherwise. The bus rests for
    ``idle`` cycles more than it needs to before it.
    """

    address: int
    data: int | None = None
    strobes: int = 0b1111
    fails: bool = False
    idle: int = 0


class Master:
    """The master of the bus that ``dut`` is on.

    Attributes:
        waits: The most cycles for which the peripheral may hold up a transfer.
        stalls: Whether to add random idle cycles and stalls. Without them, timing is repeatable.
    """

    CLOCK: ClassVar[str]
    RESET: ClassVar[str]
    RESET_LEVEL: ClassVar[int]
    #: Of the peripheral's clock.
    PERIOD_NS: ClassVar[int] = 10
    #: No transfer to a working peripheral takes this many cycles beyond ``waits`` and ``idle``.
    PATIENCE: ClassVar[int] = 200
    #: Whether an integer peripheral takes calls on this bus.
    CALLS: ClassVar[bool] = True

    def __init__(self, dut: Any, random: Random, waits: int = 0) -> None:
        self.waits = waits
        self.clock = dut[self.CLOCK]
        self._reset = dut[self.RESET]
        self.random = random
        self.stalls = True

    async def reset(self) -> None:
        """Holds the reset from now to the next falling edge. The bus must be idle."""
        self._reset.value = self.RESET_LEVEL
        await FallingEdge(self.clock)
        self._reset.value = 1 - self.RESET_LEVEL

    async def run(self, transfers: Sequence[Transfer]) -> list[int]:
        """Makes the transfers take effect in order, and returns the data of the reads."""
        if self.stalls:
            rests = self.random.choices((0, 1, 2, 5), (12, 2, 1, 1), k=len(transfers))
            transfers = [
                replace(transfer, idle=transfer.idle + rest)
                for transfer, rest in zip(transfers, rests, strict=True)
            ]
        return await self._run(transfers)

    async def _run(self, transfers: Sequence[Transfer]) -> list[int]:
        raise NotImplementedError
