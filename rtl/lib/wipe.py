"""Clearing every register of a circuit at once, including those that have no reset."""

from collections.abc import Collection, Sequence
from typing import TypeAlias

from amaranth.hdl import Elaboratable, Fragment, MemoryInstance, ResetInserter, Signal, Value

# Amaranth's own ResetInserter finds registers with this, but it passes over the reset-less ones.
from amaranth.hdl._xfrm import LHSMaskCollector

#: A register, or a component, which stands for those of its registers that are not listed too.
Part: TypeAlias = Signal | Elaboratable


class SparedByWipe:
    """Marks a component whose registers no secret reaches, and which must outlast a wipe."""


def wiped(
    circuit: Elaboratable,
    wipe: Value,
    platform: object,
    *,
    skip_memories: bool = False,
    apart: Sequence[tuple[Value, Collection[Part]]] = (),
) -> Fragment:
    """``circuit``, with each register taking its initial value at an edge where ``wipe`` is high.

    Any reset does the same: the domain's, or one that a user's ``ResetInserter`` adds later.
    The registers are found in the elaborated circuit, so that a new one cannot be forgotten.
    A memory is refused, unless ``skip_memories`` says that the circuit goes on to overwrite its
    words and its read ports' registers. Only a :class:`SparedByWipe` keeps its registers.
    ``apart`` lists other lines, each with the parts that obey it instead.
    """
    fragment = Fragment.get(circuit, platform)
    _give_resets(fragment, skip_memories)
    return _Wiper(wipe, apart)(fragment)


class _Wiper(ResetInserter):
    def __init__(self, wipe: Value, apart: Sequence[tuple[Value, Collection[Part]]]) -> None:
        super().__init__(wipe)
        self._lines = [wipe, *(line for line, _ in apart)]
        self._line_of = {id(part): i for i, (_, parts) in enumerate(apart, 1) for part in parts}
        self._usual = 0  # The line of the component that is being visited.

    def _insert_control(self, fragment: Fragment, domain: str, assigned: LHSMaskCollector) -> None:
        groups = [LHSMaskCollector() for _ in self._lines]
        for register, mask in assigned.masks():
            groups[self._line_of.get(id(register), self._usual)].lhs[register] = mask
        for line, group in zip(self._lines, groups, strict=True):
            if group.lhs:
                self.controls[domain] = line
                super()._insert_control(fragment, domain, group)

    def on_fragment(self, fragment: Fragment) -> Fragment:
        origins, outer = fragment.origins or (), self._usual
        if any(isinstance(origin, SparedByWipe) for origin in origins):
            return fragment
        self._usual = next((self._line_of[id(o)] for o in origins if id(o) in self._line_of), outer)
        fragment, self._usual = super().on_fragment(fragment), outer
        return fragment


def _give_resets(fragment: Fragment, skip_memories: bool) -> None:
    if skip_memories and isinstance(fragment, MemoryInstance):
        return
    if type(fragment) is not Fragment or fragment.statements.keys() - {"comb", "sync"}:
        raise TypeError("a wipe cannot clear a memory, an instance or another clock domain")
    assigned = LHSMaskCollector()
    assigned.visit_stmt(fragment.statements.get("sync", []))
    for register, _ in assigned.masks():
        register._reset_less = False
    for inner, *_ in fragment.subfragments:
        _give_resets(inner, skip_memories)
