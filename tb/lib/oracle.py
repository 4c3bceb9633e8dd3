"""Judging one answer of a core: by the golden model, by GMP, and by its promised latency."""

from functools import cache

import gmpy2  # type: ignore[import-untyped]

from ...model import Design, Request, Result, Status
from ...model.bezout import minimal_pair
from ...model.contract import is_taken
from ...model.stimulus.requests import most_iterations
from ...rtl import make_engine


def fixed_count(design: Design, request: Request) -> int | None:
    """The iterations that ``request`` takes whatever its operands, or ``None`` if they decide."""
    if design.with_step_count and request.iterations:
        return request.iterations
    if design.constant_time or (design.has_mode and request.constant_time):
        return design.worst_case(request.operand_bits)
    return None


class Oracle:
    """Checks the answers of the core ``design``. Only the model judges a result's raw state.

    NOT_CONVERGED is a fault even where the model agrees, unless the core ``may_give_up`` or the
    request asked for fewer iterations than the worst case.

    Attributes:
        max_cycles: No job that :class:`Requests` draws takes more cycles than this.
    """

    def __init__(self, design: Design, *, may_give_up: bool = False) -> None:
        self.design = design
        self._cycles = cache(make_engine(design).cycles_at)
        self.max_cycles = self._cycles(most_iterations(design), 0)[-1]
        self._may_give_up = may_give_up

    def deadline(self, request: Request) -> int:
        """The most cycles that ``request`` may take."""
        count = fixed_count(self.design, request) or self.design.worst_case()
        return self._cycles(count, request.operand_bits)[-1]

    def check(self, request: Request, result: Result, cycles: int) -> None:
        """Raises ``AssertionError`` unless ``result`` is right and came on time."""
        expected = self.design.model(request)
        assert result == expected, f"{request} gave {result}, and the model {expected}"
        assert self.is_true(request, result), f"{request} gave {result}, which GMP denies"

        allowed = self._cycles(result.iterations, request.operand_bits)
        assert cycles in allowed, f"{request} took {cycles} cycles, which is not in {allowed}"
        if count := fixed_count(self.design, request):
            assert result.iterations == count, f"{request} gave {result}, not {count} iterations"
            # The only choice that a fixed count leaves is the time for Montgomery form.
            choices = 2 if self.design.has_montgomery else 1
            on_time = len(allowed) == choices and cycles == allowed[-1 if request.montgomery else 0]
            assert on_time, f"{request} took {cycles} cycles in constant time"

    def is_true(self, request: Request, result: Result) -> bool:
        """Whether ``result`` keeps the contract, with no help from the engine's model."""
        a, b = request.a, request.b
        blank = not (result.gcd or result.x or result.y)
        if not is_taken(self.design, request):
            return result.status is Status.BAD_OPERANDS and blank
        if result.status is Status.NOT_CONVERGED:
            return (self._may_give_up or self._is_cut_short(request)) and blank

        gcd, x, y = map(int, gmpy2.gcdext(a, b))
        scale = self._scale(request)
        if result.status is not (Status.OK if gcd == 1 else Status.NO_INVERSE):
            return False
        if self.design.inverse_only:
            return result.x == (scale * x % b if gcd == 1 else 0)
        return (
            result.gcd == gcd
            and result.y is not None
            and a * result.x + b * result.y == scale * gcd
            and (0 <= result.x < b if b else result.x == scale)
            and (scale != 1 or minimal_pair(a, b, gcd, result.x) == (x, y))
        )

    def _is_cut_short(self, request: Request) -> bool:
        count = fixed_count(self.design, request)
        return count is not None and count < self.design.worst_case(request.operand_bits)

    def _scale(self, request: Request) -> int:
        """What ``request`` has the coefficients multiplied by."""
        if self.design.has_montgomery and request.montgomery:
            return 1 << (request.operand_bits or self.design.width)
        return request.scale if self.design.with_scale else 1
