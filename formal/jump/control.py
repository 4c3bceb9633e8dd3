"""What the proofs about a core's control leave to the solver."""

from ...model import Design
from ..ports.argument import is_narrow
from .binary import sign_of
from .numbers import arithmetic_units

#: The register that says that the operands are bad.
BAD = "engine.bad"


def datapath(design: Design, *, keeps_result: bool = False) -> list[str]:
    """The rows, the conversions and the tests of whole numbers. A claim then holds for any values.

    A narrow core stays whole, so that its covers are runs of the real circuit.

    Args:
        keeps_result: Leaves out the units that keep a result still. With a built-in modulus it
            lies in the word of f, which its row copies in each cycle.
    """
    if is_narrow(design):
        return []
    found = ["x", "coprime", "negate"] + ["y", "gcd", "b_is_zero"] * (not design.inverse_only)
    signals = ["engine.is_zero", sign_of(design, "de")[0], *(f"engine.reducer.{n}" for n in found)]
    signals += [BAD] * (design.with_scale or not design.built_in_modulus)
    is_in_loop = keeps_result and design.built_in_modulus
    kept = ("engine.loop.fg.row0", "engine.loop.chooser") if is_in_loop else ()
    return [path for path in arithmetic_units(design) if path not in kept] + signals
