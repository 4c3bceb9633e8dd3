"""The entries and multiples by which the rows multiply."""

from amaranth.hdl import Array, Cat, Mux, Signal

from ...model import Design
from ...model.limb.schedule import ARRANGEMENTS, FETCHED, LIMB_BITS
from ...rtl.limb.formats import MATRIX
from ..lib.harness import Harness
from .reciprocal import CYCLES
from .stages import MULTIPLIED, ONE
from .timed import TimedCore
from .written import Written

# The p and q from which each number is made.
_ENTRIES = {"f": "uv", "g": "qr", "d": "uv", "e": "qr"}
# The closing pass's k over 2^16, if x is not negative and if it is.
_CLOSING = {"f": (0, 0), "g": (0, 0), "d": (1, -1), "e": (0, -2)}


def factors(design: Design) -> Harness:
    """Throughout a pass, the rows have the finder's matrix of its cycle ``matrix_needed``.

    In the closing pass, if that is the matrix of a zero g, both of its rows become (±2^16, 0), with
    the sign that f has been given by the pass before.
    """
    timed = TimedCore(design, induction=3, with_rows=True)
    shape, jobs, time, written = timed.shape, timed.jobs, timed.time, Written(timed)
    found = Signal(MATRIX, name="found")
    given = timed.core.struct("engine.loop.finder.matrix", MATRIX)
    jobs.keep(found.as_value(), given.as_value(), time.since == shape.matrix_needed)
    if shape.matrix_needed < FETCHED:
        timed.lemma("found", timed["loop.found"] == found.as_value())
    matrix, slot = (
        MATRIX(jobs.earlier(found.as_value(), FETCHED - shape.matrix_needed)),
        time.at(MULTIPLIED),
    )

    sign = Mux(written.f_is_negative, -ONE, ONE)
    closed = {"u": sign, "v": 0, "q": sign, "r": 0}
    applies = slot.valid & (~slot.closing | (matrix == MATRIX.const({"u": ONE, "r": 1})))
    timed.claim("sign_is_known", written.has_final, slot.closing)
    for row in timed.rows:
        for index, name in enumerate("pq"):
            entries = (_ENTRIES[number][index] for number in row.numbers)
            entry = Array(Mux(slot.closing, closed[each], matrix[each]) for each in entries)[
                slot.turn
            ]
            agree = Cat(timed.core[path].as_signed() == entry for path in row.factors(name)).all()
            timed.claim(f"{row.numbers}_{name}", agree, applies)
    return timed.cover("closes", applies & slot.closing & written.f_is_negative)


def multiples(design: Design) -> Harness:
    """A number's k is found at its first line, and kept for the others.

    It is the row's ``low_multiple`` as a signed number. If that is 0 in the closing pass, it is the
    multiple of 2^16 that the sign of x calls for. After pass 0, the row then has the reciprocal of
    a finished division. That is started once in a job, on the lowest limb of b.
    """
    timed = TimedCore(design, induction=ARRANGEMENTS[design.multipliers].turns + 2, with_rows=True)
    shape, jobs, time, written = timed.shape, timed.jobs, timed.time, Written(timed)
    begins = jobs.taken & (jobs.sent == 0)
    loads, age = jobs.earlier(begins, 1), Signal(range(CYCLES + 2), name="age")
    jobs.keep(age, age + 1, jobs.sent.any() & (age <= CYCLES))
    timed.claim("divides_once", timed["reciprocal.load"] == loads)
    timed.claim(
        "divides_by_b", timed["reciprocal.limb"] == timed.ago(timed.core["request_b"], 1), loads
    )
    elapsed = time.since + 2 + Mux(time.index.any(), shape.shortest_pass, 0)
    timed.lemma("age", (age >= elapsed) | (age > CYCLES))
    timed.lemma("ageless", age == 0, jobs.sent == 0)

    for row in (row for row in timed.rows if row.has_modulus):
        slot, multiple = time.at(row.modulus_stage), timed.core[row.multiple].as_signed()
        for stage in range(1, shape.summed - FETCHED + 1):
            is_first = timed.core[f"{row.path}.first_{stage}"]
            timed.lemma(f"{row.numbers}_first_{stage}", is_first == time.at(FETCHED + stage).first)
        low = timed.ago(timed.core[row.low_multiple].as_signed(), 1)
        choices = (_CLOSING[number] for number in row.numbers)
        more = Array(Mux(written.x_is_negative, negative, other) for other, negative in choices)
        name, closes = row.numbers, slot.first & slot.closing & (low == 0)
        timed.claim(f"{name}_finds", multiple == low, slot.first & ~slot.closing)
        timed.claim(
            f"{name}_closes", written.has_final & (multiple == more[slot.turn] << LIMB_BITS), closes
        )
        kept = timed.ago(multiple, shape.turns)
        timed.claim(f"{name}_keeps", multiple == kept, slot.valid & ~slot.first)

        finding = time.at(shape.summed)
        is_copied = timed.core[row.reciprocal] == timed.ago(timed["loop.reciprocal"], 1)
        is_ready = is_copied & (age > CYCLES)
        timed.claim(f"{name}_has_the_reciprocal", is_ready, finding.first & finding.index.any())
    return timed.cover("closes", closes & written.x_is_negative)
