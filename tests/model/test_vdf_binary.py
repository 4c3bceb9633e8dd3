"""The engine's way of squaring, and the bounds that its registers rely on."""

import math
from random import Random

import pytest

from xgcd.model import Design
from xgcd.model.vdf import Form
from xgcd.model.vdf.binary import nearly_reduced_square, short_basis
from xgcd.tb.vdf.jobs import any_form


@pytest.mark.parametrize("width", [64, 67, 256])
def test_the_square_is_right_and_fits(width):
    random, checked = Random(width), 0
    while checked < 1000:
        request = any_form(Design(engine="vdf", width=width), random, 1)
        form = Form.from_ab(-request.discriminant, request.a, request.b).reduced()
        if math.gcd(form.a, form.b) != 1:
            continue
        checked += 1
        first, second = short_basis(form)
        assert first.w * second.y - second.w * first.y == abs(form.b)
        assert max(abs(first.w), abs(first.y), abs(second.y)) <= abs(form.b)
        assert max(abs(first.s), abs(second.s)) < 2 << form.a.bit_length()
        square = nearly_reduced_square(form)
        assert max(square.a, abs(square.b), square.c).bit_length() <= width + 5
        assert square.reduced() == form.squared()
