"""A core with the self-check voids any job in which a flip-flop flips."""

from amaranth.hdl import Cat, Mux, Signal, Value

from ...host.sim.netlist import netlist
from ...model import Design, Status
from ...rtl.lib.logic import all_equal
from ...rtl.lib.parity import GATHERER
from .. import promises
from ..lib.harness import Harness
from ..lib.proof import Proof, calculated, inferred, solved
from ..lib.verilog import flip_flops
from .parity import parity

NO_ALARM = "After its first edge, the self-check raises no alarm unless a flip-flop is flipped."
ALARM = "Any one flipped flip-flop raises the self-check's alarm in that same cycle."
VOIDED = (
    "From a cycle with an alarm and at most one wrong copy of a handshake flag, whatever the other"
    " flip-flops hold, the handshakes keep their rules, a job's result is on offer within two"
    " cycles as NOT_CONVERGED and zeros, and the next wipe resets every flip-flop."
)

# The cycles from an alarm to the result.
_DELAY = 2


def proofs(design: Design) -> list[Proof]:
    """Those of the self-check."""
    return [
        calculated(parity, design, gives=[NO_ALARM, ALARM]),
        solved(alarm, design, gives=[VOIDED]),
        inferred(
            "upsets",
            "Before the flip the copies of each flag agree, and a result is offered only for a job."
            " After the wipe the core is as a reset leaves it.",
            assumes=[NO_ALARM, ALARM, VOIDED, promises.HANDSHAKE],
            gives=[promises.UPSETS],
        ),
    ]


def alarm(design: Design) -> Harness:
    """``VOIDED``, for the first alarm of a run that starts in any state, and until the wipe.

    In that state the core has a job or not, and may be offering its result. The solver raises any
    later alarms as it likes.
    """
    ports = netlist(design)
    h = Harness(ports.verilog, induction=_DELAY + 1, reach=_DELAY + 3, upsets=True)
    m, core = h.m, h.place("core")
    age, was_wiped = Signal(range(_DELAY + 1)), Signal()
    flags = {name: core.matching(rf"engine\.{name}_copy\d+") for name in ("busy", "offering")}
    valid, ready = core["result_valid"], core["request_ready"]

    # What the flags should say. They start as their copies' majority.
    is_first = age == 0
    had_job, was_offering = h.free("had_job"), h.free("was_offering")
    wrong = Cat(_differing(flags["busy"], had_job), _differing(flags["offering"], was_offering))
    with m.If(is_first):
        h.assume("alarm", core[f"engine.{GATHERER}.alarm"])
        h.assume("one_wrong_copy", (sum(wrong) <= 1) & (had_job | ~was_offering))
    has_job, stays_valid = Mux(is_first, had_job, 1), Mux(is_first, was_offering, h.past(valid))
    ends = core["rst"] | Mux(has_job, valid & core["result_ready"], ~core["request_valid"])
    m.d.sync += [age.eq(age + (age < _DELAY)), was_wiped.eq(was_wiped | ends)]

    just_wiped = h.past(ends & ~was_wiped)
    others = Cat(core[f"result_{each.name}"] for each in ports.result if each.name != "status")
    with m.If(~was_wiped):
        h.claim("ready_without_a_job", ready == ~has_job)
        h.claim("offered_for_a_job", Mux(is_first, valid == was_offering, valid | ~stays_valid))
        h.claim("offered_in_time", valid | (age < _DELAY))
        with m.If(valid):
            h.claim("status", core["result_status"] == Status.NOT_CONVERGED)
            h.cover("result_of_a_later_cycle", age == _DELAY)
        h.claim("zeros", others == 0)
        with m.If(~is_first):
            h.lemma("remembered", core.matching(r"engine\.fault_copy\d+").all())
            h.lemma("copies_agree", Cat(map(all_equal, flags.values())).all())
    clean = Cat(core[path] == initial for path, initial in flip_flops(ports.verilog).items())
    h.claim("wiped", ~just_wiped | clean.all())
    h.cover("wrong_copy", is_first & wrong.any() & ends & ~core["rst"])
    return h


def _differing(copies: Value, flag: Value) -> Value:
    return copies ^ flag.replicate(len(copies))
