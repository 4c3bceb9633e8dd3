"""The map of the squarer."""

from .common import DEBUG, IDLE, READ, STATUS, error_register, make_map
from .layout import Field, Register

_CAPABILITIES = (Field("width", 0, "The discriminant's width n, in bits", 16),)
_OWN = (
    *DEBUG,
    STATUS,
    Register("max_cycles", 0x0C, READ, "PROGRESS rises, or the job ends, within this many cycles"),
    error_register(
        no_inverse="After PROGRESS squarings, a and b have a common factor",
        bad_operands="D is not 1 modulo 4, a and b make no form of D, or a number is too large",
        not_converged="A loop ran out of iterations",
        unsupported="Always 0",
    ),
    Register("squarings", 0x40, IDLE, "T: how many times to square the form", words=2),
    Register("progress", 0x48, READ, "The squarings done so far", words=2),
    Register("cycles", 0x50, READ, "The job's cycles so far", words=2),
    Register("a", 0x0400, IDLE, "The form's a, in h bits: half of n, rounded up"),
    Register("b", 0x0800, IDLE, "The form's b, in h + 1 signed bits"),
    Register("discriminant", 0x0C00, IDLE, "The magnitude of the negative D, in n bits"),
    Register("result_a", 0x1000, READ, "The reduced result's a, in h bits"),
    Register("result_b", 0x1400, READ, "Its b, in h + 1 signed bits"),
    Register("result_c", 0x1800, READ, "Its c, in n bits"),
)
VDF_MAP = make_map("vdf", "XVDF", (1, 0), _CAPABILITIES, _OWN)
