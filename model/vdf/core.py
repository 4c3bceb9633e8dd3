"""The golden model of the ``vdf`` engine: its contract, met by plain squaring."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from ..contract import Status
from .contract import SQUARING_BITS, VdfRequest, VdfResult, form_bits
from .forms import Form

if TYPE_CHECKING:
    from ..design import Design


def run(design: Design, request: VdfRequest) -> VdfResult:
    """What a core of this design answers. Raises ``ValueError`` if its ports cannot be so set."""
    check_request(design, request)
    discriminant, a, b = -request.discriminant, request.a, request.b
    if discriminant % 4 != 1 or a == 0 or (b * b - discriminant) % (4 * a):
        return VdfResult(status=Status.BAD_OPERANDS, a=0, b=0, c=0, iterations=0)
    form = Form.from_ab(discriminant, a, b).reduced()
    for done in range(request.iterations):
        if math.gcd(form.a, form.b) != 1:
            return VdfResult(status=Status.NO_INVERSE, a=0, b=0, c=0, iterations=done)
        form = form.squared()
    return VdfResult(status=Status.OK, a=form.a, b=form.b, c=form.c, iterations=request.iterations)


def check_request(design: Design, request: VdfRequest) -> None:
    """Raise ``ValueError`` unless the design is a ``vdf`` one, and each field fits its port."""
    if design.description.model is not run:
        raise ValueError(f"squaring needs the vdf engine, not {design.engine}")
    half = 1 << form_bits(design)
    for name, least, limit in (
        ("discriminant", 0, 1 << design.width),
        ("a", 0, half),
        ("b", -half, half),
        ("iterations", 0, 1 << SQUARING_BITS),
    ):
        if not least <= (value := getattr(request, name)) < limit:
            raise ValueError(f"{name} = {value:#x} does not fit its port on this core ({design})")
