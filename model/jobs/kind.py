"""What a kind of job must say about itself."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from random import Random
from typing import TYPE_CHECKING, Generic, TypeVar

from ..contract import Status
from ..registers import GCD_REGISTERS, RegisterMap

if TYPE_CHECKING:
    from ..design import Design

RequestT = TypeVar("RequestT")
ResultT = TypeVar("ResultT")

#: The fields of one transfer on a stream, named as on the ports, less ``request_`` or ``result_``.
Transfer = Mapping[str, int]
#: Reads this many bits of the register that has this name.
Reader = Callable[[str, int], int]

#: The status that each word of ERROR stands for. Any other word is no job's result.
STATUS_OF_ERROR: Mapping[int, Status] = {0: Status.OK} | {
    GCD_REGISTERS["error"][flag.name.lower()].mask: flag
    for flag in (Status.NO_INVERSE, Status.BAD_OPERANDS, Status.NOT_CONVERGED)
}


def check_run(transfers: Sequence[Transfer], same: Sequence[str]) -> None:
    """Raises ``ValueError`` unless only the last is marked so, and the ``same`` fields hold."""
    *others, final = transfers
    if not final["last"] or any(each["last"] for each in others):
        raise ValueError(f"the core did not mark transfer {len(transfers)} alone as its last")
    for name in same:
        if any(each[name] != final[name] for each in others):
            raise ValueError(f"the core changed its {name} in the middle of a result")


class JobKind(ABC, Generic[RequestT, ResultT]):
    """A type of request and a type of result, and how they pass through ports or registers.

    Attributes:
        registers: The map of a peripheral that does such jobs.
        activity: The job, as the subject of a message.
        outputs: What a core gives, unless it is inverse-only.
        usage: The command and the class that run such jobs.
        example: A command, and its arguments for a small job.
        revealed: The options that a peripheral reveals.
        identifying: The registers whose words tell one such peripheral from another.
        progress: The register that counts a job's progress, if MAX_CYCLES bounds only the time
            between its rises, and not the job.
    """

    registers: RegisterMap
    activity: str
    outputs: str
    usage: str
    example: tuple[str, str]
    revealed: tuple[str, ...]
    identifying: tuple[str, ...] = ("capabilities",)
    progress: str | None = None

    @abstractmethod
    def traits(self, design: Design, shown: Callable[[str], str]) -> list[str]:
        """What the description of ``design`` says after its engine. See ``Design.describe``."""

    @abstractmethod
    def stimulus(self, design: Design, random: Random, count: int) -> Iterator[RequestT]:
        """At least ``count`` requests, with hard and bad ones among the first ``count``."""

    @abstractmethod
    def ordinary_requests(self, design: Design, random: Random) -> Iterator[RequestT]:
        """Random ones without end that use all of the core, in constant time if it has that."""

    @abstractmethod
    def to_transfers(
        self, design: Design, request: RequestT, widths: Mapping[str, int]
    ) -> Sequence[Transfer]:
        """``request`` on ports of these ``widths``. Its result has as many transfers.

        Raises:
            ValueError: It does not fit them.
        """

    @abstractmethod
    def from_transfers(self, transfers: Sequence[Transfer]) -> ResultT:
        """The result. Raises ``ValueError`` if these are not the transfers of one."""

    @abstractmethod
    def iterations(self, result: ResultT) -> int:
        """The count from which an engine works out the cycles that ``result`` took."""

    def operand_bits(self, request: RequestT) -> int:
        """The width that ``request`` narrows its job to, or 0 for the core's own."""
        return 0

    @abstractmethod
    def reveal(self, capabilities: Mapping[str, int], read: Reader) -> Sequence[object]:
        """The ``revealed`` options, from the fields of CAPABILITIES and any other registers."""

    def probe(self, design: Design, run: Callable[[RequestT], ResultT]) -> Design:
        """The ``design`` that the registers suggest, with what only the core's answers can tell.

        Raises:
            DesignError: They fit no design, or more than one.
        """
        return design

    @abstractmethod
    def to_registers(self, design: Design, request: RequestT) -> Mapping[str, tuple[int, int]]:
        """The registers to write after a wipe, each with its value and its bits.

        One that pushes is written after the start, and takes all the words of its value in turn.
        """

    @abstractmethod
    def result_registers(self, design: Design, request: RequestT) -> Mapping[str, int]:
        """The registers to read after the end, each with its bits. One that pops gives them all."""

    @abstractmethod
    def from_registers(self, design: Design, status: int, values: Mapping[str, int]) -> ResultT:
        """The result that has this ``status``, and these unsigned ``values`` in those registers.

        Raises:
            ValueError: These are not the words of one result.
        """
