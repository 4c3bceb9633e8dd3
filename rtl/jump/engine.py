# amaranth: UnusedElaboratable=no
"""The jump engine: one job at a time, from request to result."""

from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value

from ...model import Design, Status
from ..gcd.engine import GcdEngine, drive_status
from ..gcd.operands import clear_from, hold_request, is_malformed, job_bits
from ..interface import Stored
from ..lib.carry_save import CarrySave
from ..lib.logic import all_set, delayed, latched, wire
from ..lib.resolve import resolve
from .loop import JumpLoop, formats
from .reducer import Reducer
from .sequencer import JumpSequencer

# What stands in for each field of a request that a design has no port for.
_ABSENT = {"constant_time": Const(1), "scale": Const(1), "iterations": Const(0)}

# A cycle has time for a carry across the reducer's segments and then through one, if it has at
# least this many steps and the core is at most this wide.
_QUICK_SUM_STEPS, _QUICK_SUM_WIDTH = 4, 521


class JumpEngine(GcdEngine):
    """Half-delta divsteps on redundant numbers, at ``design.steps`` of them per clock."""

    def __init__(self, design: Design) -> None:
        super().__init__(design)
        self.sequencer = JumpSequencer(design)
        self.loop = JumpLoop(design)
        slowly = design.steps < _QUICK_SUM_STEPS or design.width > _QUICK_SUM_WIDTH
        self.reducer = Reducer(design.width, inverse_only=design.inverse_only, slowly=slowly)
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

        job = self._hold_request(m)
        g = loop.values.carry_save(m, "g", loop.g)
        m.d.comb += [
            self.finishing.eq(reducer.done),
            self.answer.iterations.eq(sequencer.iterations),
            sequencer.bits.eq(job["bits"]),
            sequencer.constant_time.eq(job["constant_time"]),
            sequencer.asked.eq(job["iterations"]),
            sequencer.is_zero.eq(all_set(m, "is_zero", g.matches(0))),
            loop.load.eq(sequencer.idle),
            loop.run.eq(sequencer.run),
            loop.new_a.eq(self.operands.a),
            loop.new_b.eq(self.design.built_in_modulus or self.operands.b),
            *(getattr(loop, name).eq(job[name]) for name in ("a", "b", "scale") if name in job),
            reducer.start.eq(sequencer.stop),
        ]
        self._answer(m, job, self._check(m, job))
        if self.design.with_raw_state:
            self._show_state(m)

    def _hold_request(self, m: Module) -> dict[str, Value]:
        """Registers for all that a job needs of its request, once the loop has its first values."""
        design, request = self.design, self.operands
        fields = {name: request[name] for name, _ in request.shape()}
        a = fields.pop("a")
        if not design.inverse_only:
            fields["a"] = Cat(a, Const(0, 1))  # y takes its place, and has a sign.
        if modulus := design.built_in_modulus:
            fixed = {"b": Const(modulus, design.width), "bits": Const(design.width)}
            fixed["malformed"] = Const(0)
            return _ABSENT | fixed | hold_request(m, fields, self.sequencer.idle)
        fields["bits"] = job_bits(design, fields.pop("operand_bits"))
        fields["malformed"] = is_malformed(design, request)
        return _ABSENT | hold_request(m, fields, self.sequencer.idle)

    def _check(self, m: Module, job: dict[str, Value]) -> Value:
        """Whether the operands are bad. In a job's first cycle, both are still in f and g."""
        either = self.loop.f.word | self.loop.g.word[self.design.steps :]
        found = clear_from(m, wire(m, "either", either, self.design.width), job["bits"])
        clear = latched(m, "clear", found, self.sequencer.first)
        bad = job["malformed"] | ~clear.all()
        if self.design.with_scale:
            b, scale = (Cat(job[name], Const(0, 1)) for name in ("b", "scale"))
            _, above_b = resolve(CarrySave(m, "headroom", b, ~scale, Const(1, 1)))
            bad |= above_b & ~all_set(m, "scale_is_small", ~scale[1:])
        return delayed(m, "bad", bad)

    def _answer(self, m: Module, job: dict[str, Value], bad: Value) -> None:
        """Reduces row f, and writes the result over the operands, or zeros if it is flagged."""
        loop, reducer, converged = self.loop, self.reducer, self.sequencer.converged
        m.d.comb += [
            loop.values.carry_save(m, "f", loop.f).drive(reducer.f),
            loop.coefficients.carry_save(m, "d", loop.d).drive(reducer.d),
            reducer.b.eq(job["b"]),
        ]
        numbers, sound = {"x": job["b"]}, ~bad & converged
        if self.design.built_in_modulus:
            numbers["x"] = Signal(self.design.width, name="x", reset_less=True)
        if self.design.inverse_only:
            sound &= reducer.coprime
        else:
            m.d.comb += loop.coefficients.carry_save(m, "m", loop.m).drive(reducer.m)
            m.d.comb += reducer.a.eq(job["a"])
            numbers["y"] = job["a"]
            numbers["gcd"] = Signal(self.design.width, name="gcd", reset_less=True)
        sound = delayed(m, "sound", sound)

        status = Signal(Status, reset_less=True)
        with m.If(reducer.done):
            for name, register in numbers.items():
                m.d.sync += register.eq(Mux(sound, getattr(reducer, name), 0))
            drive_status(m, status, bad, ~converged, ~reducer.coprime, "sync")
        for name, register in {"status": status, **numbers}.items():
            m.d.comb += self.answer[name].eq(register)

    def _show_state(self, m: Module) -> None:
        """Puts the stopped loop's f, g, d and e on the result, in binary."""
        loop, result = self.loop, self.answer
        shown = self.sequencer.fixed & (result.status != Status.BAD_OPERANDS)
        for letters, number in (("fg", loop.values), ("de", loop.coefficients)):
            for letter in letters:
                name = f"raw_{letter}"
                bits, _ = resolve(number.carry_save(m, name, getattr(loop, letter)))
                m.d.comb += result[name].eq(Mux(shown, delayed(m, name, bits), 0))
