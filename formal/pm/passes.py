"""Each of the finisher's passes does its sum, on every number, and leads to the right next pass.

A pass runs on decision diagrams, with constants in its control and for the few bits that steer it.
So no word is chosen by a function of a whole word, and the diagrams grow in step with the width.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from itertools import product

from ...model import Design
from ...model.pm_sizes import coefficient_excess
from ...rtl.lib.logic import ALL_SET_LATENCY
from ..lib.circuit import Net
from ..lib.diagrams import Diagrams, Word, varies
from ..lib.errors import require, require_cover
from ..lib.symbolic import SymbolicCycle, holding
from ..ports.lemmas import lemmas_for
from .gates import FINISHER, around_the_steps, finisher_numbers, part_paths, total, unknowns

#: The finisher's registers that order its passes. All are zero until it starts.
CONTROL = r"engine\.finisher\.(timer|commit|phase_state|\w+_turn)"

_Words = dict[str, Word]


class _Turn(Enum):
    """What the finisher does next."""

    LOAD = "load"
    SIGN = "sign"
    DOWN = "down"
    UP = "up"
    REST = "rest"


@dataclass(frozen=True)
class _Case:
    """A turn, and the bits that steer it."""

    turn: _Turn
    value_negative: int = 0
    coprime: int = 1
    x_negative: int = 0
    b_is_zero: int = 0


@dataclass(frozen=True)
class _Effect:
    """The numbers that a turn must leave, what must follow it, and the cycles that it must take."""

    numbers: _Words
    following: _Turn
    cycles: int


def passes(design: Design) -> str:
    """From its start, short of a wipe, and with operands that hold still, the finisher:

    - Turns its row into binary.
    - Negates it if its value is negative. An inverse-only core goes by its tests for 1 and −1,
      and makes x zero if both fail.
    - With no bound, subtracts (b, −a) from (x, y) while x is not negative, unless b is zero.
    - Adds (b, −a) if x is negative, or with no bound while it is.
    - Raises ``finishing`` then and at no other time, and keeps those numbers on its ports.

    No turn after the second changes the GCD in any cycle. So the tests of the value have had their
    ``ALL_SET_LATENCY`` cycles when the second turn reads them, and when the result does.

    The covers are that each kind of pass changes some x, and that a result comes.
    """
    finisher = _Finisher(design)
    require(finisher.pass_cycles >= ALL_SET_LATENCY, "found a pass that is too short for a test")
    controls = {_Turn.LOAD: finisher.before_start()}
    waiting, count = [_Turn.LOAD], 0
    for turn in waiting:  # The list grows as turns are reached.
        for case in _cases(design, turn):
            following, control = finisher.check(case, controls[turn])
            waiting += [following] * (following not in controls)
            is_same = controls.setdefault(following, control) == control
            require(is_same, f"found two ways to begin the {following.value} turn")
            count += 1
    for turn in (_Turn.LOAD, _Turn.SIGN, *[_Turn.DOWN] * (not design.has_bound), _Turn.UP):
        require_cover(f"{turn.value}_changes_x", turn in finisher.changing)
    require_cover("result", _Turn.REST in controls)
    return f"{count} cases of {len(waiting)} turns are right for every row"


def most_cycles(design: Design) -> int:
    """From the finisher's start to its result, if x is within ``coefficient_excess``.

    With no bound, x goes down at most that often and once more, and then up once. Or else it goes
    up at most that often. Each of the two directions ends with a cycle that has no pass.
    """
    cycles: int = lemmas_for(design).engine.finisher.pass_cycles
    return 3 * cycles if design.has_bound else (coefficient_excess(design) + 4) * cycles + 2


def _cases(design: Design, turn: _Turn) -> Iterator[_Case]:
    match turn:
        case _Turn.LOAD:
            yield _Case(turn)
        case _Turn.SIGN:
            yield from (_Case(turn, value_negative=bit) for bit in (0, 1))
            if design.inverse_only:
                yield _Case(turn, coprime=0)
        case _Turn.DOWN:
            for sign, zero in product((0, 1), repeat=2):
                yield _Case(turn, x_negative=sign, b_is_zero=zero)
        case _Turn.UP | _Turn.REST:
            yield from (_Case(turn, x_negative=bit) for bit in (0, 1))


class _Finisher:
    """The finisher's gates, with variables for the operands.

    Attributes:
        changing: The turns in which the gates have given an x other than the word that they read.
    """

    def __init__(self, design: Design) -> None:
        self._design, self._circuit, self._diagrams = design, around_the_steps(design), Diagrams()
        self.pass_cycles: int = lemmas_for(design).engine.finisher.pass_cycles
        self.changing: set[_Turn] = set()
        self._numbers = finisher_numbers(design)
        self._operands = self._unknowns(["b"] if design.inverse_only else ["a", "b"])
        self._flags = ["is_one", "is_minus_one"] * design.inverse_only
        self._flags += ["b_is_zero"] * (not design.has_bound)

    def before_start(self) -> _Words:
        """The control as a wipe leaves it."""
        names = [path.removeprefix(f"{FINISHER}.") for path in self._circuit.paths(CONTROL)]
        return {name: [0] * len(self._circuit[f"{FINISHER}.{name}"]) for name in names}

    def check(self, case: _Case, control: _Words) -> tuple[_Turn, _Words]:
        """Runs a turn that begins with ``control``. Returns the next, and its control."""
        numbers, first = self._beginning(case)
        effect = self._effect(case, numbers)
        has_result = effect.following is _Turn.REST and case.turn is not _Turn.REST
        cycle = SymbolicCycle(self._circuit, self._diagrams, self._given({**first, **control}))
        for left in reversed(range(effect.cycles)):
            on_time = cycle[f"{FINISHER}.finishing"] == [has_result and not left]
            require(on_time, f"found a result at the wrong time in the {case.turn.value} turn")
            cycle = cycle.then(self._given({}))
            if "gcd" in numbers and case.turn not in (_Turn.LOAD, _Turn.SIGN):
                is_still = cycle[f"{FINISHER}.gcd_sum"] == list(numbers["gcd"])
                require(is_still, f"found a GCD that changes in the {case.turn.value} turn")

        wanted = _binary(effect.numbers) | self._ports(effect.numbers)
        for name, word in wanted.items():
            is_right = cycle[f"{FINISHER}.{name}"] == list(word)
            require(is_right, f"found a wrong {name} after the {case.turn.value} turn")
        if cycle[f"{FINISHER}.x_sum"] != list(first.get("row_x_sum", first["x_sum"])):
            self.changing.add(case.turn)
        after: _Words = {name: cycle[f"{FINISHER}.{name}"] for name in control}
        is_fixed = not any(varies(bit) for word in after.values() for bit in word)
        require(is_fixed, f"found that the numbers steer the {case.turn.value} turn")
        return effect.following, after

    def _beginning(self, case: _Case) -> tuple[_Words, _Words]:
        """Any numbers that fit ``case``, and the signals that hold them in its first cycle."""
        words = self._unknowns([f"{name}_sum" for name in self._numbers])
        if case.turn is _Turn.LOAD:
            rows = {name: self._unknowns(part_paths(f"row_{name}")) for name in self._numbers}
            totals: _Words = {n: total(self._diagrams, [*row.values()]) for n, row in rows.items()}
            parts = {path: word for row in rows.values() for path, word in row.items()}
            return totals, {**words, **parts, "start": [1]}

        numbers = dict(zip(self._numbers, words.values(), strict=True))
        flags: _Words = {"b_is_zero": [case.b_is_zero]} if case.turn is _Turn.DOWN else {}
        if case.turn is not _Turn.SIGN:
            numbers["x"] = [*numbers["x"][:-1], case.x_negative]
        elif self._design.inverse_only:
            flags["is_minus_one"] = [case.value_negative]
            flags["is_one"] = [case.coprime & ~case.value_negative]
        else:
            numbers["gcd"] = [*numbers["gcd"][:-1], case.value_negative]
        return numbers, {**_binary(numbers), **flags}

    def _effect(self, case: _Case, numbers: _Words) -> _Effect:
        cycles, loops = self.pass_cycles, not self._design.has_bound
        if case.turn is _Turn.LOAD:
            return _Effect(numbers, _Turn.SIGN, cycles)
        if case.turn is _Turn.REST:
            return _Effect(numbers, _Turn.REST, 1)
        if case.turn is _Turn.SIGN:
            return _Effect(self._signed(case, numbers), _Turn.DOWN if loops else _Turn.UP, cycles)
        if case.turn is _Turn.DOWN and not case.x_negative and not case.b_is_zero:
            return _Effect(self._moved(numbers, up=False), _Turn.DOWN, cycles)
        # It takes a cycle to turn from down to up.
        turning = int(case.turn is _Turn.DOWN)
        if case.x_negative:
            following = _Turn.UP if loops else _Turn.REST
            return _Effect(self._moved(numbers, up=True), following, turning + cycles)
        return _Effect(numbers, _Turn.REST, turning + 1 if loops else cycles)

    def _signed(self, case: _Case, numbers: _Words) -> _Words:
        zeros: _Words = {name: [0] * len(word) for name, word in numbers.items()}
        if case.value_negative:
            return {n: self._diagrams.subtract(zeros[n], word) for n, word in numbers.items()}
        return numbers if case.coprime else zeros

    def _moved(self, numbers: _Words, *, up: bool) -> _Words:
        """(x, y) plus (b, −a), or minus that."""
        moved = dict(numbers)
        for name, operand, adds in (("x", "b", up), ("y", "a", not up)):
            if name in numbers:
                word, term = numbers[name], self._operands[operand]
                operation = self._diagrams.add if adds else self._diagrams.subtract
                moved[name] = operation(word, [*term, *[0] * (len(word) - len(term))])
        return moved

    def _ports(self, numbers: _Words) -> _Words:
        width = self._design.width
        return {name: word[: width + (name == "y")] for name, word in numbers.items()}

    def _given(self, words: Mapping[str, Word]) -> dict[Net, int]:
        """A cycle's ``words``, the operands, and unless they say so no start and any flags."""
        named = {"start": [0], **self._unknowns(self._flags), **self._operands, **words}
        return holding(self._circuit, {f"{FINISHER}.{name}": word for name, word in named.items()})

    def _unknowns(self, names: list[str]) -> _Words:
        found = unknowns(self._circuit, self._diagrams, [f"{FINISHER}.{name}" for name in names])
        return dict(zip(names, found.values(), strict=True))


def _binary(numbers: _Words) -> _Words:
    """The registers that hold these numbers, with nothing left to add."""
    return {
        path: word
        for name, value in numbers.items()
        for path, word in zip(part_paths(name), (value, [0] * len(value), [0]), strict=True)
    }
