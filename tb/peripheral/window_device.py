"""Working a peripheral whose numbers lie whole in its registers."""

from abc import ABC, abstractmethod
from typing import ClassVar, Generic, TypeVar

from .connection import Connection
from .datasheet import Command, StatusBits

_Request = TypeVar("_Request")


class WindowDevice(Connection, ABC, Generic[_Request]):
    """Starting a job, and waiting for it.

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
        await self.transfer([*transfers, *self.writes({"command": Command.START})])

    async def wait(self) -> StatusBits:
        """Polls until the job has ended or paused, and returns STATUS."""
        for _ in range(self.POLLS):
            status = StatusBits(await self.read("status"))
            if status & (StatusBits.BUSY | StatusBits.PAUSED) != StatusBits.BUSY:
                return status
            await self.idle(self.rest)
        raise AssertionError("the job does not end")
