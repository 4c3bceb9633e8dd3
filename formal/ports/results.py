"""Every request ends with a right or flagged result, for any engine.

:func:`handshake` shows that it gets one result, and :func:`flags` deals with the requests that a
core does not take. :func:`all_requests` runs each of the others once, and ``twins.no_memory`` shows
that any other run of it ends the same way. A solver that searches the requests is far slower.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from math import gcd

from amaranth.hdl import Cat, Value

from ...host.sim.netlist import netlist
from ...host.simulator import open_simulator
from ...model import Design, Request, Result, Status
from ...model.contract import is_taken
from ..lib.errors import NotProvedError
from ..lib.harness import Copy, Harness
from . import contract
from .jobs import JobMonitor, one_core


def handshake(design: Design, *, whole_job: bool = True, cut: Sequence[str] = ()) -> Harness:
    """After the first reset, whatever the inputs do, further resets included:

    - The core is ready exactly when it has no job, and offers a result only for a job.
    - A result stays offered and unchanged until it is taken.
    - With a bound on the iterations, it is offered within ``max_cycles``, ready or not.

    The cover is a ``whole_job``, or just its start where no job is short enough for a solver. The
    solver drives the modules and signals in ``cut``.
    """
    h, core, jobs = one_core(design, cut=cut)
    payload = Cat(core[f"result_{field.name}"] for field in netlist(design).result)
    taken_late = claim_handshake(h, core, jobs, payload)
    h.cover(*(("result_taken_late", taken_late) if whole_job else ("started", jobs.started)))
    return h


def claim_handshake(h: Harness, core: Copy, jobs: JobMonitor, kept: Value) -> Value:
    """Those claims, with ``kept`` for what must hold still. Is a result taken after a wait?"""
    design = jobs.lemmas.design
    if design.has_bound:
        jobs.follow_age()
    valid, ready = core["result_valid"], core["result_ready"]
    stalled, offered = h.past(jobs.reset_seen & valid & ~ready & ~core["rst"]), h.past(kept)

    with h.m.If(jobs.reset_seen):
        h.claim("ready_when_idle", core["request_ready"] == ~jobs.busy)
        h.claim("one_result_per_request", jobs.busy | ~valid)
        if design.has_bound:
            on_time = jobs.age < netlist(design).max_cycles
            h.claim("result_on_time", ~jobs.busy | valid | on_time)
    with h.m.If(stalled):
        h.claim("result_stays_valid", valid)
        h.claim_places("result_holds_still", ~(kept ^ offered))
    return stalled & ready


def flags(design: Design) -> Harness:
    """The status is ``BAD_OPERANDS`` exactly when the core does not take the request."""
    h, core, jobs = one_core(design)
    claim_flags(h, core, jobs, whole_job=True)
    return h


def claim_flags(h: Harness, core: Copy, jobs: JobMonitor, *, whole_job: bool) -> None:
    """That claim. Its covers are as for :func:`handshake`."""
    design = jobs.lemmas.design
    taken = contract.is_taken(design, jobs.request)
    with h.m.If(jobs.reset_seen & jobs.busy):
        h.lemma("request_held", jobs.lemmas.holds_request(core, jobs.request))
        with h.m.If(core["result_valid"]):
            h.claim("flags_bad_operands", (core["result_status"] == Status.BAD_OPERANDS) == ~taken)
    with h.m.If(jobs.started & (core["result_valid"] if whole_job else 1)):
        h.cover("taken", taken)
        # With a built-in modulus, only a scale can be too large, if the port has room.
        modulus = design.built_in_modulus
        if not modulus or (design.with_scale and modulus < (1 << design.width) - 1):
            h.cover("too_wide", ~contract.fits(design, jobs.request) & jobs.request["b"][0])


def requests(design: Design) -> Iterator[Request]:
    """Every request that ``design`` takes. With no bound on its latency, all the others too."""
    if design.with_scale or design.with_step_count:
        raise ValueError(f"there are too many requests to run them all on the {design}")
    modes, forms = ({False, offered} for offered in (design.has_mode, design.has_montgomery))
    widths, operands = range(1 << design.width.bit_length()), range(1 << design.width)
    seconds = operands
    if modulus := design.built_in_modulus:
        widths, seconds = range(1), range(modulus, modulus + 1)
    for bits, mode, form, a, b in product(widths, modes, forms, operands, seconds):
        request = Request(a, b, constant_time=mode, operand_bits=bits, montgomery=form)
        if is_taken(design, request) or not design.has_bound:
            yield request


def all_requests(design: Design) -> str:
    """Run all of :func:`requests` through the Verilog, and check each result by arithmetic."""
    seen: Counter[str] = Counter()
    with open_simulator(design, backend="verilator") as core:
        for request in requests(design):
            result = core.run(request).result
            if not is_taken(design, request):
                kind, right = "refused", result.status is Status.BAD_OPERANDS
            elif result.status is Status.NOT_CONVERGED:
                kind, right = "not converged", _may_give_up(design, request)
            else:
                kind, right = "right", _is_right(design, request, result)
            if not right:
                raise NotProvedError(f"found a wrong result: {request} gives {result}")
            seen[kind] += 1
    return ", ".join(f"{count} {kind}" for kind, count in seen.most_common())


def _may_give_up(design: Design, request: Request) -> bool:
    return not design.has_bound and design.model(request).status is Status.NOT_CONVERGED


def _is_right(design: Design, request: Request, result: Result) -> bool:
    a, b, x = request.a, request.b, result.x
    divisor = gcd(a, b)
    if result.status is not (Status.OK if divisor == 1 else Status.NO_INVERSE):
        return False
    if result.y is None:
        shift = (request.operand_bits or design.width) if request.montgomery else 0
        return x == ((pow(a, -1, b) << shift) % b if divisor == 1 else 0)
    return a * x + b * result.y == result.gcd == divisor and (x < b if b else x == 1)
