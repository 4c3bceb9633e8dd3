"""The rules of an engine's two streams, checked at every clock edge."""

from dataclasses import dataclass

from ...model import Request, Result
from .oracle import Oracle
from .pins import Outputs


@dataclass
class AcceptedJob:
    """An accepted request. ``cycles`` counts up until there is a ``result``."""

    request: Request
    cycles: int = 0
    result: Result | None = None


class Scoreboard:
    """Raises ``AssertionError`` at the first edge at which a core breaks a rule.

    - A core is ready while it has no job, and takes no other until its result is taken.
    - Each job gets one result, which satisfies the oracle whether or not the user is ready for it.
    - A result holds still until it is taken.
    - A reset ends the job, and leaves nothing of it behind.

    Attributes:
        job: The request that the core is working on, or whose result is waiting.
        finished: The jobs whose results were taken, in order.
    """

    def __init__(self, oracle: Oracle) -> None:
        self._oracle = oracle
        self.job: AcceptedJob | None = None
        self.finished: list[AcceptedJob] = []

    def edge(self, offer: Request | None, outputs: Outputs, *, ready: bool, reset: bool) -> bool:
        """Takes in what the ports held at one edge, and returns whether ``offer`` was accepted."""
        if reset:
            self.job = None
            return False

        if job := self.job:
            self._follow(job, Result.from_ports(outputs.result) if outputs.result else None)
            if job.result and ready:
                self.finished.append(job)
                self.job = None
            else:
                assert not outputs.request_ready, f"the core is ready during {job.request}"
        else:
            assert outputs.request_ready, "the core has no job, but is not ready"
            assert not outputs.result, f"the core has no job, but offers {outputs.result}"

        if offer and outputs.request_ready:
            self.job = AcceptedJob(offer)
            return True
        return False

    def _follow(self, job: AcceptedJob, result: Result | None) -> None:
        if job.result:
            assert result == job.result, f"{job.result} became {result} before it was taken"
            return
        job.cycles += 1
        if result:
            self._oracle.check(job.request, result, job.cycles)
            job.result = result
        else:
            limit = self._oracle.deadline(job.request)
            assert job.cycles < limit, f"{job.request} has no result after {limit} cycles"
