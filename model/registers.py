"""The register maps. The hardware, the C header and the manual's tables all come from them.

Each kind of job has a map with an identity of its own, so that no driver takes one for another. The
registers that identify a peripheral, start a job and tell of its end lie alike in all of them.
"""

import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum

WORD_BITS = 32
WORD_BYTES = WORD_BITS // 8
#: The bits of a byte address.
ADDRESS_BITS = 14
#: From one window to the next. A signed result of the widest core needs more than half of it.
WINDOW_BYTES = 0x400
#: In any map's STATUS, the core is still overwriting its RAM. A core with none may leave it at 0.
CLEARING_BIT = 5

#: Those of the GCD engines' map.
IDENTITY = int.from_bytes(b"XGCD", "big")
#: Adding registers or fields raises the minor number. Any other change raises the major one.
MAJOR, MINOR = 1, 1
#: What RECEIPT.SEAL reads after a sound call. A bus that has failed gives all zeros or all ones.
SEAL = 0b10101
#: A meaning for which a listing puts the number of each engine that has the map.
ENGINE_NUMBERS = "The engine's number"


def split_words(number: int, count: int) -> tuple[int, ...]:
    """The lowest ``count`` words of ``number``, the least significant first."""
    kept = number & (1 << WORD_BITS * count) - 1
    return struct.unpack(f"<{count}I", kept.to_bytes(WORD_BYTES * count, "little"))


def join_words(words: Sequence[int]) -> int:
    """The unsigned number that has these ``words``, the least significant first."""
    return int.from_bytes(struct.pack(f"<{len(words)}I", *words), "little")


class Access(Enum):
    """What a write does, and for ``POP`` a read. Each value is the manual's wording."""

    #: It gets an error response.
    READ = "read"
    #: It acts for a cycle. A read gives 0.
    COMMAND = "write"
    #: It is stored.
    ALWAYS = "read, write"
    #: It is stored, unless the core is busy.
    IDLE = "read, write unless busy"
    #: It is stored, unless the core is busy and not paused.
    STOPPED = "read, write unless running"
    #: It is passed on, if the peripheral is ready for it. A read gives 0.
    PUSH = "write when ready"
    #: It gets an error response. A read takes the word that it gives out of the peripheral.
    POP = "read, which consumes"


@dataclass(frozen=True)
class Field:
    """``width`` bits of a register, from bit ``offset`` up.

    Attributes:
        needs: The flag of ``capabilities`` without which a core lacks it, and its bits are 0.
    """

    name: str
    offset: int
    meaning: str
    width: int = 1
    needs: str | None = None

    @property
    def mask(self) -> int:
        """The field's bits, in their places."""
        return ((1 << self.width) - 1) << self.offset


@dataclass(frozen=True)
class Register:
    """A few words or, from ``WINDOW_BYTES`` up, a window of them. The least significant is first.

    Attributes:
        offset: In bytes.
        fields: Its other bits are 0. With no fields, it is one number.
        needs: The flag of ``capabilities`` without which it is unmapped.
        init: What a writable one holds after a reset or a wipe.
        words: Its size, unless it is a window.
    """

    name: str
    offset: int
    access: Access
    meaning: str
    fields: tuple[Field, ...] = ()
    needs: str | None = None
    init: int = 0
    words: int = 1

    @property
    def is_window(self) -> bool:
        """Whether its size depends on the design."""
        return self.offset >= WINDOW_BYTES

    def __getitem__(self, name: str) -> Field:
        return {field.name: field for field in self.fields}[name]

    def word(self, **values: int) -> int:
        """The word that has these ``values`` in their fields, and 0 in the others."""
        return sum(value << self[name].offset for name, value in values.items())

    def split(self, word: int) -> dict[str, int]:
        """The value of each field in ``word``."""
        return {field.name: (word & field.mask) >> field.offset for field in self.fields}


@dataclass(frozen=True)
class RegisterMap:
    """The registers of one kind of job.

    Attributes:
        name: That of the kind.
        identity: What ID reads.
        major: Like ``minor``, a field of VERSION.
        registers: Every one that such a core can have, by name, in the order of their addresses.
    """

    name: str
    identity: int
    major: int
    minor: int
    registers: Mapping[str, Register]

    def for_core(self, capabilities: Mapping[str, int]) -> "RegisterMap":
        """The map without the fields that a core with these ``capabilities`` lacks."""

        def trimmed(register: Register) -> Register:
            fields = (f for f in register.fields if f.needs is None or capabilities[f.needs])
            return replace(register, fields=tuple(fields))

        return replace(self, registers={name: trimmed(r) for name, r in self.registers.items()})


