"""A bare core shows nothing but results, takes nothing but requests, and keeps nothing."""

from collections.abc import Callable, Sequence
from functools import partial

from amaranth.hdl import Cat, Const, Mux, Signal, Value

from ...host.sim.netlist import netlist
from ...model import Design
from ...rtl.engines import engine_class
from ...rtl.one_shot import OneShotEngine
from ..lib.harness import Copy, Harness
from ..lib.verilog import declarations, flip_flops, is_spared, ram_storage
from .jobs import JobMonitor, copies_agree


def residue(design: Design) -> Harness:
    """From any state, with any inputs and no reset before:

    - After one clock edge, the result's fields are zero unless it is valid.
    - Every flip-flop has its initial value after a reset, and after the edge that takes a job's
      last result. That leaves out an engine whose numbers are public, and the extent of a RAM.
    - If a request is one transfer, it also has after an edge that finds no request to take.

    Where wide registers have their own copies of the wipe, the very first edge after power-up only
    makes those agree, unless it is a reset.

    The flip-flops are those of the Verilog's text, not those that the generator found.
    """
    ports, kind = netlist(design), engine_class(design)
    h = Harness(ports.verilog, induction=1, reach=2, upsets=True)
    core = h.place("core")
    payload = Cat(core[f"result_{field.name}"] for field in ports.result)
    with h.m.If(h.past(1) & ~core["result_valid"]):
        h.claim("zero_unless_valid", payload == 0)
        h.cover("answer_hidden", core.matching(r"engine\.answer_\w+") != 0)
    if kind.PUBLIC:
        return h

    holds = {path: core[path] == initial for path, initial in flip_flops(ports.verilog).items()}
    clean = Signal()
    h.m.d.comb += clean.eq(Cat(fact for path, fact in holds.items() if not is_spared(path)).all())
    ending = core["result_valid"] & core["result_ready"]
    if any(field.name == "last" for field in ports.result):
        ending &= core["result_last"]
    settled: Value = Const(1)
    if "engine.wipe0" in declarations(ports.verilog).shapes:
        settled = copies_agree(core)
        h.claim("wipe_copies_agree", ~h.past(1) | settled)
    ending &= settled
    h.claim("cleared_by_reset", ~h.past(core["rst"]) | Cat(holds.values()).all())
    h.claim("cleared_with_result", ~h.past(ending) | clean)
    if issubclass(kind, OneShotEngine):
        waiting = settled & core["request_ready"] & ~core["request_valid"]
        h.claim("stays_clear", ~h.past(waiting) | clean)
    h.cover("result_taken", h.past(ending & ~clean & ~core["rst"]))
    return h


def unaccepted(
    design: Design,
    *,
    units: Sequence[str] = (),
    reads_in_range: Callable[[Design, Copy], Value] = lambda design, core: Const(1),
) -> Harness:
    """After a reset, a request's fields change no output and no storage unless it is accepted.

    Two copies in the same state get the same inputs, but for fields that are not accepted.

    Args:
        units: Modules too large to compare gate by gate. The claim is that their inputs agree.
        reads_in_range: Past a RAM's end, Verilog would give each copy's read any value, so the
            claims leave out the cycles in which this is low.
    """
    ports = netlist(design)
    h = Harness(ports.verilog, induction=1, reach=4, cut=units)
    left = h.place("left")
    accepted = left["request_valid"] & left["request_ready"]
    given: dict[str, Value] = {p: left[p] for p in ("rst", "request_valid", "result_ready")}
    fields = [f"request_{field.name}" for field in ports.request]
    for port in fields:
        given[port] = Mux(accepted, left[port], h.free(f"other_{port}", left[port].shape()))
    right = h.place("right", **given)

    sane = reads_in_range(design, left)
    if issubclass(engine_class(design), OneShotEngine):
        # Only after a reset is a busy core sure to have left the cycle that takes operands.
        jobs = JobMonitor(h, design, left)
        sane &= jobs.reset_seen
        for module in jobs.lemmas.wide_logic():
            h.same_logic(left, right, module)

    same = partial(left.same_as, right)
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


def cleared_ram(design: Design, *, cycles: int) -> Harness:
    """After a wipe, a core has overwritten all that its RAMs held by the time that it is ready.

    Two copies start with any contents in their registers and RAMs, and are reset. By ``residue``,
    that is also what a job's end leaves. They must be ready within ``cycles``, and alike.
    """
    ports = netlist(design)
    h = Harness(ports.verilog, reach=cycles + 1)
    cycle = Signal(range(cycles + 2))
    h.m.d.sync += cycle.eq(cycle + 1)
    left, right = (h.place(name, rst=cycle == 0) for name in ("left", "right"))

    was_ready = Signal()
    is_ready = (cycle > 0) & left["request_ready"]
    h.m.d.sync += was_ready.eq(was_ready | is_ready)
    alike = left.same_as(right, [*flip_flops(ports.verilog), *ram_storage(ports.verilog)])
    h.claim("ready_in_time", (cycle < cycles) | was_ready | is_ready)
    h.claim("overwritten", was_ready | ~is_ready | alike)
    h.cover("different_contents", (cycle == 1) & ~alike)
    return h
