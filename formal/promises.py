"""What the manual promises of a core, as the facts that its proofs must give.

Each holds from the first reset on, whatever the core held at power-up.
"""

from ..model import Design
from ..model.jobs import GCD
from ..rtl.engines import engine_class

FLAGS = (
    "The status is BAD_OPERANDS exactly when the request breaks a rule of its fields: their"
    " parities, their width or the scale's limit."
)
ZEROS = "The numbers that a result's status does not vouch for are zero."
HANDSHAKE = (
    "The core is ready exactly when it has no job and no RAM left to clear. It offers a result only"
    " for a job, and holds it still until it is taken."
)
LATENCY = "Every job's result comes within the cycles that the Verilog's header states."
ITERATIONS = (
    "A result reports the job's fixed count of iterations, or else those until a value was zero."
)
RAW_STATE = "After a fixed count on good operands, the raw ports give the loop's last numbers."
CONSTANT_TIME = "In constant time, no operand affects when the core is ready or offers a result."
HIDDEN = "The result's ports are zero unless it is valid."
WIPED = (
    "A reset, and the edge that takes a job's result, leave no flip-flop with a trace of the job."
    " That leaves out any RAM, with the word last read from it and how far it has been written."
)
RAM_CLEARED = "A core has overwritten its RAMs by the time that it is ready for the next job."
UNACCEPTED = "A request's fields affect no output and no storage unless it is accepted."
UPSETS = (
    "If any one flip-flop is flipped in any cycle of a job, the result is on offer within two"
    " cycles, with the status NOT_CONVERGED and zeros. The next job is unharmed."
)
VERILOG = "The Verilog is the circuit that Amaranth makes of the generator's source."


def result(design: Design) -> str:
    """That the design's result is right."""
    if design.job is not GCD:
        return "Every result is right."
    modulus = "the built-in modulus" if design.modulus else "b"
    times = " times the scale" if design.with_scale else ""
    if design.inverse_only:
        form = ", or its Montgomery form if that is asked for" if design.has_montgomery else ""
        numbers = f"With OK, x is the inverse of a{times}, fully reduced modulo {modulus}{form}."
    else:
        numbers = (
            f"With either, gcd is their GCD, a*x + b*y is that{times}, and 0 <= x < b unless b is"
            " zero."
        )
    may_give_up = design.with_step_count or not design.has_bound
    unless = ", unless its iterations run out and the status is NOT_CONVERGED" * may_give_up
    return (
        f"For every request that keeps the rules{unless}, the status is OK if a and {modulus} are"
        f" coprime, and NO_INVERSE if not. {numbers}"
    )


def promises(design: Design) -> list[str]:
    """Those for ``design``, the weightiest first."""
    is_integer, is_secret = design.job is GCD, not engine_class(design).PUBLIC
    applies = {
        result(design): True,
        FLAGS: is_integer,
        ZEROS: is_integer,
        ITERATIONS: is_integer,
        RAW_STATE: design.with_raw_state,
        UPSETS: design.self_check,
        HANDSHAKE: True,
        LATENCY: True,
        CONSTANT_TIME: is_secret and design.has_bound,
        HIDDEN: True,
        WIPED: is_secret,
        RAM_CLEARED: is_secret and design.has_ram,
        UNACCEPTED: True,
        VERILOG: True,
    }
    return [promise for promise, does in applies.items() if does]
