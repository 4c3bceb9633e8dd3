"""What an engine's behaviour does not depend on, shown by running two copies side by side."""

from collections.abc import Collection, Sequence

from amaranth.hdl import Cat, Mux, Signal, Value

from ...host.sim.netlist import netlist
from ...model import Design, Status
from ..lib.harness import Copy, Harness
from .jobs import JobMonitor
from .lemmas import lemmas_for

#: The fields of a request that constant time hides, where a core has them.
_SECRET = ("a", "b", "scale")


def constant_time(design: Design, *, whole_job: bool = True, cut: Sequence[str] = ()) -> Harness:
    """The operands of constant-time requests affect neither the handshakes nor ``iterations``.

    The cover is a ``whole_job`` on different operands, or just its start where even the shortest
    job is too long for a solver to find. The claims are the same either way. The solver drives the
    modules and signals in ``cut``, in each copy on its own.
    """
    h, left, right, paired = _twins(design, secret=_SECRET, induction=1, cut=cut)
    differed = Signal()
    port = "request_a" if design.modulus else "request_b"
    with h.m.If(left["request_ready"]):
        h.m.d.sync += differed.eq(paired & (left[port] != right[port]))
    with h.m.If(paired):
        if design.has_mode:
            h.assume("asks_for_it", left["request_constant_time"] | ~left["request_ready"])
        for name, fact in lemmas_for(design).same_timing(left, right).items():
            h.lemma(name, fact)
        with h.m.If(left["result_valid"]):
            h.claim("same_iterations", left["result_iterations"] == right["result_iterations"])
        solved = left["result_valid"] & (left["result_status"] == Status.OK)
        h.cover("different_operands", differed & (solved if whole_job else ~left["request_ready"]))
    return h


def no_memory(design: Design) -> Harness:
    """A result and its timing depend on nothing but the request."""
    lemmas = lemmas_for(design)
    h, left, right, paired = _twins(design, secret=(), induction=lemmas.settling())
    results = [f"result_{field.name}" for field in netlist(design).result]
    for module in lemmas.wide_logic():
        h.same_logic(left, right, module)
    with h.m.If(paired):
        for name, fact in lemmas.same_job(left, right).items():
            h.lemma(name, fact)
        with h.m.If(left["result_valid"]):
            h.claim("same_result", left.same_as(right, results))
            h.cover("result", left["result_x"] != 0)
    return h


def _twins(
    design: Design, secret: Collection[str], induction: int, cut: Sequence[str] = ()
) -> tuple[Harness, Copy, Copy, Value]:
    """Two copies that are claimed to keep in step while the last value, ``paired``, is high.

    Each has its own power-up state and its own history, until some cycle in which both are ready.
    From then on they share the reset, and each stream's inputs in the cycles where it can move,
    except for the ``secret`` fields.
    """
    ports, lemmas = netlist(design), lemmas_for(design)
    h = Harness(ports.verilog, induction=induction, reach=lemmas.reach(), cut=cut)
    paired = Signal()
    left = h.place("left")
    shared = {"rst": paired, "result_ready": paired & left["result_valid"]}
    for name in ("valid", *(field.name for field in ports.request)):
        if name not in secret:
            shared[f"request_{name}"] = paired & left["request_ready"]
    inputs = {
        port: Mux(same, left[port], h.free(f"other_{port}", left[port].shape()))
        for port, same in shared.items()
    }
    right = h.place("right", **inputs)

    reset = Cat(JobMonitor(h, design, copy).reset_seen for copy in (left, right)).all()
    both_ready = reset & left["request_ready"] & right["request_ready"]
    h.m.d.comb += paired.eq(h.past(paired) | (both_ready & h.free("pair_now")))
    with h.m.If(paired):
        h.lemma("paired_after_reset", reset)
        h.claim("same_ready", left["request_ready"] == right["request_ready"])
        h.claim("same_valid", left["result_valid"] == right["result_valid"])
    return h, left, right, paired
