"""Working any integer engine from a cocotb test, with the scoreboard watching."""

from typing import Any

from ...model import Request
from ...model.stimulus.requests import Requests
from .oracle import Oracle
from .pins import Pins
from .scoreboard import AcceptedJob, Scoreboard


class GcdDriver(Pins):
    """The user of a core. Every cycle after power-up goes through :meth:`cycle`, and is checked.

    ``may_give_up`` is for the :class:`Oracle`.

    Attributes:
        requests: Makes requests for this core.
        max_cycles: The engine's bound on any job that ``requests`` draws.
    """

    def __init__(self, dut: Any, *, may_give_up: bool = False) -> None:
        super().__init__(dut)
        self.requests = Requests(self.design, self.random, self.jobs)
        oracle = Oracle(self.design, may_give_up=may_give_up)
        self.max_cycles = oracle.max_cycles
        self.scoreboard = Scoreboard(oracle)

    async def cycle(
        self, offer: Request | None = None, *, ready: bool = True, reset: bool = False
    ) -> bool:
        """Runs one clock cycle, and returns whether the core accepted ``offer``."""
        outputs = await self.drive(vars(offer) if offer else None, ready=ready, reset=reset)
        return self.scoreboard.edge(offer, outputs, ready=ready, reset=reset)

    async def send(self, request: Request) -> None:
        """Offers ``request`` until it is accepted, and takes any earlier job's result."""
        while not await self.cycle(request):
            pass

    async def drain(self) -> None:
        """Takes the result of the current job, if there is one."""
        while self.scoreboard.job:
            await self.cycle()

    async def run(self, request: Request) -> AcceptedJob:
        """Carries one job from request to result."""
        await self.send(request)
        await self.drain()
        return self.scoreboard.finished[-1]
