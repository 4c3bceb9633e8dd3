"""Working any engine from a cocotb test, with the scoreboard watching."""

from random import Random
from typing import Any, Self

from ...model import Request
from ...model.stimulus.requests import Requests
from .noise import fill_with_noise
from .oracle import Oracle
from .pins import Pins
from .scoreboard import AcceptedJob, Scoreboard
from .settings import BenchSettings


class GcdDriver:
    """The user of a core. Every cycle goes through :meth:`cycle`, so none is left unchecked.

    While no request is offered, the request's fields take new random values in every cycle.

    Attributes:
        design: The core's design.
        random: The source of all choices, seeded by the design.
        requests: Makes requests for this core.
        max_cycles: The engine's bound on any job that ``requests`` draws.
    """

    def __init__(self, dut: Any, *, may_give_up: bool = False) -> None:
        settings = BenchSettings.from_environment()
        self.design = settings.design
        self.random = Random(str(self.design))
        self.requests = Requests(self.design, self.random, settings.jobs)
        self.pins = Pins(dut, self.design)
        oracle = Oracle(self.design, may_give_up=may_give_up)
        self.max_cycles = oracle.max_cycles
        self.scoreboard = Scoreboard(oracle)
        self.registers = [self.pins.inner(location) for location in settings.registers]

    @classmethod
    async def start(cls, dut: Any, *, may_give_up: bool = False) -> Self:
        """A driver whose core has just powered up. ``may_give_up`` is for the :class:`Oracle`."""
        driver = cls(dut, may_give_up=may_give_up)
        await driver.power_up()
        return driver

    async def power_up(self) -> None:
        """Fills the registers with noise, and resets the core for the least time: one cycle."""
        await fill_with_noise(self.registers, self.random)
        await self.cycle(reset=True)

    async def cycle(
        self, offer: Request | None = None, *, ready: bool = True, reset: bool = False
    ) -> bool:
        """Runs one clock cycle, and returns whether the core accepted ``offer``."""
        fields = {
            name: getattr(offer, name) if offer else self.random.getrandbits(width)
            for name, width in self.pins.request_widths.items()
        }
        outputs = await self.pins.cycle(fields, valid=bool(offer), ready=ready, reset=reset)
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
