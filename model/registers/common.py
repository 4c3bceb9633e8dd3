"""The registers that lie alike in every map.

They identify a peripheral, start a job and tell of its end.
"""

from .layout import Access, Field, Register, RegisterMap

#: A meaning for which a listing puts the number of each engine that has the map.
ENGINE_NUMBERS = "The engine's number"


def make_map(
    name: str,
    spelling: str,
    version: tuple[int, int],
    capabilities: tuple[Field, ...],
    own: tuple[Register, ...],
) -> RegisterMap:
    """A map of the ``own`` registers and ``capabilities``, and of those that every map has.

    Adding registers or fields raises the minor ``version``. Any other change raises the major one.
    """
    major, minor = version
    identity = int.from_bytes(spelling.encode("ascii"), "big")
    numbers = (
        Field("minor", 0, f"{minor}. It rises when registers or fields are added.", 16),
        Field("major", 16, f"{major}. A driver must refuse any other.", 16),
    )
    capabilities += (
        Field("debug", 23, "It has the debug mode"),
        Field("engine", 28, ENGINE_NUMBERS, 4),
    )
    identifying = (
        Register("id", 0x00, READ, f"0x{identity:08X}, which spells {spelling}"),
        Register("version", 0x04, READ, "The version of this map", numbers),
        Register("capabilities", 0x08, READ, "What the core was built with", capabilities),
    )
    registers = sorted((*identifying, *_COMMON, *own), key=lambda register: register.offset)
    return RegisterMap(name, identity, major, minor, {r.name: r for r in registers})


def error_register(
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
    return Register("error", 0x1C, READ, "What went wrong since the last start", causes + more)


def status_register(*more: Field) -> Register:
    """STATUS, whose first bits are the same in every map."""
    return Register("status", 0x18, READ, "The job's progress", (*_STATUS, *more))


READ, IDLE, STOPPED = Access.READ, Access.IDLE, Access.STOPPED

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
#: Every map has it at this bit.
CLEARING = Field(
    "clearing", 5, "The core is overwriting its RAM, after a reset or a wipe", needs="ram"
)
STATUS = status_register(CLEARING)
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
DEBUG = (
    Register("debug_stop", 0x30, STOPPED, "Pause at this CYCLES, or 0 for never", needs="debug"),
    Register(
        "debug_select", 0x34, STOPPED, "Which of the loop's numbers to show",
        (Field("number", 0, "Its place in the list that heads the Verilog", 4),),
        needs="debug",
    ),
    Register("debug_format", 0x38, READ, "More about that number", _DEBUG_FORMAT, "debug"),
    Register("debug_sum", 0x3000, READ, "The selected number's sum word", needs="debug"),
    Register("debug_carry", 0x3400, READ, "The selected number's carry word", needs="debug"),
)  # fmt: skip
