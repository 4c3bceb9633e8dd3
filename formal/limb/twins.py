"""What a limb engine's numbers do not affect, shown by running two copies side by side."""

import re

from amaranth.hdl import Cat, Signal

from ...host.sim.netlist import netlist
from ...model import Design, Status
from ...model.limb.schedule import ARRANGEMENTS
from ..lib.erasing import claim_erased
from ..lib.harness import Copy, Harness
from ..lib.verilog import flip_flops, ram_storage
from .jobs import RequestMonitor, control_harness

_PUBLIC_INPUTS = ("rst", "request_valid", "request_operand_bits", "request_last", "result_ready")
_RAM_CONTROLS = [
    f"engine.{ram}.{port}"
    for ram in ("number_ram", "modulus_ram")
    for port in ("read_address", "write_address", "write_enable")
]

# The registers that steer a job. The lemma that two copies agree on them is proved with the claims.
_CONTROL = r"""(?x) engine\. (
    sequencer\..* | eraser\..* | line_\d | loop\. (slot\d+_\w+ | address)
    | loader\. (begun | loaded | asked_bits | bits | arrived | present | is_lowest | ending | start)
    | loader\. (last_limb | is_full)
    | unloader\. (asking | place | answering | answered_place | answers_last | holding | holds_last)
    | unloader\. (valid | last)
)"""
# The registers that leave their reset values with no job. They follow from constants.
_SETTLING = r"""(?x) engine\. (
    eraser\..* | loader\.bits | sequencer\. (last_but_one | is_last)
    | loop\.row_\w+\. (reciprocal | p | q) _copy\d
)"""


def _twins(h: Harness, design: Design) -> tuple[Copy, Copy, RequestMonitor]:
    """Two copies with their own power-up states and their own numbers, and the same control."""
    left = h.place("left")
    right = h.place("right", **{port: left[port] for port in _PUBLIC_INPUTS})
    jobs = RequestMonitor(h, design, left)
    jobs.lemmas(same_control=left.same_as(right, _registers(design, _CONTROL)))
    return left, right, jobs


def _registers(design: Design, pattern: str) -> list[str]:
    return [path for path in flip_flops(netlist(design).verilog) if re.fullmatch(pattern, path)]


def constant_time(design: Design, *, whole_job: bool = True) -> Harness:
    """After a reset, no limb affects a handshake, ``last``, ``iterations`` or a RAM's addresses.

    The cover is a ``whole_job`` that ends well in only one copy, or else just its offer.
    """
    h = control_harness(design, induction=2, whole_job=whole_job)
    left, right, jobs = _twins(h, design)
    with h.m.If(jobs.reset_seen):
        h.claim("same_ready", left["request_ready"] == right["request_ready"])
        h.claim("same_valid", left["result_valid"] == right["result_valid"])
        h.claim("same_last", left["result_last"] == right["result_last"])
        h.claim("same_iterations", left["result_iterations"] == right["result_iterations"])
        h.claim("same_accesses", left.same_as(right, _RAM_CONTROLS))
        if whole_job:
            is_ok, other_is_ok = (copy["result_status"] == Status.OK for copy in (left, right))
            h.cover("different_operands", left["result_last"] & is_ok & ~other_is_ok)
        else:
            h.cover("different_operands", jobs.waits & (left["request_b"] != right["request_b"]))
    return h


def cleared_ram(design: Design) -> Harness:
    """Whenever the core is ready for a new request, it keeps nothing of any earlier one.

    Every word of its RAMs is zero. And two copies that have had different numbers, in any number
    of jobs that ended or were cut short by a reset, have the same value in every register.
    """
    ports, shape = netlist(design), ARRANGEMENTS[design.multipliers]
    h = Harness(ports.verilog, induction=2, reach=2 * shape.depth(design.width) + 9)
    left, right, jobs = _twins(h, design)
    registers, settling = flip_flops(ports.verilog), _registers(design, _SETTLING)
    stored = ram_storage(ports.verilog)
    words = [path for path in stored if path.endswith("]")]

    is_idle, was_dirty = jobs.sent == 0, Signal()
    for copy in (left, right):
        claim_erased(h, copy, "engine.eraser", words, jobs.reset_seen)
        at_rest = Cat(
            copy[path] == value for path, value in registers.items() if path not in settling
        )
        is_erased = ~is_idle | copy["engine.eraser.erasing"] | (Cat(copy[w] for w in words) == 0)
        jobs.lemmas(
            **{f"{copy.name}_rests": ~is_idle | at_rest.all(), f"{copy.name}_erased": is_erased}
        )
    jobs.lemmas(same_constants=~is_idle | left.same_as(right, settling))

    h.m.d.sync += was_dirty.eq(
        was_dirty | (jobs.reset_seen & ~is_idle & ~left.same_as(right, words))
    )
    with h.m.If(jobs.reset_seen & is_idle & left["request_ready"]):
        h.claim("ram_is_zero", Cat(left[path] for path in stored) == 0)
        h.claim("same_registers", left.same_as(right, registers))
        h.cover("different_contents", was_dirty)
    return h
