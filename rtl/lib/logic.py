"""Small word-wide circuits that several units share."""

from collections.abc import Iterable, Sequence
from math import isqrt

from amaranth.hdl import Cat, Const, Module, Mux, ShapeLike, Signal, Value

#: The cycles from the input of :func:`all_set` to its answer.
ALL_SET_LATENCY = 2

#: The attribute in which a signal has its comment.
COMMENT = "comment"

# Each tool's own way to say "do not merge this register": Yosys, Vivado, Quartus and Synplify.
_KEEP = {"keep": 1, "dont_touch": "true", "preserve": 1, "dont_merge": 1, "syn_preserve": 1}


def documented(signal: Signal, comment: str, /, **fields: str) -> None:
    """Gives ``signal`` the comment that it has where it is a port in the Verilog.

    A component's own ports take theirs from its docstring. This is for any other signal that
    leaves its module. A struct's ``fields`` may each have their own.
    """
    attributes = Value.cast(signal).attrs
    attributes[COMMENT] = comment
    attributes.update({f"{COMMENT}.{name}": text for name, text in fields.items()})


def wire(m: Module, name: str, value: Value, shape: ShapeLike | None = None) -> Signal:
    """``value`` under a name that shows in Verilog and waveforms, cut or extended to ``shape``."""
    signal = Signal(value.shape() if shape is None else shape, name=name)
    m.d.comb += signal.eq(value)
    return signal


def delayed(m: Module, name: str, value: Value) -> Signal:
    """``value`` one cycle later, from a register that has no reset."""
    signal = Signal(value.shape(), name=name, reset_less=True)
    m.d.sync += signal.eq(value)
    return signal


def latched(m: Module, name: str, value: Value, when: Value) -> Signal:
    """What ``value`` was in the last cycle with ``when``, from a register that has no reset."""
    with m.If(when):
        return delayed(m, name, value)


def delayed_by(m: Module, name: str, value: Value, cycles: int) -> Value:
    """``value`` that many cycles later, from registers that a reset clears."""
    for index in range(cycles):
        signal = Signal(value.shape(), name=f"{name}_{index + 1}")
        m.d.sync += signal.eq(value)
        value = signal
    return value


def copied(m: Module, name: str, value: Value, count: int) -> list[Signal]:
    """``value`` one cycle later, from ``count`` registers that each drive a share of its loads.

    Their attributes tell synthesis not to merge them. A tool that has no such attribute can find
    them by the ends of their names. The self-check compares a module's copies of one ``name``.
    """
    copies = [delayed(m, f"{name}_copy{index}", value) for index in range(count)]
    for copy in copies:
        keep_apart(copy)
    return copies


def keep_apart(register: Signal) -> None:
    """Tells synthesis not to merge ``register`` with any other that takes the same."""
    register.attrs.update(_KEEP)


def majority(copies: Sequence[Value]) -> Value:
    """What at least two of three bits are."""
    a, b, c = copies
    return (a & b) | (c & (a | b))


def voted(m: Module, name: str, copies: Sequence[Value]) -> list[Value]:
    """For each of three or more copies of a bit, the majority of it and the next two."""
    triples = zip(copies, [*copies[1:], *copies], [*copies[2:], *copies], strict=False)
    return [wire(m, f"{name}_vote{index}", majority(each)) for index, each in enumerate(triples)]


def add(a: Value, b: Value, carry: Value) -> Value:
    """``a + b + carry``, with its carry out, from one adder."""
    return (Cat(1, a) + Cat(carry, b))[1:]


def carries_out(m: Module, name: str, pairs: Iterable[tuple[Value, Value]]) -> Value:
    """For each pair of words, whether their sum carries out of its top place."""
    return Cat(wire(m, f"{name}{index}", (a + b)[-1]) for index, (a, b) in enumerate(pairs))


def complement(word: Value) -> Value:
    """``−word − 1`` for an unsigned ``word``, with the sign bit that a wider sum extends."""
    return Cat(~word, Const(1, 1)).as_signed()


def one_hot(choices: Iterable[tuple[Value, Value]]) -> Value:
    """The value whose select line is high, or zero if none is. At most one may be."""
    terms = [Mux(select, value, Const(0, value.shape())) for select, value in choices]
    while len(terms) > 1:
        terms = [*terms[2:], terms[0] | terms[1]]
    return terms[0]


def at_most(value: Value, limit: int) -> Value:
    """Whether the unsigned ``value`` is at most ``limit``, with no comparison if it always is."""
    return value <= limit if limit + 1 < 1 << len(value) else Const(1, 1)


def all_equal(word: Value) -> Value:
    """Whether the bits of ``word`` are all 1 or all 0."""
    return word.all() | ~word.any()


def pieces(word: Value, size: int) -> list[Value]:
    """``word`` cut into ``size`` bits at a time, lowest first. The last piece may be shorter."""
    return [word[start : start + size] for start in range(0, len(word), size)]


def all_set(m: Module, name: str, word: Value) -> Signal:
    """Whether every bit of ``word`` was 1, ``ALL_SET_LATENCY`` cycles ago."""
    bits = wire(m, f"{name}_bits", word)
    groups = Cat(piece.all() for piece in pieces(bits, isqrt(len(bits))))
    return delayed(m, name, delayed(m, f"{name}_groups", groups).all())
