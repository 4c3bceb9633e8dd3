"""Searches for the cheapest slots of the jump engine's rows, by simulated annealing.

It prints the entries of the table in rtl/jump/terms.py. The same arguments give the same slots.
"""

import argparse
import math
from collections.abc import Sequence
from random import Random

from xgcd.model.divsteps import jumps
from xgcd.model.engines.jump import MAX_STEPS

#: A term is ± a power of two, and "f" or "g".
Term = tuple[int, str]
Slot = frozenset[Term]

# About the µm² of sky130 cells for each bit of a row: a slot's full adder, a term's share of a
# multiplexer, and what a term costs on top, in area and time, once it needs a third level of gates.
ADDER, TERM, CROWDING = 28, 4, 3
UNCROWDED = 4

# What a row that the slots cannot make adds to their cost.
MISSING = 12

HOT, COLD = 6.0, 0.7


class Row:
    """The weights (p, q) that a row can have. A set of them is an integer, with a bit for each."""

    def __init__(self, steps: int, row: int) -> None:
        weights = {jump.rows[row] for jump in jumps(steps).values()}
        powers = [sign << shift for shift in range(1 - row, steps + 1) for sign in (1, -1)]
        self.terms = [(factor, name) for name in "gf" for factor in powers]
        # The reducer needs row 0 to pass f on in one term, which no adder then changes.
        self.needs = frozenset([] if row else [(1 << steps, "f")])
        # No useful sum leaves this grid. Generating a core checks the slots without it.
        self._side = 6 << steps
        self._origin = (self._side + 1) * (self._side // 2)
        self._wanted = sum(1 << (self._origin + p + q * self._side) for p, q in weights)

    def missing(self, slots: Sequence[Slot]) -> int:
        """How many weights are no sum of at most one term from each slot."""
        made = 1 << self._origin
        for slot in slots:
            before = made
            for factor, name in slot:
                shift = factor * self._side if name == "g" else factor
                made |= before << shift if shift > 0 else before >> -shift
        return (self._wanted & ~made).bit_count() + len(self.needs.difference(*slots))


def cost(slots: Sequence[Slot]) -> int:
    sizes = [len(slot) for slot in slots if slot]
    return sum(ADDER + TERM * size + CROWDING * max(size - UNCROWDED, 0) for size in sizes)


def changed(slots: Sequence[Slot], terms: Sequence[Term], random: Random) -> list[Slot]:
    """``slots`` with one term added, dropped, replaced, or moved to another slot."""
    new = list(slots)
    here, there = random.randrange(len(new)), random.randrange(len(new))
    move = random.choice(["add", "drop", "replace", "move"]) if new[here] else "add"
    if move != "add":
        dropped = {random.choice(sorted(new[here]))}
        new[here] -= dropped
    if move == "move":
        new[there] |= dropped
    elif move != "drop":
        new[here] |= {random.choice(terms)}
    return new


def anneal(row: Row, count: int, moves: int, random: Random) -> list[Slot]:
    """The cheapest ``count`` slots that it meets which make every weight, or else none."""
    slots: list[Slot] = [frozenset()] * count
    best: list[Slot] = []
    energy = math.inf
    for move in range(moves):
        allowed = energy - HOT * (COLD / HOT) ** (move / moves) * math.log(1 - random.random())
        new = changed(slots, row.terms, random)
        price = cost(new) + ADDER * new.count(frozenset())
        if price <= allowed and price + MISSING * (missing := row.missing(new)) <= allowed:
            slots, energy = new, price + MISSING * missing
            if not missing and (not best or cost(new) < cost(best)):
                best = new
    return [slot for slot in best if slot]


def search(steps: int, index: int, tries: int, moves: int) -> list[Slot]:
    """The best of several runs, for each count of slots that is worth trying."""
    row, random = Row(steps, index), Random(f"{steps} {index}")
    least = steps // 2 + 1
    runs = (anneal(row, least + i % 3, moves, random) for i in range(3 * tries))
    return min(filter(None, runs), key=cost)


def spelling(slots: Sequence[Slot]) -> tuple[str, ...]:
    """The smallest multiplexers first, since the adders take their inputs in this order."""
    ordered = [sorted(slot, key=lambda t: (t[1] == "f", abs(t[0]), -t[0])) for slot in slots]
    ordered.sort(key=lambda terms: (len(terms), terms))
    return tuple(" ".join(f"{factor}{name}" for factor, name in terms) for terms in ordered)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("steps", nargs="*", type=int, default=range(1, MAX_STEPS + 1))
    parser.add_argument("--tries", type=int, default=4, help="runs for each count of slots")
    parser.add_argument("--moves", type=int, default=30_000, help="moves in a run")
    args = parser.parse_args()
    for steps in args.steps:
        for index in (0, 1):
            slots = search(steps, index, args.tries, args.moves)
            print(f"({steps}, {index}): {spelling(slots)},  # costs {cost(slots)}", flush=True)


if __name__ == "__main__":
    main()
