"""The chooser gives the model's jump and η, in every cycle of a job.

Its gates are cut at the ratio g/f and at the clamped η. Each of the three parts then has few enough
inputs to be run on them all.
"""

from itertools import product

from ...host.sim.netlist import netlist
from ...model import Design
from ...model.divsteps import jumps
from ...model.signed import to_signed
from ...rtl.jump.loop import formats
from ...rtl.jump.terms import jump_layout
from ..lib.cases import outputs
from ..lib.circuit import FlatCircuit
from ..lib.errors import NotProvedError, require_cover
from .lines import codes

_PATH = "engine.loop.chooser"
_LOAD, _REST = "engine.loop.load", "engine.reducer.rest"


def chooser(design: Design) -> str:
    """After a cycle that does not rest, ``jump`` is the model's for η and the next f and g.

    That is if the jump before was the model's and kept η within the width, so that η has moved as
    in the model. If g is zero, it is so for any η. A load sets η to −K, and its jump is the model's
    for that and a zero g. Since a load also shifts g up, that jump only shifts it back and brings η
    to 0. All this is for the cycles of a job, in which there is no wipe.

    The covers are a jump that swaps, and an η that reaches the width.
    """
    units = [f"engine.loop.{name}" for name in (*formats(design), "multiple_finder")]
    circuit = FlatCircuit(netlist(design).verilog, cut=units)
    for prove in (_ratio, _eta, _table):
        prove(circuit, design)
    return f"all {len(jumps(design.steps))} jumps are the model's, and so is eta"


def _ratio(circuit: FlatCircuit, design: Design) -> None:
    size = 1 << design.steps
    inputs = [circuit.get(f"{_PATH}.{name}") for name in ("f", "g", "early_f", "early_g")]
    pairs = list(product(range(1, size, 2), range(size)))
    found = outputs(circuit, inputs, (2 * pair for pair in pairs), circuit[f"{_PATH}.ratio"])
    for (f, g), ratio in zip(pairs, found, strict=True):
        if ratio != g * pow(f, -1, size) % size:
            raise NotProvedError(f"found a wrong ratio for f = {f} and g = {g}")


def _eta(circuit: FlatCircuit, design: Design) -> None:
    """The register and the clamped η, for any η and whatever a jump can do to it."""
    steps, register = design.steps, circuit[f"{_PATH}.eta"]
    written, clamped = circuit.written(register), circuit[f"{_PATH}.clamped_eta"]
    (first,) = outputs(circuit, [circuit[_LOAD]], [(1,)], written)
    if to_signed(first, len(register)) != -steps:
        raise NotProvedError("found a wrong first eta")

    layout, limit = jump_layout(steps), 1 << len(register) - 1
    skipped = layout["negates"].offset
    inputs = [circuit[_LOAD], register, circuit.struct(f"{_PATH}.jump", layout)[skipped:]]
    moves = {(j.negates, j.offset, code >> skipped): j for j, code in codes(steps).items()}
    cases = {
        (0, eta, lines): jump.eta_after(eta)
        for (*_, lines), jump in moves.items()
        for eta in range(-limit, limit)
        if abs(jump.eta_after(eta)) <= design.width
    }
    found = (outputs(circuit, inputs, cases, nets) for nets in (written, clamped))
    for eta, whole, short in zip(cases.values(), *found, strict=True):
        if to_signed(whole, len(written)) != eta:
            raise NotProvedError(f"found a wrong next eta in place of {eta}")
        if _entry(steps, to_signed(short, len(clamped))) != _entry(steps, eta):
            raise NotProvedError(f"found a wrong clamped eta in place of {eta}")
    require_cover("far_eta", {-design.width, design.width} <= set(cases.values()))


def _entry(steps: int, eta: int) -> int:
    """The η whose jumps in the table serve ``eta``."""
    return max(-steps, min(eta, steps - 1))


def _table(circuit: FlatCircuit, design: Design) -> None:
    """The lines that ``jump`` takes, and those that the rows are told a cycle early."""
    steps, layout = design.steps, jump_layout(design.steps)
    held = circuit.written(circuit.struct(f"{_PATH}.jump", layout))
    told = [
        net
        for row in ("row0", "row1")
        for net in circuit.struct(f"{_PATH}.next_jump_{row}", layout[row].shape)
    ]
    inputs = [circuit[path] for path in (_LOAD, _REST, f"{_PATH}.clamped_eta", f"{_PATH}.ratio")]
    limit, idle = 1 << len(inputs[2]) - 1, jumps(steps)[-steps, 0]
    cases = list(product((0, 1), (0, 1), range(-limit, limit), range(1 << steps)))
    cases = [case for case in cases if case[0] or not case[1]]
    found = outputs(circuit, inputs, cases, held + told)
    for (load, _, eta, ratio), lines in zip(cases, found, strict=True):
        code = codes(steps)[idle if load else jumps(steps)[_entry(steps, eta), ratio]]
        if lines != code | code % (1 << len(told)) << len(held):
            raise NotProvedError(f"found a wrong jump for eta = {eta} and g/f = {ratio}")
    # Once g is zero, the clamped η need not be the register's.
    if any(jumps(steps)[eta, 0] != idle for eta in range(-steps, steps)):
        raise NotProvedError("found a jump for a zero g that depends on eta")
    require_cover("swap", any(lines >> layout["negates"].offset & 1 for lines in found))
