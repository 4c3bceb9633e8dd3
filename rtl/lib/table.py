"""A Python function as a circuit."""

from collections.abc import Callable, Sequence
from itertools import product

from amaranth.hdl import Cat, Const, Mux, Value


def table(function: Callable[..., int], arguments: Sequence[Value]) -> Value:
    """``function`` of unsigned ``arguments`` as a circuit, from its value at every point.

    It is a tree of multiplexers. The first argument's lowest bit works the one at the output, so
    put first whatever settles last.
    """

    def tree(results: list[int], bits: Value) -> Value:
        if len(set(results)) == 1:
            return Const(results[0])
        low, high = results[::2], results[1::2]
        if low == high:
            return tree(low, bits[1:])
        return Mux(bits[0], tree(high, bits[1:]), tree(low, bits[1:]))

    # The first argument changes fastest, as in the number that `Cat` makes of them.
    points = product(*(range(1 << len(argument)) for argument in reversed(arguments)))
    return tree([function(*reversed(point)) for point in points], Cat(arguments))
