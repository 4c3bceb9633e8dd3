"""Following a peripheral's calls from the neutral bus alone."""

from amaranth.hdl import Cat, Const, Mux, Signal, Value

from ...model import Status
from ...model.registers import GCD_REGISTERS, WORD_BITS, WORD_BYTES
from ...rtl.peripheral.calls import Phase
from .device import PeripheralCopy, field_of

#: The registers that the receipt of a call with KEEP leaves as they are.
KEPT = ("config", "b", "scale", "owner")

_PHASES = {"b": Phase.MODULUS, "scale": Phase.SCALE, "a": Phase.NUMBER, "x": Phase.RESULT}


class CallMonitor:
    """Where a call ought to be. It counts each number's words, and reads no flip-flop of the block.

    It is for a core that has KEEPING. ``answered`` says that the engine has offered a result.

    Attributes:
        is_fresh: Nothing since the last wipe has opened a call, or could have changed a job.
        is_open: A call has been opened, and nothing has spoilt it.
        asked: What was written to CALL.
        sent: The number that the call has sent for each window, or else the window's first value.
        has_all: Whether all the words of each of those have come, and whether those of X have gone.
        has_result_word: At least one word of X has gone.
        has_modulus_word: At least one word of B has come.
        place: Which word of its number moves next, counted from the least significant.
        opens: This cycle's access opens the call.
        moves: For each window, it moves a word of that in its turn.
        could_end: It reads the receipt of a complete call that has a verdict.
        is_balanced: With the self-check, the words of CALL_SUM add up to the others and SUMMARY.
        ends: Both hold, so the receipt is due to be sealed.
        starts: The last cycle's access was the number's last word.
        wiped: This cycle ends with a reset, or with a whole wipe that the bus asked for.
        forgotten: It ends with the wipe that spares a kept modulus.
    """

    def __init__(self, device: PeripheralCopy, answered: Value) -> None:
        self._device, h = device, device.h
        self.is_fresh, self.is_open = Signal(name="call_is_fresh"), Signal(name="call_is_open")
        self.asked = Signal(WORD_BITS, name="call_asked")
        self._fingerprint = Signal(WORD_BITS, name="call_fingerprint")
        most, names = device.sizes["a"], [name for name in _PHASES if name in device.sizes]
        self.sent = {n: Signal(WORD_BITS * most, name=f"sent_{n}") for n in names if n != "x"}
        self._counts = {name: Signal(range(most + 1), name=f"words_of_{name}") for name in names}

        self._words = ((self.option("operand_bits") + WORD_BITS - 1) >> 5)[: most.bit_length()]
        is_sent = {"b": ~self.option("built_in"), "scale": self.option("scaled")}
        self._due = {name: Mux(is_sent.get(name, 1), self._words, 0) for name in names}
        self.has_all = {name: self._counts[name] == self._due[name] for name in names}
        self.has_result_word = self._counts["x"].any()
        self.has_modulus_word = self._counts["b"].any()
        self._turns, is_complete, count = {}, self.is_open, Const(0)
        for name, has_all in self.has_all.items():
            self._turns[name] = is_complete & ~has_all
            count = Mux(self._turns[name], self._counts[name], count)
            is_complete &= has_all
        place = Mux(self.option("big_endian"), self._words - 1 - count, count)
        self.place = place[: most.bit_length()]

        self._writes = device.write & device.strobes.any()
        writes = device.write & device.strobes.all()
        self.opens = writes & device.at("call") & self.is_fresh & self._can_do(device.write_data)
        self.moves = {n: writes & device.at("operand") & self._turns[n] for n in self.sent}
        self.moves["x"] = device.read & device.at("result") & self._turns["x"] & answered
        status = device.result("status")
        self._too_wide = {name: Signal(name=f"{name}_is_too_wide") for name in "ab"}
        may_be_bad = Cat(*self._too_wide.values(), self.option("scaled")).any()
        has_verdict = Mux(status == Status.BAD_OPERANDS, may_be_bad, status != Status.NOT_CONVERGED)
        if modulus := device.design.built_in_modulus:
            has_verdict &= self.option("built_in") | (self.sent["b"] == modulus)
            has_verdict &= self.option("operand_bits") == device.design.width
        self._balance = Signal(WORD_BITS, name="call_balance")
        self._is_popped = Signal(name="call_is_popped")
        self.is_balanced: Value = Const(1, 1)
        if device.design.self_check:
            self.is_balanced = self._balance == device["calls.summary"]
        self.could_end = device.read & device.at("receipt") & is_complete & has_verdict
        self.ends = self.could_end & self.is_balanced

        keeps, goes_on = self.option("keep"), ~device.reset.now
        self.starts = h.past(goes_on & self.moves["a"] & (self._counts["a"] + 1 == self._words))
        wipes = device.commands("wipe") | (self.ends & ~keeps)
        self.wiped = h.past(goes_on & wipes) | device.reset.now
        self.forgotten = h.past(goes_on & self.ends & keeps)
        self._follow()
        if device.design.self_check:
            self._follow_balance()

    def option(self, name: str) -> Value:
        """A field of what was written to CALL."""
        return field_of(self.asked, "call", name)

    def in_bus_order(self, word: Value) -> Value:
        """A number's word as the bus carries it, or the other way round."""
        swapped = Cat(word.word_select(byte, 8) for byte in reversed(range(WORD_BYTES)))
        return Mux(self.option("big_endian"), swapped, word)

    def stores(self, name: str, place: int) -> tuple[Value, Value]:
        """Whether this cycle's access stands for a write to a register's word, and of what."""
        data = self._device.write_data
        if name in self.sent:
            return self.moves[name] & (self.place == place), self.in_bus_order(data)
        return self.opens if name == "config" else Const(0, 1), data

    def _can_do(self, asked: Value) -> Value:
        design, bits = self._device.design, field_of(asked, "call", "operand_bits")
        has_options = ~field_of(asked, "call", "scaled") | design.with_scale
        has_options &= ~field_of(asked, "call", "built_in") | bool(design.modulus)
        return (bits >= 1) & (bits <= design.width) & has_options

    def _spoils(self) -> Value:
        """Whether this cycle's access is out of turn, or could change the job."""
        device, at, data = self._device, self._device.at, self._device.write_data
        asks = (self._writes & (at("call") | at("operand"))) | (device.read & at("result"))
        is_in_turn = Cat(self.opens, *self.moves.values()).any()
        is_same = device.strobes.all() & (self._turns["b"] | (data == self._fingerprint))
        meddles = Cat(
            device.address >= GCD_REGISTERS["a"].offset,
            at("config"),
            device.address[2:] == GCD_REGISTERS["step_count"].offset // WORD_BYTES,
            at("command") & field_of(data, "command", "start"),
            at("fingerprint") & ~is_same,
        )
        return (asks & ~is_in_turn) | (self._writes & meddles.any())

    def _follow(self) -> None:
        device, m = self._device, self._device.h.m
        with m.If(self.opens):
            m.d.sync += [self.is_fresh.eq(0), self.is_open.eq(1), self.asked.eq(device.write_data)]
        with m.If(self._writes & device.at("fingerprint") & self._turns["b"]):
            m.d.sync += self._fingerprint.eq(device.write_data)
        with m.If(self._spoils()):
            m.d.sync += [self.is_fresh.eq(0), self.is_open.eq(0)]
        with m.If(self.wiped):
            m.d.sync += [self.is_fresh.eq(1), self.is_open.eq(0), self._fingerprint.eq(0)]

        for name, count in self._counts.items():
            is_dropped = self.wiped if name in KEPT else self.wiped | self.forgotten
            m.d.sync += count.eq(Mux(is_dropped, 0, count + self.moves[name]))
            if name in self.sent:
                with m.If(is_dropped):
                    m.d.sync += self.sent[name].eq(GCD_REGISTERS[name].init)
                with m.Elif(self.moves[name]):
                    word = self.sent[name].word_select(self.place, WORD_BITS)
                    m.d.sync += word.eq(self.in_bus_order(device.write_data))
            if name in self._too_wide:
                weighted = self.in_bus_order(device.write_data) << Cat(Const(0, 5), self.place)
                has_excess = self.moves[name] & (weighted >> self.option("operand_bits")).any()
                m.d.sync += self._too_wide[name].eq(
                    ~is_dropped & (self._too_wide[name] | has_excess)
                )

    def _follow_balance(self) -> None:
        device, m, balance = self._device, self._device.h.m, self._balance
        m.d.sync += self._is_popped.eq(self.moves["x"])
        with m.If(self.wiped | self.forgotten):
            m.d.sync += [balance.eq(0), self._is_popped.eq(0)]
        with m.Elif(self._is_popped):
            m.d.sync += balance.eq(balance - device.read_data)
        with m.Elif(Cat(self.opens, *(self.moves[name] for name in self.sent)).any()):
            m.d.sync += balance.eq(balance - device.write_data)
        with m.Elif(device.write & device.strobes.all() & device.at("call_sum")):
            m.d.sync += balance.eq(balance + device.write_data)

    def state_lemmas(self) -> None:
        """The block's port for calls is where this monitor is, in any cycle but a wipe's."""
        device, h = self._device, self._device.h
        phase = Mux(self.is_fresh, Phase.FRESH, Mux(self.is_open, Phase.RECEIPT, Phase.CLOSED))
        for name, turn in self._turns.items():
            phase = Mux(turn, _PHASES[name], phase)
        with h.m.If(device.reset.seen & ~self.wiped & ~self.forgotten):
            h.lemma("phase", device["calls.phase"] == phase)
            h.lemma("fingerprint", device["calls.fingerprint"] == self._fingerprint)
            if device.design.self_check:
                h.lemma("balance", device["calls.balance"] == self._balance)
                h.lemma("popped", device["calls.popped"] == self._is_popped)
            with h.m.If(self.is_fresh):
                h.lemma("no_word_before_a_call", ~Cat(self.is_open, *self._counts.values()).any())
            with h.m.If(self.is_fresh | self.is_open):
                for name, flag in (("a", "number_overflows"), ("b", "modulus_overflows")):
                    h.lemma(flag, device[f"calls.{flag}"] == self._too_wide[name])
            with h.m.If(self.is_open):
                h.lemma("call_is_possible", self._can_do(self.asked))
                h.lemma("top_bits", device["calls.top_bits"] == self.option("operand_bits")[:5])
                h.lemma("last_place", device["calls.last_place"] + 1 == self._words)
                h.lemma("place", device["calls.place"] == self.place)
                for name in ("big_endian", "keep", *["scaled"] * device.design.with_scale):
                    h.lemma(name, device[f"calls.options_{name}"] == self.option(name))
                has_earlier = Const(1, 1)
                for name, count in self._counts.items():
                    h.lemma(f"words_of_{name}", count <= Mux(has_earlier, self._due[name], 0))
                    has_earlier &= self.has_all[name]
