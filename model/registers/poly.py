"""The map of the polynomial inverter."""

from .common import CLEARING, READ, error_register, make_map, status_register
from .layout import Access, Field, Register

_CAPABILITIES = (Field("degree", 0, "The modulus's degree p", 16),)
_RING = (
    Field("prime", 0, "The coefficients' prime q", 16),
    Field("lanes", 16, "The coefficients that one clock works on", 16),
)
_MODULUS = (
    Field("constant", 0, "Its constant term, in [0, q)", 15),
    Field("linear", 16, "Its coefficient of x, in [0, q)", 15),
    Field("other_terms", 31, "It has a term between that and its leading x^p"),
)
_RESULT = (
    Field("coefficient", 0, "A residue in [0, q), or 0 after a flagged job", 16),
    Field("last", 30, "It is the constant term"),
    Field("valid", 31, "This read took a coefficient. If not, the whole word is 0."),
)
_OWN = (
    Register("max_cycles", 0x0C, READ, "Every job takes this many cycles"),
    status_register(
        Field("ready", 4, "The job has started, and takes the rest of its p coefficients"),
        Field(
            "clearing",
            CLEARING.offset,
            "The core is overwriting its rows, after a reset, a wipe or a start",
        ),
    ),
    error_register(
        no_inverse="The operand is 0, or has a factor in common with the modulus",
        bad_operands="A word for OPERAND was q or more, or lacked some of its strobes",
        not_converged="Always 0",
        unsupported="Always 0",
        ignored_write="A word for OPERAND came without READY, or a start while the core computed",
    ),
    Register("cycles", 0x20, READ, "The job's cycles, from its last coefficient to its result"),
    Register("ring", 0x40, READ, "More of what the core was built with", _RING),
    Register("modulus", 0x44, READ, "The ring's monic modulus", _MODULUS),
    Register("operand", 0x48, Access.PUSH, "The next coefficient, from x^(p - 1) down, in [0, q)"),
    Register("result", 0x4C, Access.POP, "The inverse's next coefficient, in that order", _RESULT),
)
POLY_MAP = make_map("poly", "XPLY", (1, 0), _CAPABILITIES, _OWN)
