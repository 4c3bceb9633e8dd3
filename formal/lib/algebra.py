"""Turning a sum of a circuit's bits into a polynomial in its inputs.

A SAT solver cannot match a tree of adders with a product. But each gate is a polynomial in its
inputs, such as a + b − 2·a·b for XOR. If those replace the gates from the outputs backwards, the
carries cancel as they appear, whatever the shape of the tree, and only the sum itself is left.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from types import MappingProxyType

from .circuit import FlatCircuit, Net
from .errors import NotProvedError

#: Each term is a coefficient and the nets that it multiplies.
Terms = Sequence[tuple[int, Sequence[Net]]]
#: The coefficient of each product of data bits, for each product of select lines, as a mask.
Polynomial = dict[int, dict[frozenset[Net], int]]

_GATES: Mapping[str, Callable[..., Terms]] = {
    "same": lambda a: ((1, (a,)),),
    "not": lambda a: ((1, ()), (-1, (a,))),
    "and": lambda a, b: ((1, (a, b)),),
    "or": lambda a, b: ((1, (a,)), (1, (b,)), (-1, (a, b))),
    "xor": lambda a, b: ((1, (a,)), (1, (b,)), (-2, (a, b))),
    "mux": lambda a, b, s: ((1, (a,)), (-1, (a, s)), (1, (b, s))),
    "sum": lambda a, b, c, out: ((1, (a,)), (1, (b,)), (1, (c,)), (-2, (out,))),
    "carry": lambda a, b, c: ((1, (a, b)), (1, (a, c)), (1, (b, c)), (-2, (a, b, c))),
}

# If this many terms wait for one gate, the carries have not cancelled.
_MAX_TERMS = 20_000


def word_terms(nets: Sequence[Net], *, is_signed: bool = False) -> Terms:
    """The number that has these bits."""
    top = len(nets) - 1
    return [
        (-1 << at if is_signed and at == top else 1 << at, (net,)) for at, net in enumerate(nets)
    ]


def expand(
    circuit: FlatCircuit,
    total: Terms,
    width: int,
    lines: Mapping[Net, int] = MappingProxyType({}),
    can_be_high: Callable[[int], bool] = lambda _: True,
    inputs: Collection[Net] = (),
) -> Polynomial:
    """``total`` modulo ``2**width``, in the nets that no known gate drives.

    Args:
        lines: The mask of each net that is a select line.
        can_be_high: Whether these lines are ever all high. If not, their product is dropped.
        inputs: More nets at which to stop.
    """
    order = _backwards(circuit, (net for _, nets in total for net in nets), set(inputs))
    rank, done, mask = {net: i for i, net in enumerate(order)}, len(order), (1 << width) - 1
    # Each term waits for the first of its gates. Those with none are done.
    waiting: dict[int, dict[tuple[int, frozenset[Net]], int]] = defaultdict(dict)

    def multiply(terms: Terms, by: Iterable[tuple[int, frozenset[Net], int]]) -> None:
        factors = []
        for weight, nets in terms:
            if "0" not in nets:
                high = sum({lines[net] for net in nets if net in lines})
                factors.append((weight, high, {n for n in nets if n != "1" and n not in lines}))
        for selects, bits, coefficient in by:
            for weight, high, more in factors:
                if not high or can_be_high(selects | high):
                    key = (selects | high, bits.union(more))
                    held = waiting[min([rank.get(net, done) for net in key[1]], default=done)]
                    held[key] = (held.get(key, 0) + weight * coefficient) & mask

    multiply(total, [(0, frozenset(), 1)])
    for index, net in enumerate(order):
        held = waiting.pop(index, {})
        if len(held) > _MAX_TERMS:
            raise NotProvedError("found carries that do not cancel")
        if rest := [(selects, bits - {net}, c) for (selects, bits), c in held.items() if c]:
            kind, reads = circuit.gates[net]
            multiply(_GATES[kind](*reads), rest)

    found: Polynomial = defaultdict(dict)
    for (selects, bits), coefficient in waiting[done].items():
        if coefficient:
            found[selects][bits] = coefficient
    return found


def _backwards(circuit: FlatCircuit, outputs: Iterable[Net], inputs: set[Net]) -> list[Net]:
    """The gates behind ``outputs``, breadth first, each after all those that read it."""
    gates = circuit.gates
    if inputs:
        gates = {net: gate for net, gate in gates.items() if net not in inputs}
    cone = list(dict.fromkeys(net for net in outputs if net in gates))
    seen, readers = set(cone), Counter[Net]()
    for net in cone:  # Both lists grow as the walk goes on.
        for read in gates[net][1]:
            readers[read] += 1
            if read in gates and read not in seen:
                seen.add(read)
                cone.append(read)
    order = [net for net in cone if not readers[net]]
    for net in order:
        for read in gates[net][1]:
            readers[read] -= 1
            if read in gates and not readers[read]:
                order.append(read)
    return order
