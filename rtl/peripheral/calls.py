"""An inversion in the fewest transfers."""

from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import enum, wiring
from amaranth.lib.wiring import In, Out

from ...model import Design, Status
from ...model.registers import ADDRESS_BITS, GCD_REGISTERS, SEAL, WORD_BITS
from ..lib.logic import at_most, pieces, wire
from .control import JobControl
from .jobs.modulus import asks_for_another
from .register_file import BUS, RegisterFile, is_at
from .sums import call_balance

_CALL, _RECEIPT = GCD_REGISTERS["call"], GCD_REGISTERS["receipt"]
_WORD_SHIFT = WORD_BITS.bit_length() - 1
# The registers that outlast the end of a call that keeps its modulus.
_KEPT = ("config", "b", "scale", "owner")


class Phase(enum.Enum, shape=3):  # type: ignore[call-arg]
    """What a call takes next. A ``FRESH`` block takes CALL, and a ``CLOSED`` one only a wipe."""

    FRESH = 0
    MODULUS = 1
    SCALE = 2
    NUMBER = 3
    RESULT = 4
    RECEIPT = 5
    CLOSED = 6


class CallPort(wiring.Component):
    """Turns the accesses of a call into those of an ordinary job, and checks their order.

    A call is a write to CALL, the words of the modulus, any scale and the number to OPERAND, as
    many reads of RESULT once the job is done, and one of RECEIPT. CALL stands for CONFIG, and
    OPERAND and RESULT for the next word of a window. The last operand starts the job, and the
    receipt clears it.

    Anything else that could change the answer closes the call, and so does a write to CALL or
    OPERAND, or a read of RESULT, out of turn. A sealed receipt therefore says that the job had just
    the words that were sent, that each word of its result was read once, and that no reset or wipe
    came between. Any other read of RECEIPT gives 0 and does nothing.

    Software leaves the range check to the device, and so cannot tell if the engine flags a good
    job. The port makes that check too, and seals such a verdict only if it has a reason for it.

    A call may leave out a modulus that is built in. One that sends another, or has another width,
    runs as a flagged job and gets no seal, since its numbers may well have an inverse.

    Attributes:
        can_keep: Whether a call may keep its modulus.
        own_registers: Those that this port answers for, and the register file leaves out.

    Ports:
        bus: The adapter's neutral bus.
        inner: The registers' neutral bus.
        top_bits: CONFIG.OPERAND_BITS, modulo the bits of a word.
        foreign: The call's modulus or width is not the built-in one.
        summary: With the self-check, what SUMMARY reads. A seal then also needs the words written
            to CALL_SUM to add up to this, CALL, the operands and the result.
        answered: High from the engine's result until the next start.
        status: The engine's verdict on that job.
        cycles: Its count of cycles.
        receipt: What RECEIPT reads.
        start: Starts the job, in the cycle after its last word.
        wipe: The bus is reading the receipt of a call that keeps nothing.
        forget: It is reading that of a call that keeps its modulus.
    """

    def __init__(self, design: Design) -> None:
        self._design, self._has_built_in = design, bool(design.built_in_modulus)
        self._width, self._has_ram = design.width, design.has_ram
        # An eraser overwrites all of its RAM, and so cannot spare a modulus there.
        self.can_keep = not design.has_ram
        self.own_registers = ("call", "operand", "result", *["fingerprint"] * self.can_keep)
        self._is_checked = design.self_check
        self.own_registers += ("call_sum",) * self._is_checked
        self._has = {"big_endian": True, "scaled": design.with_scale, "keep": self.can_keep}
        words = range(max(2, -(-design.width // WORD_BITS)))
        self._phase = Signal(Phase, name="phase")
        self._place, self._last = Signal(words, name="place"), Signal(words, name="last_place")
        self._options = {
            name: Signal(name=f"options_{name}") if has else Const(0, 1)
            for name, has in self._has.items()
        }
        self._fingerprint = Signal(WORD_BITS, name="fingerprint")
        self._modulus_overflows = Signal(name="modulus_overflows")
        super().__init__(
            {
                "bus": In(BUS),
                "inner": Out(BUS),
                "top_bits": In(_WORD_SHIFT),
                **({"foreign": In(1)} if self._has_built_in else {}),
                **({"summary": In(WORD_BITS)} if self._is_checked else {}),
                "answered": In(1),
                "status": In(2),
                "cycles": In(_RECEIPT["cycles"].width),
                "receipt": Out(WORD_BITS),
                "start": Out(1),
                "wipe": Out(1),
                "forget": Out(1),
            }
        )

    def connect(self, m: Module, registers: RegisterFile, control: JobControl) -> None:
        """Puts the port in front of the registers, and shows it how the job ends."""
        wiring.connect(m, self.inner, registers.bus)
        error = registers.error
        verdict = Cat(error.no_inverse, error.bad_operands)
        m.d.comb += [
            self.top_bits.eq(registers.config.operand_bits),
            self.answered.eq(control.answered),
            self.status.eq(Mux(error.not_converged, Status.NOT_CONVERGED, verdict)),
            self.cycles.eq(control.cycles),
            registers.receipt.eq(self.receipt),
        ]
        if self._has_built_in:
            m.d.comb += self.foreign.eq(asks_for_another(self._design, registers))
        if self._is_checked:
            m.d.comb += self.summary.eq(registers.summary)

    def kept(self, registers: RegisterFile) -> list[Signal]:
        """The flip-flops, here and in ``registers``, that outlast a call that keeps its modulus."""
        own = (self._phase.as_value(), self._place, self._last, self._fingerprint)
        options = (self._options[name] for name, has in self._has.items() if has)
        stored = (word for name in _KEPT for word in registers.words.get(name, ()))
        return [*own, self._modulus_overflows, *options, *stored]

    def elaborate(self, platform: object) -> Module:
        m = Module()
        bus, phase = self.bus, self._phase
        names = (*self.own_registers, "receipt")
        at = {name: wire(m, f"at_{name}", self._is_at(name)) for name in names}
        is_whole = wire(m, "is_whole", bus.strobes.all())
        is_loading = phase.as_value().matches(Phase.MODULUS, Phase.SCALE, Phase.NUMBER)

        # The accesses that come in their turn.
        is_fresh = (phase == Phase.FRESH) & self._is_possible(m)
        opens = wire(m, "opens", bus.write & at["call"] & is_whole & is_fresh)
        pushes = wire(m, "pushes", bus.write & at["operand"] & is_whole & is_loading)
        pops = wire(m, "pops", bus.read & at["result"] & (phase == Phase.RESULT) & self.answered)
        is_sealed = (phase == Phase.RECEIPT) & (self.status != Status.NOT_CONVERGED)
        is_sealed &= (self.status != Status.BAD_OPERANDS) | self._may_be_bad(m, pushes)
        if self._has_built_in:
            is_sealed &= ~self.foreign
        if self._is_checked:
            vouches = wire(m, "vouches", bus.write & at["call_sum"] & is_whole)
            is_sealed &= call_balance(m, bus, opens | pushes, pops, vouches) == self.summary
        is_sealed = wire(m, "is_sealed", is_sealed)
        ends = wire(m, "ends", bus.read & at["receipt"] & is_sealed)

        self._redirect(m, at, opens | pushes, pops)
        self._open(m, opens)
        self._advance(m, pushes | pops)
        self._end(m, ends, is_sealed)

        # A bridge from a wider bus may write a word's neighbours too, with no strobes.
        writes = wire(m, "writes", bus.write & bus.strobes.any())
        asks = (writes & (at["call"] | at["operand"])) | (bus.read & at["result"])
        closes = (asks & ~(opens | pushes | pops)) | (writes & self._meddles(m))
        if self.can_keep:
            names_modulus = writes & at["fingerprint"]
            closes |= names_modulus & (~is_whole | self._is_other_modulus(m, names_modulus))
        with m.If(wire(m, "closes", closes)):
            m.d.sync += phase.eq(Phase.CLOSED)
        return m

    def _is_at(self, name: str) -> Value:
        return is_at(self.bus.address, name)

    def _asked(self, name: str) -> Value:
        """A field of the word that is being written to CALL."""
        field = _CALL[name]
        return self.bus.write_data[field.offset : field.offset + field.width]

    def _is_possible(self, m: Module) -> Value:
        """Whether the core has the width and the options that CALL is being given."""
        bits = self._asked("operand_bits")
        offered = self._has | {"built_in": self._has_built_in}
        lacks = Cat(self._asked(name) for name, has in offered.items() if not has)
        return wire(m, "is_possible", bits.any() & at_most(bits, self._width) & ~lacks.any())

    def _redirect(self, m: Module, at: dict[str, Value], stores: Value, pops: Value) -> None:
        """The address alone decides where an access goes, so that ``stall`` is right for it."""
        bus, inner, phase = self.bus, self.inner, self._phase
        a, b, scale, x, config = (
            GCD_REGISTERS[n].offset for n in ("a", "b", "scale", "x", "config")
        )
        window = Mux(phase == Phase.MODULUS, b, a)
        if self._has["scaled"]:
            window = Mux(phase == Phase.SCALE, scale, window)
        word = wire(m, "word", Mux(at["result"], x, window) | self._place << 2, ADDRESS_BITS)
        moves = wire(m, "moves", at["operand"] | at["result"])
        passes = wire(m, "passes", ~Cat(at[name] for name in self.own_registers).any())

        # A core with BEZOUT has a coefficient even where there is no inverse.
        shows = wire(m, "shows", pops & (self.status == Status.OK))
        big_endian, reverses = self._options["big_endian"], Signal(name="reverses")
        m.d.sync += reverses.eq(pops & big_endian)
        m.d.comb += [
            inner.address.eq(Mux(passes, bus.address, Mux(moves, word, config))),
            inner.read.eq((bus.read & passes) | shows),
            # X refuses a write to RESULT.
            inner.write.eq((bus.write & (passes | at["result"])) | stores),
            inner.write_data.eq(_reversed_if(at["operand"] & big_endian, bus.write_data)),
            inner.strobes.eq(bus.strobes),
            bus.read_data.eq(_reversed_if(reverses, inner.read_data)),
            bus.error.eq(inner.error),
            bus.stall.eq(inner.stall),
        ]

    def _open(self, m: Module, opens: Value) -> None:
        bits, places = self._asked("operand_bits"), len(self._last)
        last = wire(m, "last_asked", (bits - 1)[_WORD_SHIFT : _WORD_SHIFT + places])
        with m.If(opens):
            m.d.sync += [
                self._phase.eq(Phase.MODULUS),
                self._last.eq(last),
                self._place.eq(Mux(self._asked("big_endian"), last, 0)),
                *(self._options[n].eq(self._asked(n)) for n, has in self._has.items() if has),
            ]
        if self._has_built_in:
            with m.If(opens & self._asked("built_in")):
                m.d.sync += self._phase.eq(Mux(self._asked("scaled"), Phase.SCALE, Phase.NUMBER))

    def _advance(self, m: Module, moved: Value) -> None:
        """Steps to a number's next word, or to the first word of the next phase."""
        phase, place, last = self._phase, self._place, self._last
        descends = self._options["big_endian"]
        is_final = wire(m, "is_final", place == Mux(descends, 0, last))
        m.d.sync += self.start.eq(moved & is_final & (phase == Phase.NUMBER))
        with m.If(moved & is_final):
            skips = (phase == Phase.MODULUS) & ~self._options["scaled"]
            m.d.sync += [
                place.eq(Mux(descends, last, 0)),
                phase.as_value().eq(Mux(skips, Phase.NUMBER, phase.as_value() + 1)),
            ]
        with m.Elif(moved):
            m.d.sync += place.eq(Mux(descends, place - 1, place + 1))

    def _may_be_bad(self, m: Module, pushes: Value) -> Value:
        """Whether a number has had a bit above the width. Only the engine can judge a scale."""
        spare = wire(m, "spare", Const(-1, WORD_BITS) << self.top_bits, WORD_BITS)
        has_spare = (self._place == self._last) & self.top_bits.any()
        overflows = wire(m, "overflows", has_spare & (self.inner.write_data & spare).any())
        number_overflows = Signal(name="number_overflows")
        flags = {Phase.MODULUS: self._modulus_overflows, Phase.NUMBER: number_overflows}
        for phase, flag in flags.items():
            with m.If(pushes & overflows & (self._phase == phase)):
                m.d.sync += flag.eq(1)
        return wire(m, "may_be_bad", Cat(*flags.values(), self._options["scaled"]).any())

    def _end(self, m: Module, ends: Value, is_sealed: Value) -> None:
        receipt = _RECEIPT.word(clearing=self._has_ram, seal=SEAL)
        receipt |= self.status << _RECEIPT["verdict"].offset
        receipt |= self.cycles << _RECEIPT["cycles"].offset
        m.d.comb += [
            self.receipt.eq(Mux(is_sealed, receipt, 0)),
            self.wipe.eq(ends & ~self._options["keep"]),
            self.forget.eq(ends & self._options["keep"]),
        ]
        with m.If(ends):
            m.d.sync += self._phase.eq(Phase.NUMBER)

    def _meddles(self, m: Module) -> Value:
        """Whether a write would start a job, or change what one reads, as if there were no call."""
        bus, start = self.bus, GCD_REGISTERS["command"]["start"].offset
        starts = self._is_at("command") & bus.write_data[start]
        at_window = bus.address >= GCD_REGISTERS["a"].offset
        changes = at_window | self._is_at("config") | self._is_at("step_count")
        return wire(m, "meddles", starts | changes)

    def _is_other_modulus(self, m: Module, writes: Value) -> Value:
        """Stores a fingerprint that comes before the modulus is complete, and checks any other."""
        is_new = self._phase == Phase.MODULUS
        with m.If(writes & is_new):
            m.d.sync += self._fingerprint.eq(self.bus.write_data)
        return ~is_new & (self.bus.write_data != self._fingerprint)


def _reversed_if(condition: Value, word: Value) -> Value:
    return Mux(condition, Cat(reversed(pieces(word, 8))), word)
