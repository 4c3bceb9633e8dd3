# amaranth: UnusedElaboratable=no
"""An inversion whose numbers lie in RAM and travel as limbs, as a peripheral's job."""

from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value

from ....model.limb.schedule import LIMB_BITS
from ....model.registers import WORD_BITS
from ...interface import Engine
from ...lib.logic import at_most, delayed, latched, wire
from ..control import JobControl
from ..register_file import RegisterFile
from ..window_ram import PLACES, WindowRam, ram_address
from .binding import show_verdict
from .gcd import GcdMapBinding

# The window whose word comes last of the four.
_LAST_READ = max(PLACES, key=lambda name: PLACES[name])


class LimbBinding(GcdMapBinding):
    """The job of an integer engine that takes limbs.

    The map lets software read the operands at any time, and keeps them from job to job. The engine
    overwrites its own, and reads its RAM in every cycle. So the windows have a RAM to themselves.
    A start sends the engine every word up to the highest that has been written. It therefore sees
    any bit beyond the job's width, and its answer replaces all that X held.
    """

    def __init__(self, engine: Engine) -> None:
        super().__init__(engine)
        self._operands = ["a", "b", "scale"] if self.design.with_scale else ["a", "b"]
        self.in_ram = [*self._operands, "x"]
        self._words = -(-self.design.width // WORD_BITS)
        self._windows = WindowRam(self._words)

    def window_bits(self) -> dict[str, int]:
        return dict.fromkeys(self.in_ram, self.design.width)

    def max_cycles(self) -> int:
        """A word may take 4 cycles to erase, 8 to send between the bus's reads, and 2 to store."""
        return self.engine.max_cycles + 14 * self._words + 8

    def is_clear(self) -> Value:
        return super().is_clear() & ~self._windows.clearing

    def connect_handshakes(self, m: Module, registers: RegisterFile, control: JobControl) -> None:
        request, result = self.engine.request, self.engine.result
        m.d.comb += [
            result.ready.eq(1),
            control.request_ready.eq(request.valid & request.payload.last),
            control.result_valid.eq(result.valid & result.payload.last),
        ]
        with m.If(result.valid):
            m.d.sync += control.collecting.eq(~result.payload.last)

    def connect_data(self, m: Module, registers: RegisterFile, control: JobControl) -> None:
        m.submodules.windows = windows = self._windows
        asked = wire(m, "asked", ram_address(registers.bus.address, self._words))
        is_shown = (asked[:2] != PLACES["x"]) | control.answered
        showing = delayed(m, "showing", registers.ram_read & is_shown)
        is_used = wire(m, "is_used", registers.ram_read | registers.ram_write)
        m.d.comb += [
            windows.address.eq(Mux(is_used, asked, self._ask(m, registers, control, ~is_used))),
            windows.write.eq(registers.ram_write),
            windows.write_data.eq(registers.bus.write_data),
            windows.strobes.eq(registers.bus.strobes),
            registers.ram_data.eq(Mux(showing, windows.word, 0)),
            registers.ram_clearing.eq(windows.clearing | self.wiping),
        ]
        self._answer(m, registers, control)

    def _ask(
        self, m: Module, registers: RegisterFile, control: JobControl, is_free: Value
    ) -> Value:
        """Reads the windows in the cycles that the bus leaves free, and returns the address.

        A word takes four cycles, and its two limbs leave before the next word replaces it. An
        engine that is ready stays so until the request's end, so nothing has to wait for it.
        """
        windows, request = self._windows, self.engine.request
        address = Signal.like(windows.address, name="sent_address")
        all_read = Signal()
        reads = wire(m, "reads", control.starting & ~all_read & self.is_clear() & is_free)
        is_last = address == Cat(Const(PLACES[_LAST_READ]), windows.highest_word)
        with m.If(reads):
            m.d.sync += [address.eq(Mux(is_last, 0, address + 1)), all_read.eq(is_last)]
        with m.If(control.request_ready):
            m.d.sync += all_read.eq(0)

        has_read = {
            name: delayed(m, f"has_read_{name}", reads & (address[:2] == place))
            for name, place in PLACES.items()
        }
        sends_low = delayed(m, "sends_low", has_read[_LAST_READ])
        sends_high = delayed(m, "sends_high", sends_low)
        limbs = {}
        for name in self._operands:
            word = latched(m, f"sent_{name}", windows.word, has_read[name])
            limbs[name] = Mux(sends_high, word[LIMB_BITS:], word[:LIMB_BITS])

        # Too wide a job gets an even modulus, which the engine flags in its usual time.
        bits = registers.config.operand_bits
        bits_fit = delayed(m, "bits_fit", at_most(bits, self.design.width))
        limbs["b"] = Cat(limbs["b"][0] & bits_fit, limbs["b"][1:])
        m.d.comb += [
            request.valid.eq(sends_low | sends_high),
            *(request.payload[name].eq(limb) for name, limb in limbs.items()),
            request.payload.operand_bits.eq(Mux(bits_fit, bits, 0)),
            request.payload.last.eq(sends_high & all_read),
        ]
        return address

    def _answer(self, m: Module, registers: RegisterFile, control: JobControl) -> None:
        """Stores each limb in X as it comes, and keeps the rest, which the engine forgets."""
        windows, result = self._windows, self.engine.result
        place = Signal(range(2 * self._words), name="answered_limb")
        with m.If(result.valid):
            m.d.sync += place.eq(Mux(result.payload.last, 0, place + 1))
            low = delayed(m, "low_limb", result.payload.x)
            status = delayed(m, "verdict", result.payload.status)
            iterations = delayed(m, "iterations", result.payload.iterations)
        m.d.comb += [
            windows.store.eq(result.valid),
            windows.store_address.eq(place[1:] << 2 | PLACES["x"]),
            windows.store_data.eq(Mux(place[0], Cat(low, result.payload.x), result.payload.x)),
            registers.iterations.eq(Mux(control.answered, iterations, 0)),
        ]
        show_verdict(m, registers, control, status)

    def latency_lines(self) -> list[str]:
        return [
            *(f"  {line}" for line in self.engine.latency_lines()),
            "",
            "A start takes 6 more cycles for each word, up to the highest that has been written.",
            "After a wipe, a transfer to a window waits until 4 cycles for each have passed.",
            "STATUS.CLEARING and a start also wait for the engine to erase its last job's lines.",
        ]