def _make_map(
    name: str,
    identity: int,
    version: tuple[int, int],
    capabilities: tuple[Field, ...],
    own: tuple[Register, ...],
) -> RegisterMap:
    """A map of the ``own`` registers and ``capabilities``, and of those that every map has."""
    major, minor = version
    spelling = identity.to_bytes(WORD_BYTES, "big").decode("ascii")
    numbers = (
        Field("minor", 0, f"{minor}. It rises when registers or fields are added.", 16),
        Field("major", 16, f"{major}. A driver must refuse any other.", 16),
    )
    capabilities += (
        Field("debug", 23, "It has the debug mode"),
        Field("engine", 28, ENGINE_NUMBERS, 4),
    )
    identifying = (
        Register("id", 0x00, _READ, f"0x{identity:08X}, which spells {spelling}"),
        Register("version", 0x04, _READ, "The version of this map", numbers),
        Register("capabilities", 0x08, _READ, "What the core was built with", capabilities),
    )
    registers = sorted((*identifying, *_COMMON, *own), key=lambda register: register.offset)
    return RegisterMap(name, identity, major, minor, {r.name: r for r in registers})


def _error(
    *more: Field,
    no_inverse: str,
    bad_operands: str,
    not_converged: str,
    unsupported: str,
    ignored_write: str = "A write or a start came while busy. The job is unharmed.",
) -> Register:
    """ERROR, whose causes have the same bits in every map."""
    causes = (
        Field("no_inverse", 0, no_inverse),
        Field("bad_operands", 1, bad_operands),
        Field("not_converged", 2, not_converged),
        Field("unsupported", 3, unsupported),
        Field("ignored_write", 4, ignored_write),
    )
    return Register("error", 0x1C, _READ, "What went wrong since the last start", causes + more)


def _status(*more: Field) -> Register:
    """STATUS, whose first bits are the same in every map."""
    return Register("status", 0x18, _READ, "The job's progress", (*_STATUS, *more))


_READ, _IDLE, _STOPPED = Access.READ, Access.IDLE, Access.STOPPED

_COMMAND = (
    Field("start", 0, "Start a job, and drop the last one's result, errors and interrupt"),
    Field("wipe", 1, "Abort any job, and reset every register. It overrides the other bits."),
    Field("acknowledge", 2, "Clear STATUS.INTERRUPT"),
    Field("resume", 3, "Go on after a pause"),
)
_STATUS = (
    Field("busy", 0, "A job has started and has not ended"),
    Field("done", 1, "A job has ended, well or not"),
    Field("paused", 2, "The debug mode has stopped the job, which is still busy"),
    Field("interrupt", 3, "A job has ended or paused since the last acknowledgement"),
)
_DEBUG_FORMAT = (
    Field("bits", 0, "Its width, or 0 if the core has no such number", 16),
    Field("pending", 16, "A carry into its lowest place"),
)
_COMMON = (
    Register("command", 0x14, Access.COMMAND, "Write 1 to act", _COMMAND),
    Register(
        "interrupt", 0x28, Access.ALWAYS, "The interrupt's mask",
        (Field("enable", 0, "Let STATUS.INTERRUPT raise irq"),),
    ),
)  # fmt: skip
_DEBUG = (
    Register("debug_stop", 0x30, _STOPPED, "Pause at this CYCLES, or 0 for never", needs="debug"),
    Register(
        "debug_select", 0x34, _STOPPED, "Which of the loop's numbers to show",
        (Field("number", 0, "Its place in the list that heads the Verilog", 4),),
        needs="debug",
    ),
    Register("debug_format", 0x38, _READ, "More about that number", _DEBUG_FORMAT, "debug"),
    Register("debug_sum", 0x3000, _READ, "The selected number's sum word", needs="debug"),
    Register("debug_carry", 0x3400, _READ, "The selected number's carry word", needs="debug"),
)  # fmt: skip

