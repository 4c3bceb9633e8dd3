"""A sealed receipt vouches for the whole of its call."""

from amaranth.hdl import Cat, Const, Mux, Signal, Value

from ...model import Design, Status
from ...model.registers import GCD_REGISTERS, SEAL, WORD_BITS
from ..lib.harness import Harness
from .built_in import follow_built_in
from .device import PeripheralCopy
from .progress import BusJobMonitor, stored_words
from .request import expected_request

# From the cycle after a number's last word to the first in which a result can be read.
_QUICKEST_JOB = 3


def call(design: Design) -> Harness:
    """After the first reset, for any engine and any accesses:

    - RECEIPT is sealed exactly if a call's accesses have all come in their turn, with nothing
      between them that could change the job, and the engine has a verdict. If that is
      BAD_OPERANDS, a number must have been too wide, or a scale sent. A built-in modulus must
      have been left out or sent as it is, and at the core's width. With the self-check, the words
      written to CALL_SUM must add up to those that have moved and SUMMARY. Otherwise it reads 0.
    - The engine has then taken one request since the last wipe or receipt. It held the words that
      were sent and the options of CALL, a scale of 1 if none was sent, and no step count.
    - Until a call is spoilt, the job's registers hold what it has sent, and so a kept modulus.
    - RESULT gives the words of the engine's x in their order, or 0 unless its status is OK.

    The bus is Wishbone, with no assumption, as for :func:`~.job.job`. No flip-flop flips.
    """
    # The covers need a reset and CALL, and then two calls with a modulus between them.
    words = -(-design.width // WORD_BITS)
    reach = 4 + 2 * words * (1 + design.with_scale) + 2 * (4 * words + _QUICKEST_JOB + 1)
    reach += 4 * design.self_check
    device = PeripheralCopy(design, "wishbone", debug=False, engine=False, reach=reach, induction=3)
    if design.self_check:
        device.h.assume("engine_has_no_fault", ~device["engine.faulty"])
        device.h.lemma("no_report", ~(device.reset.seen & device["fault.reported"]))
    job = BusJobMonitor(device)
    job.state_followed(device.h.lemma)
    follow_built_in(device, job)
    _registers_hold_the_call(device, job)
    _requests(device, job)
    _answers(device, job)
    _covers(device, job)
    return device.h


def _is_unspoilt(device: PeripheralCopy, job: BusJobMonitor) -> Value:
    return device.reset.seen & ~job.wiped & (job.call.is_fresh | job.call.is_open)


def _registers_hold_the_call(device: PeripheralCopy, job: BusJobMonitor) -> None:
    h, call = device.h, job.call
    options = sum(field.mask for field in GCD_REGISTERS["config"].fields)
    held = {**call.sent, "config": Mux(call.is_open, call.asked & options, 0), "step_count": 0}
    with h.m.If(_is_unspoilt(device, job)):
        for name in filter(device.sizes.__contains__, held):
            h.claim(f"{name}_is_as_sent", Cat(stored_words(device, name)) == held[name])


def _requests(device: PeripheralCopy, job: BusJobMonitor) -> None:
    """Records each request that the engine takes, and compares the record at the receipt."""
    h, call, m = device.h, job.call, device.h.m
    takes = device["engine.request_valid"] & device["engine.request_ready"]
    count = Signal(2, name="requests_taken")
    m.d.sync += count.eq(Mux(job.wiped, 0, count + (takes & ~count.all())))
    with m.If(_is_unspoilt(device, job)):
        h.lemma("requests_taken", count == job.running | job.answered)

    is_sealed = h.past(device.reset.over & device.read & device.at("receipt"))
    is_sealed &= device.read_data.any()
    h.claim("sealed_call_made_one_request", ~is_sealed | (h.past(count) == 1))
    for name, due in expected_request(device.design, call.sent, call.asked, Const(0, 16)).items():
        given = device[f"engine.request_{name}"]
        taken = Signal(len(given), name=f"taken_{name}")
        m.d.sync += taken.eq(Mux(takes, given, taken))
        h.claim(f"sealed_request_{name}", ~is_sealed | h.past(taken == due))
        with m.If(_is_unspoilt(device, job) & count.any()):
            h.lemma(f"taken_{name}", taken == due)


def _answers(device: PeripheralCopy, job: BusJobMonitor) -> None:
    """What the registers of a call read."""
    h, call, status = device.h, job.call, device.result("status")
    word = call.in_bus_order(device["engine.result_x"].word_select(call.place, WORD_BITS))
    fields = {"verdict": status, "seal": Const(SEAL), "cycles": device["control.cycles"]}
    receipt = sum(value << GCD_REGISTERS["receipt"][name].offset for name, value in fields.items())
    answers = {
        "result": Mux(call.moves["x"] & (status == Status.OK), word, 0),
        "receipt": Mux(call.ends, receipt, 0),
        **dict.fromkeys(("call", "operand", "fingerprint"), Const(0)),
    }
    for name, answer in answers.items():
        was_read = h.past(device.reset.over & device.read & device.at(name))
        h.claim(f"{name}_reads", ~was_read | (device.read_data == h.past(answer)))


def _covers(device: PeripheralCopy, job: BusJobMonitor) -> None:
    h, call = device.h, job.call
    is_repeated = Signal(name="call_is_repeated")
    h.m.d.sync += is_repeated.eq(~call.wiped & (is_repeated | call.forgotten))
    is_full = Cat(number[-WORD_BITS:].any() for number in call.sent.values()).all()
    is_full &= call.option("scaled") == device.design.with_scale
    with h.m.If(device.reset.over):
        h.cover("sealed", call.ends & ~call.option("keep") & ~call.option("big_endian"))
        h.cover("sealed_again", call.ends & is_repeated & is_full & call.option("big_endian"))
        h.cover("unsealed", device.read & device.at("receipt") & job.answered & ~call.is_open)
        if device.design.self_check:
            h.cover("unbalanced", call.could_end & ~call.is_balanced)
        if device.design.modulus:
            h.cover("sealed_without_modulus", call.ends & call.option("built_in"))
    h.cover("result_shown", h.past(device.reset.over & call.moves["x"]) & device.read_data.any())
