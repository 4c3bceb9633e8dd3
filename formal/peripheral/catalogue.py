"""The peripheral's proofs that hold for any engine. A design only gives them a register map."""

from functools import partial

from ...model import MIN_WIDTH, Design
from .buses import transfers
from .call import call
from .fault import fault
from .job import job
from .spi import frames
from .wipe import wipe

# Between them these have every register and every choice of timing. A window of three words leaves
# a gap in the map, and at 32 bits only the signed results need a second word.
_JUMP = Design(
    engine="jump", width=32, steps=1, with_scale=True, with_step_count=True, with_raw_state=True
)
_PM = Design(width=MIN_WIDTH, even=2, odd=2)
_SICT = Design(engine="sict", width=72, inverse_only=True)
# Two words, with bytes of 0 in each, which firmware may leave out.
_BUILT_IN = Design(engine="jump", modulus=2**33 + 13, steps=1, with_scale=True)
_CHECKING = Design(engine="jump", width=MIN_WIDTH, steps=1, self_check=True)
# The top bit of its MODULUS is set, as RESULT.VALID would be. So one frame can raise `pop`.
_POLY = Design(engine="poly", ring="3:x^4+x^2-x-1")

HARNESSES = {
    "call-built-in": partial(call, _BUILT_IN),
    "job-built-in": partial(job, _BUILT_IN),
    "wipe-built-in": partial(wipe, _BUILT_IN, "wishbone"),
    "call-sict": partial(call, _SICT),
    "call-jump": partial(call, _JUMP),
    "call-pm": partial(call, _PM),
    "call-self-check": partial(call, _CHECKING),
    "job-jump-debug": partial(job, _JUMP, debug=True),
    "job-pm": partial(job, _PM),
    "job-sict": partial(job, _SICT),
    "bus-axi4-lite": partial(transfers, _SICT, "axi4-lite"),
    "bus-apb": partial(transfers, _JUMP, "apb", debug=True),
    "bus-wishbone": partial(transfers, _SICT, "wishbone", debug=True),
    "fault-wishbone": partial(fault, _CHECKING, "wishbone"),
    "bus-spi": partial(frames, _PM),
    "bus-spi-poly": partial(frames, _POLY),
}