_GCD_CAPABILITIES = (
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
    Register("owner", 0x48, _IDLE, "Software's name for the kept modulus", needs="keeping"),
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
    Register("write_sum", 0x50, _READ, "A sum of the writes since the wipe", needs="self_check"),
    Register("summary", 0x54, _READ, "The job in one word", _SUMMARY, "self_check"),
    Register("x_sum", 0x58, _READ, "A sum of the words of X", needs="self_check"),
    Register("gcd_sum", 0x5C, _READ, "That of GCD, or 0 without BEZOUT", needs="self_check"),
    Register(
        "call_sum", 0x60, Access.COMMAND, "Adds to the sum that a call's seal needs",
        needs="self_check",
    ),
)  # fmt: skip
_GCD = (
    *_DEBUG,
    *_CALLS,
    *_SUMS,
    _status(),
    Register("max_cycles", 0x0C, _READ, "No job takes more cycles than this"),
    Register("config", 0x10, _IDLE, "How to run the next job", _CONFIG),
    _error(
        _FAULT,
        no_inverse="The GCD is above 1. A core with BEZOUT still gives GCD, X and Y.",
        bad_operands="The parities are wrong, an operand, width or scale is too large, "
        "or a core with BUILT_IN got another modulus or width",
        not_converged="The loop ran out of iterations",
        unsupported="CONFIG asks for what the core lacks, so no job ran",
    ),
    Register("cycles", 0x20, _READ, "The job's cycles, from request to result"),
    Register("iterations", 0x24, _READ, "The loop's iterations"),
    Register(
        "step_count", 0x2C, _IDLE, "The job's own count",
        (Field("iterations", 0, "Run exactly this many, or 0 for the usual count", 16),),
        needs="step_count",
    ),
    Register("a", 0x0400, _IDLE, "The first operand: the number to invert"),
    Register("b", 0x0800, _IDLE, "The second operand: the modulus"),
    Register("scale", 0x0C00, _IDLE, "At most B. It resets to 1.", needs="scale", init=1),
    Register("x", 0x1000, _READ, "The coefficient of A: the inverse"),
    Register("y", 0x1400, _READ, "The coefficient of B, in n + 1 signed bits", needs="bezout"),
    Register("gcd", 0x1800, _READ, "The GCD", needs="bezout"),
    Register("raw_f", 0x2000, _READ, "The last f, in n + 1 signed bits", needs="raw_state"),
    Register("raw_g", 0x2400, _READ, "The last g, in n + 1 signed bits", needs="raw_state"),
    Register("raw_d", 0x2800, _READ, "The last d, in n + 2 signed bits", needs="raw_state"),
    Register("raw_e", 0x2C00, _READ, "The last e, in n + 2 signed bits", needs="raw_state"),
)  # fmt: skip
GCD_MAP = _make_map("gcd", IDENTITY, (MAJOR, MINOR), _GCD_CAPABILITIES, _GCD)
#: The GCD engines' registers.
REGISTERS = GCD_MAP.registers

_VDF_CAPABILITIES = (Field("width", 0, "The discriminant's width n, in bits", 16),)
_VDF = (
    *_DEBUG,
    _status(),
    Register("max_cycles", 0x0C, _READ, "PROGRESS rises, or the job ends, within this many cycles"),
    _error(
        no_inverse="After PROGRESS squarings, a and b have a common factor",
        bad_operands="D is not 1 modulo 4, a and b make no form of D, or a number is too large",
        not_converged="A loop ran out of iterations",
        unsupported="Always 0",
    ),
    Register("squarings", 0x40, _IDLE, "T: how many times to square the form", words=2),
    Register("progress", 0x48, _READ, "The squarings done so far", words=2),
    Register("cycles", 0x50, _READ, "The job's cycles so far", words=2),
    Register("a", 0x0400, _IDLE, "The form's a, in h bits: half of n, rounded up"),
    Register("b", 0x0800, _IDLE, "The form's b, in h + 1 signed bits"),
    Register("discriminant", 0x0C00, _IDLE, "The magnitude of the negative D, in n bits"),
    Register("result_a", 0x1000, _READ, "The reduced result's a, in h bits"),
    Register("result_b", 0x1400, _READ, "Its b, in h + 1 signed bits"),
    Register("result_c", 0x1800, _READ, "Its c, in n bits"),
)
VDF_MAP = _make_map("vdf", int.from_bytes(b"XVDF", "big"), (1, 0), _VDF_CAPABILITIES, _VDF)

_POLY_CAPABILITIES = (Field("degree", 0, "The modulus's degree p", 16),)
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
_POLY = (
    Register("max_cycles", 0x0C, _READ, "Every job takes this many cycles"),
    _status(
        Field("ready", 4, "The job has started, and takes the rest of its p coefficients"),
        Field(
            "clearing",
            CLEARING_BIT,
            "The core is overwriting its rows, after a reset, a wipe or a start",
        ),
    ),
    _error(
        no_inverse="The operand is 0, or has a factor in common with the modulus",
        bad_operands="A word for OPERAND was q or more, or lacked some of its strobes",
        not_converged="Always 0",
        unsupported="Always 0",
        ignored_write="A word for OPERAND came without READY, or a start while the core computed",
    ),
    Register("cycles", 0x20, _READ, "The job's cycles, from its last coefficient to its result"),
    Register("ring", 0x40, _READ, "More of what the core was built with", _RING),
    Register("modulus", 0x44, _READ, "The ring's monic modulus", _MODULUS),
    Register("operand", 0x48, Access.PUSH, "The next coefficient, from x^(p - 1) down, in [0, q)"),
    Register("result", 0x4C, Access.POP, "The inverse's next coefficient, in that order", _RESULT),
)
POLY_MAP = _make_map("poly", int.from_bytes(b"XPLY", "big"), (1, 0), _POLY_CAPABILITIES, _POLY)
