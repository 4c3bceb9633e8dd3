"""Working any integer engine from a cocotb test, with the scoreboard watching."""

from collections.abc import Sequence
from typing import Any

from ...model import Request
from ...model.jobs import GCD
from ...model.jobs.kind import Transfer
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
        self._sent = 0

    def transfers(self, request: Request) -> Sequence[Transfer]:
        """``request`` as the core's ports take it."""
        if "last" not in self.request_shapes:
            return [vars(request)]
        widths = {name: shape.width for name, shape in self.request_shapes.items()}
        return GCD.to_transfers(self.design, request, widths)

    async def power_up(self) -> None:
        await super().power_up()
        self.scoreboard.reset()

    async def cycle(
        self, offer: Request | None = None, *, ready: bool = True, reset: bool = False
    ) -> bool:
        """Runs one clock cycle, and returns whether the core accepted the last of ``offer``.

        Once a request has begun, only that one may be offered until it ends, or a reset drops it.
        """
        transfers = self.transfers(offer) if offer else ()
        outputs = await self.drive(
            transfers[self._sent] if offer else None, ready=ready, reset=reset
        )
        if reset:
            self._sent = 0
            self.scoreboard.reset()
            return False
        self.scoreboard.edge(outputs, ready=ready)
        if offer and outputs.request_ready:
            self._sent = (self._sent + 1) % len(transfers)
            if not self._sent:
                self.scoreboard.accept(offer, len(transfers))
                return True
        return False

    async def until_clear(self) -> None:
        """Waits until a core that has RAM has overwritten it."""
        while self.design.has_ram and not self.dut.request_ready.value:
            await self.cycle()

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
