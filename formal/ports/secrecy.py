"""A bare core shows nothing but results, takes nothing but requests, and keeps nothing."""

from collections.abc import Callable, Mapping
from functools import partial

from amaranth.hdl import Cat, Const, Mux, Signal, Value

from ...host.sim.netlist import netlist
from ...model import Design
from ...model.jobs import VDF
from ...model.poly import Ring, schedule
from ...rtl.engines import engine_class
from ...rtl.one_shot import OneShotEngine
from ..engines import lemmas_for
from ..jump import catalogue as jump
from ..lib.families import by_name, distinct_presets
from ..lib.harness import Copy, Harness
from ..lib.verilog import flip_flops, ram_storage
from ..pm import catalogue as pm
from ..poly import catalogue as poly
from ..sict import catalogue as sict
from .jobs import JobMonitor

# Rows of several words, whose number is no power of two.
_LONG = Design(engine="poly", ring="7:x^8+3x^5-1", lanes=3)

#: The small cores of every engine.
SMALL: Mapping[str, Design] = {
    **pm.SMALL,
    **jump.NARROW,
    **sict.SMALL,
    **poly.SMALL,
    "vdf-narrow": Design(engine="vdf", width=64),
}


def residue(design: Design) -> Harness:
    """From any state, with any inputs and no reset before:

    - After one clock edge, the result's fields are zero unless it is valid.
    - Every flip-flop has its initial value after a reset, and after the edge that takes a job's
      last result. That leaves out an engine whose numbers are public.
    - If a request is one transfer, it also has after an edge that finds no request to take.

    The flip-flops are those of the Verilog's text, not those that the generator found.
    """
    ports, kind = netlist(design), engine_class(design)
    h = Harness(ports.verilog, induction=1, reach=2)
    core = h.place("core")
    payload = Cat(core[f"result_{field.name}"] for field in ports.result)
    with h.m.If(h.past(1) & ~core["result_valid"]):
        h.claim("zero_unless_valid", payload == 0)
        h.cover("answer_hidden", core["engine.answer"] != 0)
    if kind.PUBLIC:
        return h

    clean = Signal()
    registers = flip_flops(ports.verilog).items()
    h.m.d.comb += clean.eq(Cat(core[path] == initial for path, initial in registers).all())
    ending = core["result_valid"] & core["result_ready"]
    if any(field.name == "last" for field in ports.result):
        ending &= core["result_last"]
    h.claim("cleared_by_reset", ~h.past(core["rst"]) | clean)
    h.claim("cleared_with_result", ~h.past(ending) | clean)
    if issubclass(kind, OneShotEngine):
        h.claim("stays_clear", ~h.past(core["request_ready"] & ~core["request_valid"]) | clean)
    h.cover("result_taken", h.past(ending & ~clean & ~core["rst"]))
    return h


def unaccepted(design: Design) -> Harness:
    """After a reset, a request's fields change no output and no storage unless it is accepted.

    Two copies in the same state get the same inputs, but for fields that are not accepted. The
    squarer's units are too large to compare gate by gate, so there the claim is that their inputs
    stay the same.
    """
    ports = netlist(design)
    units = ["engine.machine", "engine.gcd"] if design.job is VDF else []
    h = Harness(ports.verilog, induction=1, reach=4, cut=units)
    left = h.place("left")
    accepted = left["request_valid"] & left["request_ready"]
    given: dict[str, Value] = {p: left[p] for p in ("rst", "request_valid", "result_ready")}
    fields = [f"request_{field.name}" for field in ports.request]
    for port in fields:
        given[port] = Mux(accepted, left[port], h.free(f"other_{port}", left[port].shape()))
    right = h.place("right", **given)

    sane: Value = Const(1)
    if issubclass(engine_class(design), OneShotEngine):
        # Only after a reset is a busy core sure to have left the cycle that takes operands.
        sane = JobMonitor(h, design, left).reset_seen
        for module in lemmas_for(design).wide_logic(design):
            h.same_logic(left, right, module)
    elif ram_storage(ports.verilog):
        # Past a RAM's end, Verilog would give each copy's read any value.
        depth = schedule.word_count(Ring.parse(design.ring), design.lanes)
        sane = left["engine.rows.sweep.address"] < depth

    same = partial(_same, left, right)
    storage = [*flip_flops(ports.verilog), *ram_storage(ports.verilog)]
    state = [path for path in storage if not path.startswith(tuple(f"{u}." for u in units))]
    unit_inputs, unit_outputs = h.ports_of(units)
    paired = sane & same([*state, *unit_outputs])
    if state:
        h.claim("nothing_latched", ~h.past(paired) | same(state))
    with h.m.If(paired):
        outputs = ["request_ready", "result_valid", *(f"result_{f.name}" for f in ports.result)]
        h.claim("nothing_passed_on", same([*outputs, *unit_inputs]))
        h.cover("different_fields", ~same(fields) & left["request_valid"])
    return h


def cleared_ram(design: Design) -> Harness:
    """After a wipe, a core has overwritten all that its RAMs held by the time that it is ready.

    Two copies start with any contents in their registers and RAMs, and are reset. By ``residue``,
    that is also what a job's end leaves. They must be ready in time, and then be alike.
    """
    ports = netlist(design)
    limit = schedule.word_count(Ring.parse(design.ring), design.lanes) + 10
    h = Harness(ports.verilog, reach=limit + 1)
    cycle = Signal(range(limit + 2))
    h.m.d.sync += cycle.eq(cycle + 1)
    left, right = (h.place(name, rst=cycle == 0) for name in ("left", "right"))

    was_ready = Signal()
    is_ready = (cycle > 0) & left["request_ready"]
    h.m.d.sync += was_ready.eq(was_ready | is_ready)
    alike = _same(left, right, [*flip_flops(ports.verilog), *ram_storage(ports.verilog)])
    h.claim("ready_in_time", (cycle < limit) | was_ready | is_ready)
    h.claim("overwritten", was_ready | ~is_ready | alike)
    h.cover("different_contents", (cycle == 1) & ~alike)
    return h


def harnesses() -> dict[str, Callable[[], Harness]]:
    """The SymbiYosys proofs by name, roughly the slowest first."""
    paged = {
        name: design
        for name, design in {**poly.SMALL, "poly-long": _LONG}.items()
        if not schedule.is_flat(Ring.parse(design.ring), design.lanes)
    }
    return by_name(
        ("residue", residue, {**distinct_presets(), **SMALL}),
        ("unaccepted", unaccepted, SMALL),
        ("cleared-ram", cleared_ram, paged),
    )


def _same(left: Copy, right: Copy, paths: list[str]) -> Value:
    return Cat(left[path] == right[path] for path in paths).all()
