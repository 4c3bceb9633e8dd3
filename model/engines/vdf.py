"""The ``vdf`` engine: it squares a form of a class group, again and again."""

from ..jobs import VDF
from ..options import Width
from ..vdf import core
from ..vdf.contract import DISCRIMINANT_WIDTHS
from .description import Description, NoBound, never

DESCRIPTION = Description(
    summary="squares class-group forms",
    number=4,
    job=VDF,
    widths=DISCRIMINANT_WIDTHS,
    groups=(Width,),
    settle=lambda design: {},
    tuning=None,
    no_bound=NoBound({}, "a squaring's cycles depend on its form"),
    model=core.run,
    has_ram=never,
    has_multipliers=never,  # Its products are sums of rows, which are logic.
)
