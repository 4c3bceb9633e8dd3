"""The program of the ``vdf`` engine. ``model/vdf/binary.py`` has its formulas in plain Python."""

from amaranth.hdl import Mux, Signal

from ...model import Status
from ...model.vdf.contract import form_bits
from ..arithmetic.division import Division
from ..arithmetic.formula import ONE, ZERO, Operand
from ..arithmetic.program import Exit, Program
from ..interface import Engine
from ..lib.logic import documented
from .reduction import reduce_form

# A quotient or a factor of half a form's length should fit one digit, but for rare forms.
_DIGIT_MARGIN = 14
# A wider discriminant takes more digits, and not a larger multiplier.
_MOST_BITS_PER_DIGIT = 256


def digit_bits(half: int) -> int:
    """The multiplier's size for forms of ``half`` bits. It is a multiple of 3."""
    digits = 2 * -(-half // (2 * _MOST_BITS_PER_DIGIT))
    return 3 * -(-(-(-half // digits) + _DIGIT_MARGIN) // 3)


class SquaringProgram(Program):
    """Takes a request of ``core``, squares its form with the help of ``gcd``, and answers.

    The square of (a, b, c) is the form s² + w·y on the lattice of all (s, w, y) with
    a·w = |b|·s + c·y. Any basis gives an equivalent form, and a short one a nearly reduced form.
    b is always odd, so |b| can be the modulus of a binary GCD, which finds such a basis.

    Attributes:
        form: The registers a, b and c.
        status: The job's verdict.
        done: The squarings so far.
    """

    def __init__(self, core: Engine, gcd: Engine) -> None:
        half = form_bits(core.design)
        super().__init__(2 * half + 4, digit_bits(half))
        self.gcd = gcd
        self.form = self.number("a"), self.number("b"), self.number("c")
        self.modulus = self.number("modulus", half)
        self.first = self.number("s1", half + 2), self.number("w1", half), self.number("y1", half)
        self.second = self.number("s2"), self.number("w2"), self.number("y2", half)
        self.remainder = self.number("remainder")
        self.division = Division(self)
        self.status = Signal(Status, name="status", reset_less=True)
        self.done = Signal.like(core.operands.iterations, name="done")  # It shows after a reset.
        self.wanted = Signal.like(self.done, name="wanted", reset_less=True)
        documented(self.status, "The job's verdict.")
        documented(self.done, "The squarings so far.")
        self.divsteps = Signal(range(half), name="divsteps", reset_less=True)

        with self.block() as job:
            with self.section("request"):
                self._accept(core, job)
            with self.loop():
                with self.section("reduction"):
                    reduce_form(self, self.form, self.remainder)
                    self.leave_if(self.done == self.wanted, job)
                with self.section("inverse"):
                    self._invert(job)
                self._find_lattice()
                with self.section("form"):
                    self._compose()
        with self.section("result"):
            with self.when(self.status != Status.OK):
                for number in self.form:
                    self.set(number, ZERO)
            self.offer(core.result)

    def _accept(self, core: Engine, job: list[Exit]) -> None:
        """Takes a request, and finds c = (b² − D)/4a. Until then c holds −D."""
        (a, b, c), (quotient, _, _), request = self.form, self.second, core.operands
        stores = [(self.wanted, request.iterations), (self.done, 0)]
        self.take(core.request, {a: request.a, b: request.b, c: request.discriminant}, stores)
        self.let(self.status, Status.BAD_OPERANDS)
        self.leave_if(a.zero | (c.value[:2] != 3), job)
        self.set(self.remainder, b * b + c)
        self.division.prepare(a)
        self.division.divide(self.remainder, quotient)
        self.leave_if(~self.remainder.zero | (quotient.value[:2] != 0), job)
        self.set(c, quotient >> 2)
        self.let(self.status, Status.OK)

    def _invert(self, job: list[Exit]) -> None:
        """y₂ = 2^k and w₂ = y₂/a modulo |b|, for the k divsteps that balance the basis."""
        (a, b, c), (_, w2, y2), gcd, k = self.form, self.second, self.gcd, self.divsteps
        self.set(self.modulus, abs(b))
        balance = b.length + a.length - c.length - 1
        self.let(k, Mux(balance < 0, 0, balance & -gcd.design.steps))
        self.set(y2, ONE << k)
        self.offer(gcd.request, a=a.value, b=self.modulus.value, scale=y2.value)
        self.division.prepare(self.modulus)  # This runs while the engine does.
        self.wait(gcd.result.valid)
        self.set(w2, Operand(gcd.result.payload.x, "inverse"))
        self.take(gcd.result, stores=[(self.status, gcd.result.payload.status)])
        self.leave_if(self.status != Status.OK, job)

    def _find_lattice(self) -> None:
        """A short basis (s₁, w₁, y₁), (s₂, w₂, y₂), for which w₁·y₂ − w₂·y₁ = |b|."""
        (a, _, c), modulus, remainder = self.form, self.modulus, self.remainder
        (_, w1, y1), (s2, w2, y2), gcd, k = self.first, self.second, self.gcd, self.divsteps
        with self.section("ratio"):
            self.set(remainder, c * w2)
            self.division.divide(remainder)

        with self.section("partial_gcd"), self.block() as basis:
            with self.when(k == 0, then_leave=basis):
                self.set(w1, modulus)
                self.set(y1, ZERO)
                self.set(w2, remainder)
            count = k >> (gcd.design.steps.bit_length() - 1)
            self.offer(
                gcd.request, a=remainder.value, b=modulus.value, scale=y2.value, iterations=count
            )
            self.wait(gcd.result.valid)
            for number, letter in ((w1, "f"), (y1, "d"), (w2, "g"), (y2, "e")):
                name = f"raw_{letter}"
                self.set(number, Operand(gcd.result.payload[name], name))
            self.take(gcd.result)

        with self.section("quotients"):
            for s, w, y in (self.first, self.second):
                self.set(remainder, a * w - c * y)
                self.division.divide_exactly(remainder, s)

        # Without divsteps s₁ is a, and s₂ can be as long as c. So reduce it modulo s₁.
        with self.section("lopsided"), self.when(k == 0):
            self.set(remainder, s2)
            self.division.prepare(a)
            self.division.divide(remainder, s2)
            self.set(w2, w2 - s2 * modulus)
            self.set(s2, remainder)

    def _compose(self) -> None:
        """The form on that basis. A negative b is the inverse class, and so is its square."""
        (a, b, c), (s1, w1, y1), (s2, w2, y2) = self.form, self.first, self.second
        self.set(b, (((s1 * s2 + y1 * w2) << 1) + self.modulus).negated_if(b.negative))
        self.set(a, s1 * s1 + w1 * y1)
        self.set(c, s2 * s2 + w2 * y2)
        self.let(self.done, self.done + 1)
