"""The host's side of firmware/timing.c: constant-time calls must take equal cycles on this CPU."""

from collections.abc import Sequence

from board import FIRMWARE
from calls import BITS, PRIME, Call, Way, check
from system import RunError, SimulatedSoc

_MAX_CYCLES_PER_CALL = 2_000_000
_ONES = 2**BITS - 1
_X, _Y = 3**160, 5**109

# Each list starts with an ordinary pair. The others are the ones that a shortcut would favour: no
# inverse, very short numbers, long runs of equal bits, and an operand that is refused.
_ODD = [(_X, PRIME), (0, PRIME), (_X, 3 * _Y), (1, 1), (2 ** (BITS - 1), _ONES), (2**BITS, _Y)]
_EVEN = [(_X, 4 * _Y), (2 * _X, 2 * _Y), (_Y, 10), (1, 2), (_ONES, 2 ** (BITS - 1)), (_X, 0)]
_ANY = [(_X, _Y), (0, 0), (3**60 << 150, 3**90 << 70), (2 * _X, 1), (_ONES, _ONES), (2**BITS, 6)]
_P25519 = [(x, PRIME) for x in (_X, 0, 1, PRIME, PRIME - 1, 2**256 - 1)]
_SYMBOLS = [(_X, PRIME), (2, PRIME), (_X, 3 * _Y), (0, 1), (_ONES - 1, _ONES), (2**BITS, _Y)]
_NARROW = [(3**120, 2**200 - 75), (0, 7), (2**199, 2**200 - 1), (2**200, 3)]

#: A title, a function of firmware/timing.c, a width, and the operands to compare.
Subject = tuple[str, str, int, Sequence[tuple[int, int]]]

SUBJECTS: Sequence[Subject] = (
    ("xgcd_invert, odd m", "xgcd_invert", BITS, _ODD),
    ("xgcd_invert, even m", "xgcd_invert", BITS, _EVEN),
    ("xgcd_invert, 200 bits", "xgcd_invert", 200, _NARROW),
    ("xgcd_invert, in place", "invert_in_place", BITS, _ODD),
    ("xgcd_invert_be", "invert_be", BITS, _ODD),
    ("xgcd_invert_be, 25 B", "invert_be", 200, _NARROW[:-1]),
    ("xgcd_invert_prepared", "invert_prepared", BITS, _ODD),
    ("xgcd_invert_start", "start_and_collect", BITS, _ODD),
    ("xgcd_divide", "divide", BITS, _ODD),
    ("xgcd_invert_p25519", "invert_p25519", BITS, _P25519),
    ("xgcd_gcd", "xgcd_gcd", BITS, _ANY),
    ("xgcd_jacobi", "jacobi", BITS, _SYMBOLS),
)


def run_timing(system: SimulatedSoc, subjects: Sequence[Subject] = SUBJECTS) -> list[str]:
    """Checks each function's results and cycles in each way, and returns a table of the cycles."""
    software_only = {"jacobi", "xgcd_gcd"} if system.design.inverse_only else {"jacobi"}
    groups = {
        f"{title:<24}{way.title:<20}": [
            Call(function, way, a, modulus or b, bits) for a, b in pairs
        ]
        for title, function, bits, pairs in subjects
        for way in Way
        if way is Way.FALLBACK or function not in software_only
        # A core with a built-in modulus is timed on that, in the subjects that start with it.
        for modulus in [None if way is Way.FALLBACK else system.design.built_in_modulus]
        if modulus in (None, pairs[0][1])
        # Its loop polls, so no handler would acknowledge an interrupt.
        if (function, way) != ("start_and_collect", Way.INTERRUPT)
    }
    calls = [call for group in groups.values() for call in group]
    (system.folder / "calls.inc").write_text("".join(map(_in_c, calls)), encoding="ascii")
    outcomes = system.run(FIRMWARE / "timing.c", _MAX_CYCLES_PER_CALL * len(calls))
    check(calls, outcomes)

    cycles = {call: outcome.cycles for call, outcome in zip(calls, outcomes, strict=True)}
    lines = [f"{'The same cycles for all operands':<46}{'CPU cycles':>12}{'operands':>13}"]
    for title, group in groups.items():
        counts = [cycles[call] for call in group]
        if len(set(counts)) > 1:
            raise RunError(f"{' '.join(title.split())} is not constant time: {counts} cycles")
        lines.append(f"  {title}{counts[0]:>12,}{len(counts):>13}")
    return lines


def _in_c(call: Call) -> str:
    def words(number: int) -> str:
        number = call.in_memory(number)
        return ", ".join(hex(number >> shift & 0xFFFFFFFF) for shift in range(0, BITS, 32))

    numbers = f"{{{words(call.a)}}}, {{{words(call.b)}}}"
    return f"{{{call.function}, {call.way.value}, {call.bits}, {numbers}}},\n"
