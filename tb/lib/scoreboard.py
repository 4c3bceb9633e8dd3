"""The rules of an engine's two streams, checked at every clock edge."""

from dataclasses import dataclass, field

from ...model import Request, Result
from ...model.jobs import GCD
from ...model.jobs.kind import Transfer
from ...model.limb.schedule import limbs
from .oracle import Oracle
from .pins import Outputs


@dataclass
class AcceptedJob:
    """An accepted request. ``cycles`` counts up until its result begins.

    Attributes:
        length: The transfers that its result must have.
        transfers: Those that have been offered so far.
        result: What they say, once the last has been offered.
    """

    request: Request
    length: int = 1
    cycles: int = 0
    transfers: list[Transfer] = field(default_factory=list)
    result: Result | None = None


class Scoreboard:
    """Raises ``AssertionError`` at the first edge at which a core breaks a rule.

    - A core is ready while it has no job, and takes no other until its result is taken. One that
      has RAM may first take the stated time to clear that.
    - Each job gets one result, which satisfies the oracle whether or not the user is ready for it.
    - Each of its transfers holds still until it is taken, and the next follows at once.
    - A reset ends the job, and leaves nothing of it behind.

    Attributes:
        job: The request that the core is working on, or whose result is waiting.
        finished: The jobs whose results were taken, in order.
    """

    def __init__(self, oracle: Oracle) -> None:
        self._oracle, self._design = oracle, oracle.design
        self.finished: list[AcceptedJob] = []
        self.reset()

    def reset(self) -> None:
        """Takes in an edge that ends any job."""
        self.job: AcceptedJob | None = None
        self._waiting: Transfer | None = None
        self._time_to_clear = (2 * self._design.width + 10) * self._design.has_ram

    def accept(self, request: Request, transfers: int = 1) -> None:
        """Takes in that the last :meth:`edge` ended a request of this many ``transfers``."""
        self.job = AcceptedJob(request, min(transfers, limbs(self._design.width)))

    def edge(self, outputs: Outputs, *, ready: bool) -> None:
        """Takes in what the ports held at an edge with no reset."""
        if not (job := self.job):
            assert outputs.request_ready or self._time_to_clear, "no job, but the core is not ready"
            assert not outputs.result, f"the core has no job, but offers {outputs.result}"
            self._time_to_clear = 0 if outputs.request_ready else self._time_to_clear - 1
            return

        assert not outputs.request_ready, f"the core is ready during {job.request}"
        self._follow(job, outputs.result)
        self._waiting = None if ready else outputs.result
        if job.result and ready:
            self.finished.append(job)
            self.reset()

    def _follow(self, job: AcceptedJob, shown: Transfer | None) -> None:
        if self._waiting:
            assert shown == self._waiting, f"{self._waiting} became {shown} before it was taken"
            return
        job.cycles += not job.transfers
        if not shown:
            limit = self._oracle.deadline(job.request)
            assert not job.transfers, f"the result of {job.request} breaks off"
            assert job.cycles < limit, f"{job.request} has no result after {limit} cycles"
            return
        job.transfers.append(shown)
        is_last = len(job.transfers) == job.length
        assert shown.get("last", 1) == is_last, f"{job.request} should give {job.length} transfers"
        if is_last:
            job.result = GCD.from_transfers(job.transfers)
            self._oracle.check(job.request, job.result, job.cycles)
