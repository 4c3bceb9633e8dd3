# amaranth: UnusedElaboratable=no
"""The jump engine: one job at a time, from request to result."""

from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value

from ...model import Design, Status
from ..gcd.engine import GcdEngine, drive_status
from ..gcd.operands import clear_from, hold_request, is_malformed, job_bits
from ..interface import Stored
from ..lib.carry_save import CarrySave
from ..lib.logic import all_set, delayed, latched, one_hot, wire
from ..lib.resolve import resolve
from .binary import to_binary
from .loop import JumpLoop, formats
from .reducer import Reducer
from .sequencer import JumpSequencer

# What stands in for each field of a request that a design has no port for.
_ABSENT = {"constant_time": Const(1), "scale": Const(1), "iterations": Const(0)}


class JumpEngine(GcdEngine):
    """Half-delta divsteps on redundant numbers, at ``design.steps`` of them per clock."""

    def __init__(self, design: Design) -> None:
        super().__init__(design)
        self.sequencer = JumpSequencer(design)
        self.loop = JumpLoop(design)
        self.reducer = Reducer(design)
        self.max_cycles = self.cycles(self.sequencer.most)[-1]

    def cycles(self, iterations: int) -> range:
        # One cycle looks up the first jump, one starts the reducer, and one offers the result.
        total = iterations + self.sequencer.lag + self.reducer.latency + 3
        return range(total, total + 1)

    @property
    def state(self) -> dict[str, Stored]:
        return {
            letter: number.stored(getattr(self.loop, letter))
            for letters, number in formats(self.design).items()
            for letter in letters
        }

    def build(self, m: Module) -> None:
        m.submodules.sequencer = sequencer = self.sequencer
        m.submodules.loop = loop = self.loop
        m.submodules.reducer = reducer = self.reducer

        for column in loop.columns.values():
            for entry, extra in ((column.first, 0), (column.second, self.design.steps)):
                self.wide_parts.append(entry.as_value())
                self.parity_hints.append((entry.as_value(), column.number.hints(extra)))
        if self.design.self_check:
            # Parity follows the wipe, which then has no time to reach every select line as well.
            self.wide_parts += loop.columns.values()
        job = self._hold_request(m)
        g = formats(self.design)["fg"].carry_save(m, "g", loop.g)
        m.d.comb += [
            self.finishing.eq(reducer.done),
            self.answer.iterations.eq(sequencer.iterations),
            sequencer.bits.eq(job["bits"]),
            sequencer.constant_time.eq(job["constant_time"]),
            sequencer.asked.eq(job["iterations"]),
            sequencer.is_zero.eq(all_set(m, "is_zero", g.matches(0))),
            loop.load.eq(sequencer.idle),
            *(
                getattr(loop, name).eq(getattr(reducer, name))
                for name in ("add", "subtract", "rest")
            ),
            loop.new_a.eq(self.operands.a),
            loop.new_b.eq(self.design.built_in_modulus or self.operands.b),
            *(getattr(loop, name).eq(job[name]) for name in ("a", "b", "scale") if name in job),
            reducer.start.eq(sequencer.stop),
        ]
        self._answer(m, job, self._check(m, job))
        if self.design.with_raw_state:
            self._show_state(m)

    def show_answer(self, m: Module, valid: Value) -> None:
        """The numbers need no second gate, since the one that inverts them is shut until then."""
        for name, _ in self.answer.shape():
            field = self.answer[name]
            if name == "status" and self.design.self_check:
                shown = Mux(valid, Mux(self.voiding, Status.NOT_CONVERGED, field), 0)
            else:
                shown = field if name in ("x", "y", "gcd") else Mux(self._trusted(valid), field, 0)
            m.d.comb += Value.cast(self.result.payload[name]).eq(shown)

    def _trusted(self, line: Value) -> Value:
        """``line``, unless the self-check has found a fault."""
        return line & ~self.voiding if self.design.self_check else line

    def _hold_request(self, m: Module) -> dict[str, Value]:
        """Registers for all that a job needs of its request, once the loop has its first values."""
        design, request = self.design, self.operands
        fields = {name: request[name] for name, _ in request.shape() if name not in ("a", "b")}
        job: dict[str, Value] = dict(_ABSENT)
        if modulus := design.built_in_modulus:
            job |= {"b": Const(modulus, design.width), "bits": Const(design.width)}
        else:
            fields["bits"] = job_bits(design, fields.pop("operand_bits"))
            fields["malformed"] = is_malformed(design, request)
            job["b"] = self._result_register(m, "job_b", self.reducer.x, request.b)
        if not design.inverse_only:
            job["a"] = self._result_register(m, "job_a", self.reducer.y, request.a)
        return job | hold_request(m, fields, self.sequencer.idle)

    def _result_register(self, m: Module, name: str, result: Value, *operand: Value) -> Signal:
        """A register that takes any ``operand`` with the request, and ``result`` at the end."""
        choices = [(self.reducer.done, result), *((self.sequencer.idle, each) for each in operand)]
        register = latched(m, name, one_hot(choices), Cat(line for line, _ in choices).any())
        self.wide_parts.append(register)
        return register

    def _check(self, m: Module, job: dict[str, Value]) -> Value:
        """Whether the operands are bad. In a job's first cycle, both are still in f and g."""
        faults = []
        if not self.design.built_in_modulus:
            either = self.loop.f.word | self.loop.g.word[self.design.steps :]
            found = clear_from(m, wire(m, "either", either, self.design.width), job["bits"])
            faults += [job["malformed"], ~latched(m, "clear", found, self.sequencer.first).all()]
        if self.design.with_scale:
            b, scale = (Cat(job[name], Const(0, 1)) for name in ("b", "scale"))
            _, above_b = resolve(CarrySave(m, "headroom", b, ~scale, Const(1, 1)))
            faults.append(above_b & ~all_set(m, "scale_is_small", ~scale[1:]))
        return delayed(m, "bad", Cat(faults).any()) if faults else Const(0)

    def _answer(self, m: Module, job: dict[str, Value], bad: Value) -> None:
        """Reduces row f. The result goes over the operands, and shows as zeros if it is flagged."""
        loop, reducer, converged = self.loop, self.reducer, self.sequencer.converged
        row = [letters[0] for letters in loop.columns]
        m.d.comb += [getattr(reducer, letter).eq(getattr(loop, letter)) for letter in row]
        numbers, sound = {"x": job["b"]}, ~bad & converged
        if self.design.built_in_modulus:
            m.d.comb += [loop.store.eq(reducer.done), loop.stored.eq(reducer.x)]
            numbers["x"] = loop.f.word[: self.design.width]
        if self.design.inverse_only:
            sound &= reducer.coprime
        else:
            m.d.comb += reducer.b.eq(job["b"])
            numbers |= {"y": job["a"], "gcd": self._result_register(m, "gcd", reducer.gcd)}
        sound = delayed(m, "sound", sound) & reducer.done

        # Any edge with no result on offer shuts both gates, even before the first reset.
        upright = latched(m, "upright", sound & ~reducer.negate, ~self.result.valid)
        inverted = latched(m, "inverted", sound & reducer.negate, ~self.result.valid)
        upright, inverted = map(self._trusted, (upright, inverted))
        for name, register in numbers.items():
            m.d.comb += self.answer[name].eq(one_hot([(upright, register), (inverted, ~register)]))
        status = Signal(Status, reset_less=True)
        with m.If(reducer.done):
            drive_status(m, status, bad, ~converged, ~reducer.coprime, "sync")
        m.d.comb += self.answer.status.eq(status)

    def _show_state(self, m: Module) -> None:
        """Copies f, g, d and e after the last iteration, and turns each copy to binary in place."""
        result, ran = self.answer, self.sequencer.run
        shown = self.sequencer.fixed & (result.status != Status.BAD_OPERANDS)
        for letters in ("fg", "de"):
            form, ran = formats(self.design)[letters], delayed(m, f"{letters}_ran", ran)
            for letter in letters:
                name, entry = f"raw_{letter}", getattr(self.loop, letter)
                copy = Signal(form.layout(), name=f"last_{letter}", reset_less=True)
                bits, _ = to_binary(m, name, form, copy, self.reducer.pace)
                with m.If(ran):
                    m.d.sync += [copy.word.eq(entry.word), copy.borrows.eq(entry.borrows)]
                with m.Elif(self.reducer.done):
                    m.d.sync += copy.word[:-1].eq(bits)
                m.d.comb += result[name].eq(Mux(shown, copy.word, 0))
