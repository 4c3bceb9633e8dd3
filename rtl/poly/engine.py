# amaranth: UnusedElaboratable=no
"""The ``poly`` engine's two streams, around its rows."""

from amaranth.hdl import Module, Mux, Signal, Value
from amaranth.lib import data

from ...model import Design, Status
from ...model.poly import Ring
from ...model.poly.schedule import Schedule
from ..interface import Engine
from ..lib.logic import at_most, delayed, delayed_by, documented, latched, wire
from ..lib.wipe import wiped
from .chained import ChainedRows
from .flat import FlatRows
from .paged import PagedRows


class PolyEngine(Engine):
    """Inverts a polynomial in the design's ring, in constant time.

    A job is one request for each coefficient, the leading one first, and its answer is as many
    results. The wipe that follows them, or a reset, makes the engine clear its rows.

    Ports:
        request.coefficient: A residue, below the prime. A job is one for each power, from the
            highest down, leading zeros too.
        result.status: The same in all of a job's transfers. 0 OK. 1 NO_INVERSE: the polynomial
            has none in this ring. 2 BAD_OPERANDS: a coefficient was not below the prime.
        result.coefficient: One of the inverse's, from the highest power down, or 0 unless the
            status is OK.
        result.last: High with the constant term. The core then clears itself for the next job,
            and takes no request until it has.

    Attributes:
        ring: The design's.
        rows: The loop.
    """

    TITLE = "a polynomial inversion"

    def __init__(self, design: Design) -> None:
        super().__init__(design)
        schedule = Schedule.of(design)
        kind = FlatRows if schedule.is_flat else PagedRows if schedule.steps == 1 else ChainedRows
        self.ring, self.rows, self.max_cycles = schedule.ring, kind(schedule), schedule.cycles

    @staticmethod
    def request_layout(design: Design) -> data.StructLayout:
        return data.StructLayout({"coefficient": Ring.parse(design.ring).bits})

    @staticmethod
    def result_layout(design: Design) -> data.StructLayout:
        bits = Ring.parse(design.ring).bits
        return data.StructLayout({"status": Status, "coefficient": bits, "last": 1})

    def latency_lines(self) -> list[str]:
        return [
            f"Always {self.max_cycles}, from the request's last transfer to the result's first."
        ]

    def cycles(self, iterations: int) -> range:
        """There is one count, from the request's last transfer to the result's first."""
        return range(self.max_cycles, self.max_cycles + 1)

    def build(self, m: Module) -> None:
        request, rows = self.request, self.rows
        # The rows are done with once the last result is on offer. If that register wipes them,
        # the result's `ready` need not reach them within its cycle.
        offering_last = Signal()
        documented(offering_last, "The last result is on offer. It clears the rows' registers.")
        m.submodules.rows = wiped(rows, offering_last, None, skip_memories=True)

        # The coefficients of the request, and then those that have been offered.
        count = Signal(range(self.ring.degree))
        answering = Signal()
        is_last = wire(m, "is_last", count == self.ring.degree - 1)
        taken = wire(m, "taken", request.valid & request.ready)
        offers_next = Signal()
        with m.If(taken | offers_next):
            m.d.sync += [count.eq(Mux(is_last, 0, count + 1)), answering.eq(answering | is_last)]
        with m.If(offers_next):
            m.d.sync += offering_last.eq(is_last)

        # The lanes take only residues, so anything else goes in as 0.
        is_residue = at_most(self.operands.coefficient, self.ring.prime - 1)
        coefficient = delayed(m, "coefficient", Mux(is_residue, self.operands.coefficient, 0))
        refused = Signal()
        m.d.sync += refused.eq(refused | ~is_residue)
        m.d.comb += [
            request.ready.eq(rows.waiting & ~answering),
            rows.push.eq(delayed_by(m, "push", taken, 1)),
            rows.last.eq(answering),
            rows.coefficient.eq(coefficient),
        ]

        verdict = Mux(rows.invertible, Status.OK, Status.NO_INVERSE)
        status = latched(m, "status", Mux(refused, Status.BAD_OPERANDS, verdict), ~offering_last)
        m.d.comb += [
            self.answer.status.eq(status),
            self.answer.last.eq(offering_last),
            offers_next.eq(self._answer(m, status == Status.OK)),
        ]

    def _answer(self, m: Module, is_ok: Value) -> Value:
        """Passes on the rows' inverse through two registers, so that ``ready`` ends at them.

        Otherwise the result's receiver would have to enable a whole row within its cycle.
        Returns whether the next edge puts another coefficient on offer.
        """
        inverse, result = self.rows.inverse, self.result
        offered = Mux(is_ok & inverse.valid, inverse.payload, 0)
        spare = Signal(self.ring.bits)
        has_spare = Signal()
        coefficient = Signal.like(spare, name="offered_coefficient")
        m.d.comb += [inverse.ready.eq(~has_spare), self.answer.coefficient.eq(coefficient)]
        has_room, has_next = result.ready | ~result.valid, has_spare | inverse.valid
        with m.If(has_room):
            m.d.sync += [
                result.valid.eq(has_next),
                coefficient.eq(Mux(has_spare, spare, offered)),
                has_spare.eq(0),
            ]
        with m.Elif(~has_spare):
            m.d.sync += [spare.eq(offered), has_spare.eq(inverse.valid)]
        return has_room & has_next
