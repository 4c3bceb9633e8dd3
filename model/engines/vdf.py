"""The ``vdf`` engine: it squares a form of a class group, again and again."""

from ..jobs import VDF
from ..options import Width
from ..vdf import core
from ..vdf.contract import MAX_VDF_WIDTH, MIN_VDF_WIDTH
from .description import Description, NoBound, never

DESCRIPTION = Description(
    summary="squares class-group forms",
    number=4,
    job=VDF,
    widths=range(MIN_VDF_WIDTH, MAX_VDF_WIDTH + 1),
    groups=(Width,),
    settle=lambda design: {},
    tuning=None,
    no_bound=NoBound({}, "a squaring's cycles depend on its form"),
    model=core.run,
    has_ram=never,
    has_multipliers=never,  # Its products are sums of rows, which are logic.
)
