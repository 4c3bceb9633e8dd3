"""A polynomial inverter's timing does not depend on its operands."""

from amaranth.hdl import Signal

from ...host.sim.netlist import netlist
from ...model import Design, Status
from ...model.poly.schedule import Schedule
from ..lib.harness import Harness

# The registers that steer a job. The lemma that two copies agree on them is proved with the claims.
_CONTROL = r"""(?x) engine\. (
    count | offering_last | answering | push_1 | has_spare
    | rows\. (waiting | working_1 | left | clearing | closing | scaling | inverse_valid)
    | rows\. (lane | padding | holding | past_pivot | slot\d_\w+)
    | rows\.sweep\. (phase_state | address | timer | bottom | top | lane | closing)
)"""


def constant_time(design: Design, *, whole_job: bool) -> Harness:
    """After a reset, no coefficient affects a handshake or ``result_last``.

    The two copies have their own power-up states, RAM included, and their own coefficients, which
    need not be residues. They share the other inputs. The cover is a ``whole_job`` that ends well
    in only one of them, or else just its start.
    """
    ports = netlist(design)
    reach = 20 + (ports.max_cycles if whole_job else Schedule.of(design).word_count)
    # A large table of reciprocals would slow the search for the cover, and no claim depends on it.
    has_table = design.description.has_multipliers(design)
    pivot = ["engine.rows.pivot"] if has_table and not whole_job else []
    h = Harness(ports.verilog, induction=1, reach=reach, cut=pivot)
    left = h.place("left")
    shared = {port: left[port] for port in ("rst", "request_valid", "result_ready")}
    right = h.place("right", **shared)

    reset_seen = Signal()
    h.m.d.sync += reset_seen.eq(reset_seen | left["rst"])
    # The cover keeps to a run with one reset and no stall, which the solver finds far sooner.
    strayed = Signal()
    steady = (left["rst"] == ~reset_seen) & left["request_valid"] & left["result_ready"]
    h.m.d.sync += strayed.eq(strayed | ~steady)
    with h.m.If(reset_seen):
        h.lemma("same_control", left.matching(_CONTROL) == right.matching(_CONTROL))
        h.claim("same_ready", left["request_ready"] == right["request_ready"])
        h.claim("same_valid", left["result_valid"] == right["result_valid"])
        h.claim("same_last", left["result_last"] == right["result_last"])
        if whole_job:
            is_ok, other_is_ok = (copy["result_status"] == Status.OK for copy in (left, right))
            differ = left["result_valid"] & left["result_last"] & is_ok & ~other_is_ok
        else:
            taken = left["request_valid"] & left["request_ready"]
            differ = taken & (left["request_coefficient"] != right["request_coefficient"])
        h.cover("different_operands", differ & ~strayed)
    return h
