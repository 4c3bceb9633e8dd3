"""Noticing a flipped bit in any register of a circuit, in the cycle in which it flips."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from amaranth.hdl import Cat, Const, Fragment, Module, Signal, Value
from amaranth.hdl._ast import Assign, Concat, Operator, SignalDict, Slice
from amaranth.hdl._xfrm import LHSMaskCollector, StatementTransformer

from .logic import all_equal, documented, keep_apart, wire

#: The module that gathers every check. Its one output is the alarm.
GATHERER = "parity"
#: The register that each guarded module gains.
PARITY_BITS = "parity_bits"
#: The attribute of a flip-flop that is left unguarded, since a check would sample its pin again.
SYNCHRONISER = "async_reg"

# The most flip-flops under one parity bit. More would save little area, and cost gates in series.
_GROUP = 16


class BitHint(NamedTuple):
    """What is known of a register's bit. It changes the check's speed, and never what it notices.

    Attributes:
        place: In one module, bits whose places are close lie close together on the chip.
        delay: How many XOR gates after the earliest bit's its next value settles.
    """

    place: int
    delay: int


#: Some registers, each with a hint for each of its bits.
Hints = Iterable[tuple[Signal, Sequence[BitHint]]]


def guard(circuit: Fragment, alarm: Signal, hints: Hints = ()) -> None:
    """Adds the checks, so that ``alarm`` is high if one flip-flop is not what its last edge wrote.

    The registers are found in the elaborated circuit, so that a new one cannot be forgotten. The
    copies of a register are compared with each other. All other flip-flops are put in groups, each
    with one more that takes the parity of what they take. A part that has its own guard is left to
    that. Whatever resets, wipes or holds a module's registers, beyond their own statements, must do
    so to all of them.

    The parity lies behind the logic that feeds a register. Where that sets the period, ``hints``
    keep each group's wires short, and let its latest bits in last.
    """
    m = Module()
    m.d.comb += alarm.eq(Cat(_guard_each(circuit, SignalDict(hints))).any())
    circuit.add_subfragment(Fragment.get(m, None), GATHERER)


def _guard_each(fragment: Fragment, hints: SignalDict) -> Iterator[Signal]:
    """Guards each module that has registers, and gives the line that it raises."""
    if type(fragment) is not Fragment:
        raise TypeError("parity cannot guard a memory or an instance")
    if any(name == GATHERER for _, name, _ in fragment.subfragments):
        return
    for inner, *_ in fragment.subfragments:
        yield from _guard_each(inner, hints)
    if fragment.statements.get("sync"):
        m = Module()
        upset = wire(m, "upset", Cat(_checks(m, fragment, hints)).any())
        documented(upset, "A flip-flop of that module is not what the last edge wrote.")
        for domain, statements in Fragment.get(m, None).statements.items():
            fragment.add_statements(domain, statements)
        yield upset


def _checks(m: Module, fragment: Fragment, hints: SignalDict) -> Iterator[Value]:
    """Bits that are all low unless one of the module's own flip-flops has flipped."""
    assigned = LHSMaskCollector()
    assigned.visit_stmt(fragment.statements["sync"])
    families: dict[object, list[Signal]] = defaultdict(list)
    for register, mask in assigned.masks():
        if SYNCHRONISER in register.attrs:
            continue
        if mask + 1 != 1 << len(register):
            raise TypeError(f"parity needs all of {register.name} to be a register")
        # Two flip-flops that synthesis had merged would flip together, and keep their parity.
        keep_apart(register)
        copy = re.fullmatch(r"(.*)_copy\d+", register.name)
        families[copy[1] if copy else id(register)].append(register)

    alone = []
    for family in families.values():
        if len(family) > 1:
            yield from (~all_equal(Cat(bits)) for bits in zip(*family, strict=True))
        else:
            alone += family
    if alone:
        yield _parities(m, fragment, alone, hints)


def _parities(m: Module, fragment: Fragment, registers: list[Signal], hints: SignalDict) -> Value:
    """For each group of the registers' bits, whether it disagrees with its parity bit."""
    taken = SignalDict((r, Signal(len(r), name=f"{r.name}_next")) for r in registers)
    statements = fragment.statements["sync"]
    fragment.statements["sync"] = _Moved(taken, others=True).on_statement(statements)
    fragment.add_statements("comb", [value.eq(register) for register, value in taken.items()])
    fragment.add_statements("comb", _Moved(taken, others=False).on_statement(statements))
    m.d.sync += [register.eq(value) for register, value in taken.items()]

    held, written = wire(m, "guarded", Cat(registers)), wire(m, "written", Cat(taken.values()))
    initial = Const.cast(Cat(Const(each.init, len(each)) for each in registers)).value
    bits: list[BitHint] = []
    for register in registers:
        bits += hints.get(register) or [BitHint(len(bits), 0)] * len(register)
    groups = _groups(sorted(range(len(held)), key=lambda index: bits[index].place))
    odd = [sum(initial >> index & 1 for index in group) % 2 for group in groups]
    parity = Signal(len(groups), name=PARITY_BITS, init=sum(b << at for at, b in enumerate(odd)))
    keep_apart(parity)
    m.d.sync += parity.eq(Cat(_xor([(bits[i].delay, written[i]) for i in each]) for each in groups))
    return parity ^ Cat(Cat(held[index] for index in group).xor() for group in groups)


def _groups(indices: Sequence[int]) -> list[list[int]]:
    """Runs of the even indices and of the odd, since neighbours are likeliest to flip together."""
    lanes = [[index for index in indices if index % 2 == lane] for lane in (0, 1)]
    runs = (lane[at:][:_GROUP] for at in range(0, len(indices), _GROUP) for lane in lanes)
    return [run for run in runs if run]


def _xor(waiting: list[tuple[int, Value]]) -> Value:
    """The XOR of some bits, each given with its delay. The latest pass through the fewest gates."""
    while len({delay for delay, _ in waiting}) > 1:
        (_, first), (delay, second), *waiting = sorted(waiting, key=lambda entry: entry[0])
        waiting.append((delay + 1, first ^ second))
    return Cat(bit for _, bit in waiting).xor()


class _Moved(StatementTransformer):
    """The assignments to some registers, made to their stand-ins, or else all the ``others``."""

    def __init__(self, stand_ins: SignalDict, *, others: bool) -> None:
        self._stand_ins, self._others = stand_ins, others

    def on_Assign(self, statement: Assign) -> list[Assign]:  # noqa: N802 (Amaranth's name)
        is_moved = any(each in self._stand_ins for each in statement.lhs._lhs_signals())
        if self._others:
            return [] if is_moved else [statement]
        return [self._target(statement.lhs).eq(statement.rhs)] if is_moved else []

    def _target(self, target: Value) -> Value:
        match target:
            case Slice():
                return self._target(target.value)[target.start : target.stop]
            case Concat():
                return Cat(map(self._target, target.parts))
            case Operator():  # Only a cast can be assigned to.
                return self._target(target.operands[0])
        return self._stand_ins[target]
