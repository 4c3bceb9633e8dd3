# amaranth: UnusedElaboratable=no
"""The register block: any engine, on the neutral bus."""

from collections.abc import Callable

from amaranth.hdl import EnableInserter, Fragment, Module, ResetInserter, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...model import Design, DesignError
from ...model.jobs import GCD
from ...model.registers import WORD_BITS
from ..engines import make_engine
from ..interface import Stored
from ..lib.logic import delayed, documented, one_hot, wire
from ..lib.parity import guard
from ..lib.wipe import wiped
from ..one_shot import OneShotEngine
from .calls import CallPort
from .control import JobControl
from .fault import FaultReport
from .jobs import binding_for
from .register_file import BUS, RegisterFile, is_at
from .sums import show_sums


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
        tentative: Let the bus learn an access's answer before it commits to the access. A read then
            changes nothing, and there are no calls.

    Ports:
        bus: The neutral bus, which reaches the registers.
        irq: A level interrupt: high while one is pending and enabled.
        writable: A write to the bus's address would get no error.
        pop: Consumes the word of the register at the bus's address, if a read of it usually would.
        outer_alarm: With the self-check, a flip-flop of the bus's adapter has flipped.

    Attributes:
        binding: What is particular to the engine's kind of job.
        capabilities: The fields of the register of that name.
        register_map: The map of its kind of job, with the fields that it has.
        sizes: The words in each register that is mapped.
        shows_clearing: Whether it ever raises STATUS.CLEARING.
        may_stall: Whether it ever raises the bus's ``stall``.
        popped_valid: If it has the port ``pop``, the field that shows a word to consume. Only a
            ``tentative`` one has that port, or ``writable``.

    Raises:
        DesignError: ``debug`` is set for an engine that has no debug mode.
    """

    def __init__(
        self, design: Design, *, debug: bool = False, calls: bool = True, tentative: bool = False
    ) -> None:
        self.design, self.debug = design, debug
        self.engine = make_engine(design)
        self.binding = binding = binding_for(self.engine)
        if debug and not design.has_debug:
            raise DesignError(f"the {design.engine} engine has no debug mode")
        self.capabilities = {
            **binding.capabilities(),
            "debug": debug,
            "engine": design.description.number,
        }
        has_calls = calls and not tentative and design.job is GCD
        self._calls = port = CallPort(design) if has_calls else None
        if design.job is GCD:
            self.capabilities |= {"calls": bool(port), "keeping": bool(port and port.can_keep)}
        self.shows_clearing = design.has_ram or binding.STREAMED
        features = {**self.capabilities, "ram": self.shows_clearing}
        self.register_map = register_map = design.job.registers.for_core(features)
        widths = binding.window_bits()
        if debug:
            widest = max(len(number.sum) for number in self.engine.state.values())
            widths |= {"debug_sum": widest, "debug_carry": widest}
        self.sizes = {
            name: -(-widths[name] // WORD_BITS) if register.is_window else register.words
            for name, register in register_map.registers.items()
            if register.needs is None or self.capabilities[register.needs]
        }
        apart = port.own_registers if port else ()
        decoded = {name: words for name, words in self.sizes.items() if name not in apart}
        self._registers = RegisterFile(
            register_map,
            decoded,
            binding.in_ram,
            binding.built_in(),
            tentative=tentative,
            guarded=design.self_check,
        )
        self.popped_valid = self._registers.popped_valid
        self._control = JobControl(
            binding.cycle_count_limit(), debug=debug, streamed=binding.STREAMED
        )
        self.may_stall = bool(binding.in_ram)
        self._restart = Signal(name="restart")
        documented(self._restart, "A start has begun a streamed job, which resets the engine.")
        ports = {"bus": In(BUS), "irq": Out(1), **self._registers.tentative_ports}
        super().__init__(ports | ({"outer_alarm": In(1)} if design.self_check else {}))

    def elaborate(self, platform: object) -> Fragment:
        m = Module()
        m.submodules.registers = registers = self._registers
        m.submodules.control = control = self._control
        engine = ResetInserter(self._restart)(self.engine) if self.binding.STREAMED else self.engine
        m.submodules.engine = EnableInserter(~control.paused)(engine) if self.debug else engine
        if calls := self._calls:
            m.submodules.calls = calls
            wiring.connect(m, wiring.flipped(self.bus), calls.bus)
            calls.connect(m, registers, control)
        else:
            wiring.connect(m, wiring.flipped(self.bus), registers.bus)
        for name, member in registers.tentative_ports.items():
            outer, inner = getattr(self, name), getattr(registers, name)
            m.d.comb += outer.eq(inner) if member.flow == Out else inner.eq(outer)

        self._identify(m)
        self._steer(m)
        self.binding.connect_data(m, registers, control)
        if self.debug:
            self._show_state(m)
        return self._wiped(m, platform)

    def _wiped(self, m: Module, platform: object) -> Fragment:
        """The whole circuit, with the wipe that a command or a receipt asks for."""
        registers, calls, wiping = self._registers, self._calls, self.binding.wiping
        m.d.sync += wiping.eq(registers.command.wipe | (calls.wipe if calls else 0))
        documented(wiping, "A wipe is due: the next edge gives every register its reset value.")
        if self.design.self_check:
            return self._self_checked(m, platform)
        line, kept = self._sparing_modulus(m, wiping)
        apart = [(wiping, [wiping, *kept])] if kept else []
        return wiped(m, line, platform, skip_memories=self.design.has_ram, apart=apart)

    def _sparing_modulus(self, m: Module, whole: Value) -> tuple[Value, list[Signal]]:
        """The line that wipes all but a kept modulus, and the registers that obey ``whole``."""
        calls = self._calls
        if not (calls and calls.can_keep):
            return whole, []
        forgetting = delayed(m, "forgetting", calls.forget)
        documented(forgetting, "The same, for every register but those of a kept modulus.")
        either = wire(m, "wiping_or_forgetting", whole | forgetting)
        documented(either, "The next edge resets every register that a kept modulus does not need.")
        return either, calls.kept(self._registers)

    def _self_checked(self, m: Module, platform: object) -> Fragment:
        """The same with sums of the transfers, and a guard on each flip-flop.

        An alarm starts a wipe that lasts until software asks for one. Meanwhile the registers show
        a job that has failed.
        """
        registers, wiping, bus = self._registers, self.binding.wiping, self._registers.bus
        m.submodules.fault = fault = FaultReport()
        show_sums(m, registers, self._control)
        fault.connect(m, registers)
        if self._calls:
            m.d.comb += fault.ends_call.eq(self._calls.wipe | self._calls.forget)
        alarm = Signal(name="block_alarm")
        documented(alarm, "A flip-flop of the register block is not what the last edge wrote.")
        assert isinstance(self.engine, OneShotEngine)
        # A word that is read as a bit flips may be wrong, but the next read shows the fault.
        self.engine.void_a_cycle_late()
        m.d.comb += fault.alarm.eq(alarm | self.engine.faulty | self.outer_alarm)
        with m.If(fault.reported):
            m.d.comb += self.irq.eq(fault.irq)

        either = wire(m, "wiping_or_faulty", wiping | fault.reported)
        documented(either, "The next edge resets every register but those that report a fault.")
        line, kept = self._sparing_modulus(m, either)
        # Drivers read CONFIG last, to learn of a wipe. It must not wait for this one's first edge.
        hiding = wire(m, "hiding", wiping | (fault.reported & is_at(bus.address, "config")))
        documented(hiding, "The next edge resets the word that answers a read.")
        circuit = Fragment.get(m, platform)
        apart = [(wiping, [wiping, *registers.refusing]), (hiding, [bus.read_data]), (either, kept)]
        circuit = wiped(circuit, line, platform, apart=apart)
        # The guard comes last, so that its parity follows the registers that the wipe spares.
        guard(circuit, alarm)
        return circuit

    def constants(self) -> dict[str, int]:
        """The word in each register that never changes."""
        register_map = self.design.job.registers
        version, capabilities = (register_map.registers[n] for n in ("version", "capabilities"))
        return {
            "id": register_map.identity,
            "version": version.word(major=register_map.major, minor=register_map.minor),
            "capabilities": capabilities.word(**self.capabilities),
            "max_cycles": self.binding.max_cycles(),
            **self.binding.constants(),
        }

    def _identify(self, m: Module) -> None:
        for name, word in self.constants().items():
            port = getattr(self._registers, name)
            fields = self.register_map.registers[name].split(word)
            m.d.comb += [port[field].eq(value) for field, value in fields.items()] or port.eq(word)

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
        if self.shows_clearing:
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
        m.d.comb += self._registers.status.clearing.eq(clearing)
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
