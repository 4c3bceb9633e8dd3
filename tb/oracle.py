"""Judging one answer of a core: by the golden model, by GMP, and by its promised latency."""

import gmpy2  # type: ignore[import-untyped]

from ..model import Design, Request, Result, Status, pm
from ..model.bezout import minimal_pair
from ..model.bounds import budget
from ..model.contract import is_taken
from .latency import promised_cycles

_MODELS = {"pm": pm.run}


class Oracle:
    """Checks the answers of the core ``design``.

    NOT_CONVERGED is a fault even where the model agrees, unless the core ``may_give_up``.
    """

    def __init__(self, design: Design, *, may_give_up: bool = False) -> None:
        self.design = design
        self._cycles = promised_cycles(design)
        self.max_cycles = self._cycles[-1][-1]
        self._may_give_up = may_give_up

    def check(self, request: Request, result: Result, cycles: int) -> None:
        """Raises ``AssertionError`` unless ``result`` is right and came on time."""
        expected = _MODELS[self.design.engine](self.design, request)
        assert result == expected, f"{request} gave {result}, and the model {expected}"
        assert self._is_true(request, result), f"{request} gave {result}, which GMP denies"

        allowed = self._cycles[result.iterations]
        assert cycles in allowed, f"{request} took {cycles} cycles, which is not in {allowed}"
        if self.design.constant_time or (self.design.has_mode and request.constant_time):
            bits = min(request.operand_bits or self.design.width, self.design.width)
            fixed = self._cycles[budget(self.design).iterations(bits)]
            assert [cycles] == list(fixed), f"{request} took {cycles} cycles in constant time"

    def _is_true(self, request: Request, result: Result) -> bool:
        """Whether ``result`` keeps the contract, with no help from the engine's model."""
        a, b = request.a, request.b
        blank = not (result.gcd or result.x or result.y)
        if not is_taken(self.design, request):
            return result.status is Status.BAD_OPERANDS and blank
        if result.status is Status.NOT_CONVERGED:
            return self._may_give_up and blank

        gcd, x, y = map(int, gmpy2.gcdext(a, b))
        if result.status is not (Status.OK if gcd == 1 else Status.NO_INVERSE):
            return False
        if self.design.inverse_only:
            return result.x == (x % b if gcd == 1 else 0)
        return (
            result.gcd == gcd
            and result.y is not None
            and a * result.x + b * result.y == gcd
            and (0 <= result.x < b if b else result.x == 1)
            and minimal_pair(a, b, gcd, result.x) == (x, y)
        )
