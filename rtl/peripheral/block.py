# amaranth: UnusedElaboratable=no
"""The register block: any engine, on the neutral bus."""

from collections.abc import Callable

from amaranth.hdl import Cat, EnableInserter, Fragment, Module, Mux, ResetInserter, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...model import Design, DesignError, Status
from ...model.jobs import GCD, POLY, VDF
from ...model.registers import CLEARING_BIT, WORD_BITS
from ..engines import make_engine
from ..interface import Stored
from ..lib.logic import documented, one_hot
from ..lib.wipe import wiped
from .calls import CallPort
from .control import JobControl
from .jobs.binding import JobBinding
from .jobs.gcd import GcdBinding
from .jobs.limb import LimbBinding
from .jobs.poly import PolyBinding
from .jobs.vdf import VdfBinding
from .register_file import BUS, RegisterFile

# For each kind of job, the binding of an engine that takes it whole, and of one that takes a run.
_WHOLE: dict[object, type[JobBinding]] = {GCD: GcdBinding, VDF: VdfBinding}
_IN_RUNS: dict[object, type[JobBinding]] = {GCD: LimbBinding, POLY: PolyBinding}
# The registers that outlast the end of a call that keeps its modulus.
_KEPT = ("config", "b", "scale", "owner")


class Peripheral(wiring.Component):
    """An engine behind its register map, with an interrupt.

    A wipe takes the cycle in which its write is answered, so the next access finds it complete. It
    puts every flip-flop, here and in the engine, at its reset value. So does a reset. An engine
    that has memories then overwrites them itself, and STATUS shows when it has. Until
    then, an access to a window that lies in RAM has to wait.

    An integer engine also takes calls, which end in a wipe. One that keeps its modulus spares only
    that, its scale, its options and its names.

    Args:
        design: The engine to build.
        debug: Add the debug mode, which pauses a job and shows the loop's numbers.
        calls: Give an integer engine its calls, which only a processor on the bus gains by.

    Ports:
        bus: The neutral bus, which reaches the registers.
        irq: A level interrupt: high while one is pending and enabled.

    Attributes:
        binding: What is particular to the engine's kind of job.
        capabilities: The fields of the register of that name.
        sizes: The words in each register that is mapped.
        may_stall: Whether it ever raises the bus's ``stall``.

    Raises:
        DesignError: ``debug`` is set for an engine that has no debug mode.
    """

    def __init__(self, design: Design, *, debug: bool = False, calls: bool = True) -> None:
        self.design, self.debug = design, debug
        self.engine = make_engine(design)
        bindings = _IN_RUNS if self.engine.has_runs else _WHOLE
        self.binding = binding = bindings[design.job](self.engine)
        register_map = design.job.registers
        if debug and not design.has_debug:
            raise DesignError(f"the {design.engine} engine has no debug mode")
        self.capabilities = {
            **binding.capabilities(),
            "debug": debug,
            "engine": design.description.number,
        }
        self._calls: CallPort | None = None
        if design.job is GCD:
            # An eraser overwrites all of its RAM, and so cannot spare a modulus there.
            keeping = calls and not design.has_ram
            self.capabilities |= {"calls": calls, "keeping": keeping}
            if calls:
                self._calls = CallPort(
                    design.width, scale=design.with_scale, keeping=keeping, has_ram=design.has_ram
                )
        widths = binding.window_bits()
        if debug:
            widest = max(len(number.sum) for number in self.engine.state.values())
            widths |= {"debug_sum": widest, "debug_carry": widest}
        self.sizes = {
            name: -(-widths[name] // WORD_BITS) if register.is_window else register.words
            for name, register in register_map.registers.items()
            if register.needs is None or self.capabilities[register.needs]
        }
        redirected = self._calls.REDIRECTED if self._calls else ()
        decoded = {name: words for name, words in self.sizes.items() if name not in redirected}
        self._registers = RegisterFile(register_map, decoded, binding.in_ram)
        self._control = JobControl(binding.most_cycles(), debug=debug, streamed=binding.STREAMED)
        self.may_stall = bool(binding.in_ram)
        self._restart = Signal(name="restart")
        documented(self._restart, "A start has begun a streamed job, which resets the engine.")
        super().__init__({"bus": In(BUS), "irq": Out(1)})

    def elaborate(self, platform: object) -> Fragment:
        m = Module()
        m.submodules.registers = registers = self._registers
        m.submodules.control = control = self._control
        engine = ResetInserter(self._restart)(self.engine) if self.binding.STREAMED else self.engine
        m.submodules.engine = EnableInserter(~control.paused)(engine) if self.debug else engine
        if calls := self._calls:
            self._take_calls(m, calls)
        else:
            wiring.connect(m, wiring.flipped(self.bus), registers.bus)

        self._identify(m)
        self._steer(m)
        self.binding.connect_data(m, registers, control)
        if self.debug:
            self._show_state(m)

        wiping = self.binding.wiping
        m.d.sync += wiping.eq(
            registers.command.wipe | calls.wipe if calls else registers.command.wipe
        )
        documented(wiping, "A wipe is due: the next edge gives every register its reset value.")
        if not (calls and self.capabilities["keeping"]):
            return wiped(m, wiping, platform, skip_memories=self.design.has_ram)

        forgetting = Signal(name="forgetting")
        m.d.sync += forgetting.eq(registers.command.wipe | calls.wipe | calls.forget)
        documented(forgetting, "The same, for every register but those of a kept modulus.")
        kept = [*calls.kept, *(word for name in _KEPT for word in registers.words.get(name, ()))]
        return wiped(m, forgetting, platform, kept=kept, wipe_kept=wiping)

    def _take_calls(self, m: Module, calls: CallPort) -> None:
        """Puts the port for calls between the bus and the registers."""
        m.submodules.calls = calls
        registers, error = self._registers, self._registers.error
        wiring.connect(m, wiring.flipped(self.bus), calls.bus)
        wiring.connect(m, calls.inner, registers.bus)
        verdict = Cat(error.no_inverse, error.bad_operands)
        m.d.comb += [
            calls.answered.eq(self._control.answered),
            calls.status.eq(Mux(error.not_converged, Status.NOT_CONVERGED, verdict)),
            calls.cycles.eq(self._control.cycles),
            registers.receipt.eq(calls.receipt),
        ]
        if self.capabilities["keeping"]:
            m.d.comb += registers.fingerprint_ready.eq(1)

    def _identify(self, m: Module) -> None:
        registers, register_map = self._registers, self.design.job.registers
        m.d.comb += [
            registers.id.eq(register_map.identity),
            registers.version.major.eq(register_map.major),
            registers.version.minor.eq(register_map.minor),
            registers.max_cycles.eq(self.binding.max_cycles()),
            *(registers.capabilities[name].eq(value) for name, value in self.capabilities.items()),
        ]

    def _steer(self, m: Module) -> None:
        """Joins the control to the registers, and to the engine's handshakes."""
        registers, control = self._registers, self._control
        # A wipe acts a cycle later, by when a refused start would have raised the interrupt.
        for name in ("start", "acknowledge", "resume"):
            given = registers.command[name] & ~registers.command.wipe
            if self._calls and name == "start":
                given |= self._calls.start
            m.d.comb += getattr(control, name).eq(given)
        for name in ("busy", "done", "paused", "interrupt"):
            m.d.comb += registers.status[name].eq(getattr(control, name))
        m.d.comb += [
            control.unsupported.eq(self.binding.unsupported(registers)),
            control.ignored_write.eq(registers.ignored),
        ]
        if self.design.has_ram or self.binding.STREAMED:
            self._show_clearing(m)
        self.binding.connect_handshakes(m, registers, control)
        m.d.comb += [
            registers.busy.eq(control.busy),
            registers.paused.eq(control.paused),
            registers.cycles.eq(control.cycles),
            registers.error.unsupported.eq(control.refused),
            registers.error.ignored_write.eq(control.ignored),
            self.irq.eq(control.interrupt & registers.interrupt.enable),
        ]

    def _show_clearing(self, m: Module) -> None:
        """STATUS.CLEARING lasts from a wipe or a restart until every RAM is clear."""
        clearing = self.binding.clearing
        m.d.comb += self._registers.status.as_value()[CLEARING_BIT].eq(clearing)
        m.d.sync += self._restart.eq(self._control.begins if self.binding.STREAMED else 0)
        with m.If(self.binding.is_clear() & ~self._restart):
            m.d.sync += clearing.eq(0)

    def _show_state(self, m: Module) -> None:
        """Shows the selected one of the loop's numbers, during a pause."""
        registers, control = self._registers, self._control
        numbers = [
            (control.paused & (registers.debug_select.number == index), number)
            for index, number in enumerate(self.engine.state.values())
        ]

        def selected(part: Callable[[Stored], Value | int]) -> Value:
            return one_hot((shown, Value.cast(part(each)).as_unsigned()) for shown, each in numbers)

        m.d.comb += [
            control.stop.eq(registers.debug_stop),
            registers.debug_sum.eq(selected(lambda number: number.sum)),
            registers.debug_carry.eq(selected(lambda number: number.carry)),
            registers.debug_format.pending.eq(selected(lambda number: number.pending)),
            registers.debug_format.bits.eq(selected(lambda number: len(number.sum))),
        ]
