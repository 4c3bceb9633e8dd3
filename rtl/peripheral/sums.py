"""The words by which software checks a job's transfers."""

from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring

from ...model.registers import GCD_REGISTERS, WORD_BITS, WORD_BYTES
from ..lib.logic import delayed, pieces, wire
from .control import JobControl
from .register_file import RegisterFile, is_at


def show_sums(m: Module, registers: RegisterFile, control: JobControl) -> None:
    """Drives WRITE_SUM, SUMMARY, X_SUM and GCD_SUM.

    No read changes them, since a debugger or a bridge from a wider bus makes reads of its own.
    """
    _sum_writes(m, registers)
    summary = registers.summary
    m.d.comb += [
        summary.verdict.eq(Cat(registers.error.no_inverse, registers.error.bad_operands)),
        summary.answered.eq(control.answered),
        summary.cycles.eq(control.cycles),
        registers.x_sum.eq(_folded(registers.x)),
        registers.gcd_sum.eq(_folded(registers.gcd) if "gcd" in registers.sizes else 0),
    ]


def call_balance(
    m: Module, bus: wiring.PureInterface, stores: Value, pops: Value, vouches: Value
) -> Signal:
    """The words written to CALL_SUM, less those that a call ``stores`` and ``pops``.

    It is a plain sum, since a small processor can add a word in one instruction as it moves it.
    A popped word comes a cycle late, when the bus makes no access, so one adder serves.
    """
    balance, popped = Signal(WORD_BITS, name="balance"), delayed(m, "popped", pops)
    word = wire(m, "counted", Mux(popped, bus.read_data, bus.write_data))
    owes = wire(m, "owes", popped | stores)
    with m.If(owes | vouches):
        m.d.sync += balance.eq(balance + Mux(owes, ~word, word) + owes)
    return balance


def _sum_writes(m: Module, registers: RegisterFile) -> None:
    """Each step can be undone, so one wrong word, offset or set of strobes changes the sum.

    An acknowledgement is left out, since an interrupt handler makes one at any time.
    """
    bus, start = registers.bus, GCD_REGISTERS["command"]["start"].offset
    matters = bus.strobes.any() & (bus.write_data[start] | ~is_at(bus.address, "command"))
    offset, missing = Cat(Const(0, 2), bus.address[2:]), ~bus.strobes << WORD_BITS - WORD_BYTES
    total = Signal(WORD_BITS, name="write_total")
    count = Signal(len(registers.summary.writes), name="write_count")
    with m.If(wire(m, "write_counts", bus.write & matters)):
        m.d.sync += [
            total.eq(total.rotate_left(1) ^ bus.write_data ^ offset ^ missing),
            count.eq(count + 1),
        ]
    m.d.comb += [registers.write_sum.eq(total), registers.summary.writes.eq(count)]


def _folded(window: Value) -> Value:
    words = enumerate(pieces(window, WORD_BITS))
    terms = [word.rotate_left(place) for place, word in words]
    while len(terms) > 1:
        terms = [*terms[2:], terms[0] ^ terms[1]]
    return terms[0]
