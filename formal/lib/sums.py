"""Equations between wide words, stated place by place.

With ordinary adders a solver has to reason along every carry chain, and does not finish at 255
bits. Here each equation is a word that is all ones exactly when the equation holds, and each of
its places looks only a few places down. That suits ``Harness.claim_places``.
"""

from collections.abc import Sequence

from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value, signed

from ...model.top_level import TOP
from ...rtl.lib.logic import wire
from ...rtl.writer.convert import to_verilog
from .harness import Copy, Harness


def terms(copy: Copy, prefix: str) -> list[Value]:
    """The two words and the pending bit of the carry-save number whose signals start so."""
    return [copy[prefix + part] for part in ("sum", "carry", "pending")]


def when(condition: Value, values: Sequence[Value]) -> list[Value]:
    """``values`` if ``condition`` holds, and otherwise zeros."""
    return [Mux(condition, value, Const(0, value.shape())) for value in values]


def represents(m: Module, number: Sequence[Value], value: Value) -> Value:
    """Where the :func:`terms` of ``number`` add up to ``value``, modulo their width.

    The three bits of a place give the carry into it, which must be the carry out of the one below.
    """
    x, y, pending = number
    carries = wire(m, "carries", x ^ y ^ value, len(x))
    return wire(m, "represents", ~carries ^ Cat(pending, _majority(x, y, carries)), len(x))


def congruent(m: Module, width: int, left: Sequence[Value], right: Sequence[Value]) -> Value:
    """Where two sums are equal modulo ``2**width``.

    A term on the right crosses over as −x = ~x + 1, or as ~x − 1 if it is a single bit. Rows of
    full adders then reduce the words to two. Each row has room for one single bit.
    """

    def word(value: Value) -> Signal:
        return wire(m, "word", value, width)

    words = [word(t) for t in left if len(t) > 1] + [~word(t) for t in right if len(t) > 1]
    bits = [t for t in left if len(t) == 1] + [~t for t in right if len(t) == 1]
    total = sum(1 if len(t) == 1 else -1 for t in right)
    words += [Const(0, width)] * (max(2, len(bits) + 1) - len(words))
    bits += [Const(0, 1)] * len(words)
    while len(words) > 2:
        x, y, z, *words = words
        words += [word(x ^ y ^ z), word(Cat(bits.pop(0), _majority(x, y, z)))]
    return represents(m, [*words, bits[0]], Const(total % (1 << width), width))


def implies_by_places(m: Module, premise: Value, conclusion: Value) -> Value:
    """Where ``conclusion`` holds, or ``premise`` fails at most four places away.

    If that is everywhere, the one whole equation implies the other.
    """
    doubt = ~premise
    for step in (1, 1, 2):
        doubt = wire(m, "doubt", doubt)
        doubt = (doubt | doubt.shift_left(step) | doubt.shift_right(step))[: len(premise)]
    return wire(m, "implied", conclusion | doubt)


def _majority(x: Value, y: Value, z: Value) -> Value:
    return (x & y) | (x & z) | (y & z)


def against_adders(width: int) -> Harness:
    """The three functions above agree with ordinary addition and implication."""
    m = Module()
    shapes = [width, width, 1, signed(width - 1), width, 1, width, width, 1]
    inputs = [Signal(shape, name=f"term_{i}") for i, shape in enumerate(shapes)]
    # Each list of terms is split at every point. The second has more single bits than rows.
    lists = [range(len(inputs)), (0, 2, 5, 8)]
    splits = {
        f"split_{len(picks)}_{n}": (picks[:n], picks[n:])
        for picks in lists
        for n in range(len(picks) + 1)
    }
    number = inputs[:3]
    outputs = [wire(m, f"is_term_{i}", represents(m, number, inputs[i]).all()) for i in (3, 4)]
    outputs.append(wire(m, "follows", implies_by_places(m, inputs[0], inputs[1]).all()))
    for name, sides in splits.items():
        left, right = ([inputs[i] for i in side] for side in sides)
        outputs.append(wire(m, name, congruent(m, width, left, right).all()))

    h = Harness(to_verilog(m, TOP, inputs + outputs))
    circuit = h.place("circuit")
    values = [circuit[term.name] for term in inputs]

    def equal(*sides: Sequence[int]) -> Value:
        left, right = (sum((values[i] for i in side), Const(0, width))[:width] for side in sides)
        return left == right

    for i in (3, 4):
        h.claim(f"represents_{i}", circuit[f"is_term_{i}"] == equal(range(3), [i]))
    h.claim("implies", ~circuit["follows"] | ~values[0].all() | values[1].all())
    for name, sides in splits.items():
        h.claim(f"congruent_{name}", circuit[name] == equal(*sides))
        h.cover(name, circuit[name] & values[0].any())
    return h
