"""Running a few gates on a whole list of cases at once."""

from collections.abc import Iterable, Sequence

from .circuit import FlatCircuit, Net


def outputs(
    circuit: FlatCircuit,
    inputs: Sequence[Sequence[Net]],
    cases: Iterable[Sequence[int]],
    nets: Sequence[Net],
) -> list[int]:
    """The unsigned number on ``nets`` in each case. They may depend only on the ``inputs``.

    A case has a number for each of the inputs, which takes that number's low bits.
    """
    columns = list(zip(*cases, strict=True))
    known: dict[Net, int] = {}
    for word, numbers in zip(inputs, columns, strict=True):
        known.update(zip(word, transposed(numbers, len(word)), strict=True))
    count = len(columns[0])
    # A line that is high in every case then shuts the gates that it should.
    known = {net: -1 if bits == (1 << count) - 1 else bits for net, bits in known.items()}
    return transposed([circuit.evaluate(net, known) for net in nets], count) or [0] * count


def transposed(numbers: Sequence[int], width: int) -> list[int]:
    """For each of the low ``width`` places, a number that has that bit of each of ``numbers``."""
    rows = [f"{number % (1 << width):0{width}b}" for number in reversed(numbers)]
    return [int("".join(bits), 2) for bits in zip(*rows, strict=True)][::-1][:width]
