"""The settings that a row's select lines can have, and that every copy of a line repeats it."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from itertools import accumulate, pairwise, product

from ...model import Design
from ...model.divsteps import Jump, jumps
from ...model.jump import goes_downward
from ...rtl.jump.multiples import multiple_slots
from ...rtl.jump.terms import encode, jump_layout, slots, spare_slot
from ..lib.circuit import FlatCircuit, Net
from ..lib.errors import NotProvedError


@cache
def codes(steps: int) -> dict[Jump, int]:
    """The select lines of each jump in the table."""
    return {jump: encode(steps, jump) for jump in dict.fromkeys(jumps(steps).values())}


class RowLines:
    """The lines that a row is given for the next cycle. A setting is a mask of those that are high.

    A row can have any jump in the table, with at most one multiple from each of its slots. There is
    one exception. Where the reducer's moves share a slot with the matrix, a move can only come with
    the row (2^K, 0). The reducer needs that row in any case, and has it once g is zero.

    Attributes:
        path: The row's.
        asked: The nets of the jump's lines, and then those of the multiple's.
        own: The mask of the jump's lines.
        weights: The row (p, q) for each setting of those.
        multiples: The multiple k for each setting of the others.
        slots: The indices in ``asked`` of each slot's lines.
    """

    def __init__(self, circuit: FlatCircuit, design: Design, letters: str, row: int) -> None:
        steps, follows = design.steps, letters != "fg"
        field = jump_layout(steps)[f"row{row}"]
        self.path, self.own = f"engine.loop.{letters}.row{row}", (1 << field.width) - 1
        self.asked = circuit.struct(
            f"engine.loop.chooser.{'jump' if follows else 'next_jump'}_row{row}", field.shape
        )
        if follows:
            self.asked += circuit[f"engine.loop.multiple_finder.multiples_row{row}"]
        self.weights = {
            code >> field.offset & self.own: jump.rows[row] for jump, code in codes(steps).items()
        }
        choices = multiple_slots(design, row) if follows else []
        for_terms, for_multiples = _indices(slots(steps, row), 0), _indices(choices, field.width)
        self.multiples = _multiples(choices, for_multiples)
        self._corrections = range(for_terms[-1][-1] + 1, field.width)
        # In each pair, any setting of the jump's lines can come with any of the multiple's.
        self._pairs: list[tuple[Collection[int], Collection[int]]]
        self._pairs = [(self.weights, self.multiples)]

        spare = spare_slot(steps)
        if follows and row == 0 and goes_downward(design) and spare is not None:
            moves = for_multiples.pop(0)
            for_terms[spare] += moves
            self._pairs = [
                (self.weights, [high for high in self.multiples if not high & _mask(moves)]),
                ([h for h, w in self.weights.items() if w == (1 << steps, 0)], self.multiples),
            ]
        self.slots = for_terms + for_multiples

    def can_be_high(self, lines: int) -> bool:
        """Whether some setting has all of these lines high."""
        parts = (lines & self.own, lines & ~self.own)
        return any(
            all(
                any(part & ~high == 0 for high in settings)
                for part, settings in zip(parts, pair, strict=True)
            )
            for pair in self._pairs
        )

    def copies(self, circuit: FlatCircuit, name: str) -> list[tuple[list[Net], list[Net]]]:
        """Each register with this name, and the lines that it gives, unpacked if need be."""
        found = []
        for path in circuit.paths(rf"{self.path}\.{name}_copy\d+"):
            (unpacked,) = circuit.paths(path.replace("_copy", "_lines")) or [path]
            found.append((circuit[path], circuit[unpacked]))
        return found

    def prove_held(self, circuit: FlatCircuit) -> dict[Net, int]:
        """For each net that repeats one of the lines a cycle later, that line's mask.

        The registers are run on every setting of their lines, with no rest. The corrections have
        one more line, which must be 1 and has no mask.
        """
        groups = {f"slot{index}": list(slot) for index, slot in enumerate(self.slots)}
        masks = {}
        for name, indices in {**groups, "corrections": list(self._corrections)}.items():
            settings = self._settings(_mask(indices))
            wanted = [
                sum((high >> index & 1) << case for case, high in enumerate(settings))
                for index in indices
            ]
            before = {circuit["engine.reducer.rest"][0]: 0}
            before.update(zip((self.asked[index] for index in indices), wanted, strict=True))
            for register, lines in self.copies(circuit, name):
                now = {net: circuit.evaluate(circuit.registers[net], before) for net in register}
                for at, net in enumerate(lines):
                    value, mask = (wanted[at], 1 << indices[at]) if at < len(indices) else (-1, 0)
                    if (circuit.evaluate(net, now) ^ value) % (1 << len(settings)):
                        raise NotProvedError(f"found a wrong select line in {self.path}.{name}")
                    masks[net] = mask
        return masks

    def _settings(self, mask: int) -> list[int]:
        """Every setting of just the lines in ``mask``."""
        found: set[int] = set()
        for pair in self._pairs:
            found.update(map(sum, product(*({high & mask for high in each} for each in pair))))
        return sorted(found)


def _indices(choices: Sequence[Collection[object]], first: int) -> list[list[int]]:
    """For each slot, the index of each of its ``choices``, counting on from ``first``."""
    edges = accumulate(map(len, choices), initial=first)
    return [list(range(start, stop)) for start, stop in pairwise(edges)]


def _mask(indices: Sequence[int]) -> int:
    return sum(1 << index for index in indices)


def _multiples(
    choices: Sequence[Sequence[int]], indices: Sequence[Sequence[int]]
) -> Mapping[int, int]:
    """The multiple for each setting of its lines that has at most one high in each slot."""
    each = [
        [(0, 0), *((1 << index, k) for index, k in zip(lines, slot, strict=True))]
        for lines, slot in zip(indices, choices, strict=True)
    ]
    return {sum(h for h, _ in picks): sum(k for _, k in picks) for picks in product(*each)}
