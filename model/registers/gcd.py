"""The map of the GCD engines."""

from .common import DEBUG, IDLE, READ, STATUS, error_register, make_map
from .layout import Access, Field, Register

#: What RECEIPT.SEAL reads after a sound call. A bus that has failed gives all zeros or all ones.
SEAL = 0b10101

_CAPABILITIES = (
    Field("width", 0, "The operands' width n, in bits", 16),
    Field("constant_time", 16, "It can run in constant time"),
    Field("variable_time", 17, "It can stop early"),
    Field("bezout", 18, "It gives the GCD and both coefficients, and takes an even B if A is odd"),
    Field("scale", 19, "It multiplies the coefficients by SCALE"),
    Field("step_count", 20, "It can run a given number of iterations"),
    Field("raw_state", 21, "It gives the loop's last values"),
    Field("montgomery", 22, "It can give an inverse in Montgomery form"),
    Field("calls", 24, "It can take an inversion as a call"),
    Field("keeping", 25, "It can keep a modulus from one call to the next"),
    Field("built_in", 26, "It has one modulus built in, which B reads as, and flags any other"),
    Field("self_check", 27, "It notices a flipped flip-flop, and has the sums", needs="self_check"),
)
_CONFIG = (
    Field("operand_bits", 0, "A width that both operands fit, or 0 for n", 16),
    Field("variable_time", 16, "Allow an early stop. With 0, a job takes constant time or fails."),
    Field("montgomery", 17, "Multiply the inverse by 2 to the power of the job's width"),
)
_CALL = (
    Field(
        "operand_bits", 0, "The numbers' width, from 1 to n. It sets how many words each has.", 16
    ),
    *_CONFIG[1:],
    Field("big_endian", 24, "A number's highest word comes first, and each has its bytes reversed"),
    Field("scaled", 25, "A scale follows the modulus. It needs SCALE."),
    Field("keep", 26, "The modulus and the scale stay for more calls. It needs KEEPING."),
    Field("built_in", 27, "The modulus is the built-in one, and is not sent. It needs BUILT_IN."),
)
_RECEIPT = (
    Field("verdict", 0, "0 for an inverse, 1 for none, and 2 for bad operands", 2),
    Field("clearing", 2, "The core has RAM, which is clear only once STATUS.CLEARING is 0"),
    Field("seal", 3, f"{SEAL} if the call was sound. If not, the whole word is 0.", 5),
    Field("cycles", 8, "The job's CYCLES", 24),
)
# A read that consumes has 64 bytes to itself, since a bridge may read all of its bus's wider word.
_CALLS = (
    Register("call", 0x40, Access.PUSH, "Opens a call, after a wipe", _CALL, "calls"),
    Register(
        "operand", 0x44, Access.PUSH, "A call's next word. The last starts the job.", needs="calls"
    ),
    Register(
        "result", 0x80, Access.POP, "The inverse's next word, or 0 if there is none", needs="calls"
    ),
    Register("receipt", 0xC0, Access.POP, "Ends a call, and clears its numbers", _RECEIPT, "calls"),
    Register("owner", 0x48, IDLE, "Software's name for the kept modulus", needs="keeping"),
    Register(
        "fingerprint", 0x4C, Access.PUSH,
        "Stored before the modulus. A different one after it closes the call.",
        needs="keeping",
    ),
)  # fmt: skip
_FAULT = Field(
    "fault", 5,
    "A flip-flop flipped, so the core wiped itself. It runs no job until COMMAND.WIPE.",
    needs="self_check",
)  # fmt: skip
_SUMMARY = (
    Field("verdict", 0, "ERROR.NO_INVERSE and ERROR.BAD_OPERANDS again", 2),
    Field("answered", 2, "The core has run a job to its end"),
    Field("writes", 4, "The writes that WRITE_SUM has taken, modulo 16", 4),
    Field("cycles", 8, "CYCLES again", 24),
)
_SUMS = (
    Register("write_sum", 0x50, READ, "A sum of the writes since the wipe", needs="self_check"),
    Register("summary", 0x54, READ, "The job in one word", _SUMMARY, "self_check"),
    Register("x_sum", 0x58, READ, "A sum of the words of X", needs="self_check"),
    Register("gcd_sum", 0x5C, READ, "That of GCD, or 0 without BEZOUT", needs="self_check"),
    Register(
        "call_sum", 0x60, Access.COMMAND, "Adds to the sum that a call's seal needs",
        needs="self_check",
    ),
)  # fmt: skip
_OWN = (
    *DEBUG,
    *_CALLS,
    *_SUMS,
    STATUS,
    Register("max_cycles", 0x0C, READ, "No job takes more cycles than this"),
    Register("config", 0x10, IDLE, "How to run the next job", _CONFIG),
    error_register(
        _FAULT,
        no_inverse="The GCD is above 1. A core with BEZOUT still gives GCD, X and Y.",
        bad_operands="The parities are wrong, an operand, width or scale is too large, "
        "or a core with BUILT_IN got another modulus or width",
        not_converged="The loop ran out of iterations",
        unsupported="CONFIG asks for what the core lacks, so no job ran",
    ),
    Register("cycles", 0x20, READ, "The job's cycles, from request to result"),
    Register("iterations", 0x24, READ, "The loop's iterations"),
    Register(
        "step_count", 0x2C, IDLE, "The job's own count",
        (Field("iterations", 0, "Run exactly this many, or 0 for the usual count", 16),),
        needs="step_count",
    ),
    Register("a", 0x0400, IDLE, "The first operand: the number to invert"),
    Register("b", 0x0800, IDLE, "The second operand: the modulus"),
    Register("scale", 0x0C00, IDLE, "At most B. It resets to 1.", needs="scale", init=1),
    Register("x", 0x1000, READ, "The coefficient of A: the inverse"),
    Register("y", 0x1400, READ, "The coefficient of B, in n + 1 signed bits", needs="bezout"),
    Register("gcd", 0x1800, READ, "The GCD", needs="bezout"),
    Register("raw_f", 0x2000, READ, "The last f, in n + 1 signed bits", needs="raw_state"),
    Register("raw_g", 0x2400, READ, "The last g, in n + 1 signed bits", needs="raw_state"),
    Register("raw_d", 0x2800, READ, "The last d, in n + 2 signed bits", needs="raw_state"),
    Register("raw_e", 0x2C00, READ, "The last e, in n + 2 signed bits", needs="raw_state"),
)  # fmt: skip
GCD_MAP = make_map("gcd", "XGCD", (1, 1), _CAPABILITIES, _OWN)
GCD_REGISTERS = GCD_MAP.registers
