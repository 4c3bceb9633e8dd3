"""Every request ends with a right or flagged result, for any engine.

Three checks add up to that. :func:`flags` deals with the requests that a core does not take.
:func:`all_requests` runs each of the others once, and ``twins.no_memory`` shows that any other run
of a request ends the same way. A solver that searches the requests itself is far slower.
"""

from collections.abc import Iterator
from itertools import product
from math import gcd

from amaranth.hdl import Signal

from ..host.netlist import netlist
from ..host.simulator import open_simulator
from ..model import Design, Request, Result, Status
from .harness import Harness
from .jobs import REACH, Jobs
from .pm import lemmas
from .sby import UnprovedError


def flags(design: Design) -> Harness:
    """The status is ``BAD_OPERANDS`` exactly when the request is not one of :func:`requests`."""
    ports = netlist(design)
    h = Harness(ports.verilog, induction=lemmas.SETTLING, reach=REACH)
    core = h.place("core")
    jobs = Jobs(h, design, core)
    held = {field.name: Signal(field.width, name=field.name) for field in ports.request}
    with h.m.If(core["request_valid"] & core["request_ready"]):
        h.m.d.sync += [signal.eq(core[f"request_{name}"]) for name, signal in held.items()]

    a, b, bits = held["a"], held["b"], held["operand_bits"]
    fits = (bits == 0) | ((bits <= design.width) & ((a | b) >> bits == 0))
    taken = fits & (b[0] if design.inverse_only else a[0] | b[0])
    with h.m.If(jobs.reset_seen & jobs.busy):
        h.lemma("request_held", lemmas.holds_request(core, held))
        with h.m.If(core["result_valid"]):
            h.claim("flags_bad_operands", (core["result_status"] == Status.BAD_OPERANDS) == ~taken)
            h.cover("too_wide", ~fits & b[0])
            h.cover("taken", taken)
    return h


def requests(design: Design) -> Iterator[Request]:
    """Every request that ``design`` takes."""
    modes = (False, True) if design.has_mode else (False,)
    for bits, mode in product(range(design.width + 1), modes):
        for a, b in product(range(1 << (bits or design.width)), repeat=2):
            if b % 2 or (a % 2 and not design.inverse_only):
                yield Request(a, b, constant_time=mode, operand_bits=bits)


def all_requests(design: Design) -> str:
    """Run all of :func:`requests` through the Verilog, and check each result by arithmetic."""
    count = given_up = 0
    with open_simulator(design, backend="verilator") as core:
        for request in requests(design):
            result = core.run(request).result
            count += 1
            if result.status is Status.NOT_CONVERGED and not design.has_bound:
                given_up += 1
            elif not _is_right(request, result):
                raise UnprovedError(f"found a wrong result: {request} gives {result}")
    return f"{count - given_up} right, {given_up} not converged"


def _is_right(request: Request, result: Result) -> bool:
    a, b, x = request.a, request.b, result.x
    divisor = gcd(a, b)
    if result.status is not (Status.OK if divisor == 1 else Status.NO_INVERSE):
        return False
    if result.y is None:
        return x == (pow(a, -1, b) if divisor == 1 else 0)
    return a * x + b * result.y == result.gcd == divisor and (x < b if b else x == 1)
