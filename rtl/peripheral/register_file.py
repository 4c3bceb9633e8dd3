"""The hardware for a register map, behind one neutral bus."""

from collections.abc import Collection, Mapping

from amaranth.hdl import Cat, Const, Module, Mux, ShapeLike, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from ...model.registers import (
    ADDRESS_BITS,
    GCD_REGISTERS,
    WORD_BITS,
    WORD_BYTES,
    Access,
    Field,
    Register,
    RegisterMap,
    split_words,
)
from ..lib.logic import documented, one_hot, pieces, wire
from .built_in import BuiltInWindow
from .voting import flag

#: The neutral bus, as its master sees it. ``read`` or ``write`` is high for one cycle, and then
#: both are low for at least one. In that cycle come ``read_data`` and ``error``, which are 0 at all
#: other times. ``address`` counts bytes, and its two lowest bits are ignored. An access needs
#: ``stall`` to be low for its address, in its own cycle or in the one before.
BUS = wiring.Signature(
    {
        "address": Out(ADDRESS_BITS),
        "read": Out(1),
        "write": Out(1),
        "write_data": Out(WORD_BITS),
        "strobes": Out(WORD_BYTES),
        "read_data": In(WORD_BITS),
        "error": In(1),
        "stall": In(1),
    }
)

_READ_ONLY = (Access.READ, Access.POP)
_STORED = (Access.ALWAYS, Access.IDLE, Access.STOPPED)

# The comments on the ports that some registers have beside their own.
_EXTRA_PORTS = {
    "differs": "The bus has given {} another number than the built-in one.",
    "ready": "The engine can take a write to {}.",
    "strobes": "The bytes of {} that are being written, or 0.",
    "taken": "The bus is reading {}, which consumes it.",
}


class RegisterFile(wiring.Component):
    """Decodes the bus, and stores what may be written.

    Each register is a port under its own name: an input if the bus only reads it, and otherwise an
    output.

    A stream's register stores nothing. While ``<name>_ready`` is high, a write to one that pushes
    shows on its port and on ``<name>_strobes``, and otherwise it is ``ignored``. A read of one that
    pops raises ``<name>_taken``.

    Args:
        register_map: The registers that there can be.
        sizes: The words in each one that is mapped.
        in_ram: The windows that lie in a RAM outside. These are decoded, and have no ports.
        built_in: The number in each window that never changes. A write is only compared with it,
            and ``<name>_differs`` is high while the writes make up another.
        tentative: Let the bus learn an access's answer before it commits to the access. ``pop``
            then raises ``<name>_taken``, and a read does not.
        guarded: Build it for the self-check. Synthesis then removes no flip-flop, so there is none
            above a word's fields. ``bus.error`` votes, since a false one may stop a processor.

    Attributes:
        words: The flip-flops of each register that stores.
        refusing: Those of ``bus.error``, once it is elaborated.
        tentative_ports: Those of ``writable`` and ``pop`` that it has.
        popped_valid: If it has ``pop``, the field that shows a word to consume.

    Ports:
        bus: The neutral bus.
        bus.address: The byte address. Its two lowest bits are ignored.
        bus.read, bus.write: High for one cycle of an access. Both are then low for at least one.
        bus.write_data: The word to write.
        bus.strobes: A bit for each byte of that word, high to write it.
        bus.read_data: In the cycle after a read, the word. It is 0 at all other times.
        bus.error: High in the cycle after an access to no register, or a write to a read-only one.
        bus.stall: The address is in a window whose RAM is being erased, so an access must wait.
        busy: High during a job. It holds off writes to the registers that the job reads.
        paused: High during a pause, when the registers that allow it take writes again.
        ignored: Marks a write that is held off, by ``busy`` or by a stream that is not ready.
        ram_read, ram_write: The bus is reading a window in RAM, or making a write that counts.
        ram_data: In the cycle after such a read, the word. It must be 0 at all other times.
        ram_clearing: The RAM is being erased, or will be from the next cycle.
        writable: A write to the bus's address would get no error.
        pop: Consumes the word of the register at the bus's address, if that is one that pops.
    """

    def __init__(
        self,
        register_map: RegisterMap,
        sizes: Mapping[str, int],
        in_ram: Collection[str],
        built_in: Mapping[str, int],
        *,
        tentative: bool = False,
        guarded: bool = False,
    ) -> None:
        self._registers, self.sizes, self._in_ram = register_map.registers, sizes, in_ram
        self._own = {name: words for name, words in sizes.items() if name not in in_ram}
        members = {"bus": In(BUS), "busy": In(1), "paused": In(1), "ignored": Out(1)}
        self.tentative_ports = {"writable": Out(1)} if tentative else {}
        self.popped_valid: Field | None = None
        self.refusing: list[Signal] = []
        self._guarded = guarded
        if in_ram:
            members |= {"ram_read": Out(1), "ram_write": Out(1)}
            members |= {"ram_data": In(WORD_BITS), "ram_clearing": In(1)}
        for name, words in self._own.items():
            register = self._registers[name]
            members[name] = (In if register.access in _READ_ONLY else Out)(_shape(register, words))
            if register.access is Access.PUSH:
                members |= {f"{name}_ready": In(1), f"{name}_strobes": Out(WORD_BYTES)}
            elif register.access is Access.POP:
                members[f"{name}_taken"] = Out(1)
                if tentative:
                    self.tentative_ports["pop"] = In(1)
                    (self.popped_valid,) = (f for f in register.fields if f.name == "valid")
        members |= self.tentative_ports
        super().__init__(members | {f"{name}_differs": Out(1) for name in built_in})
        self._built_in = {n: BuiltInWindow(n, number, sizes[n]) for n, number in built_in.items()}
        self.words = {
            name: _storage(self._registers[name], words, trims=guarded)
            for name, words in self._own.items()
            if self._registers[name].access in _STORED and name not in built_in
        } | {name: window.storage for name, window in self._built_in.items()}
        for name in self._own:
            self._document(self._registers[name])

    def _document(self, register: Register) -> None:
        """Gives a register's ports their comments, from the map."""
        title = register.name.upper()
        fields = {
            field.name: f"{title}.{field.name.upper()}: {field.meaning}"
            for field in register.fields
        }
        documented(getattr(self, register.name), f"{title}: {register.meaning}", **fields)
        for suffix, comment in _EXTRA_PORTS.items():
            if (name := f"{register.name}_{suffix}") in self.signature.members:
                documented(getattr(self, name), comment.format(title))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        bus, idle = self.bus, ~self.busy
        # When each kind of stored register takes a write.
        unlocked = {Access.ALWAYS: Const(1), Access.IDLE: idle, Access.STOPPED: idle | self.paused}
        readable, writable, held_off, answers = [], [], [], []
        for name in self._own:
            register, port = self._registers[name], Value.cast(getattr(self, name))
            chosen, index = self._decode(m, register)
            readable.append(chosen)
            if register.access is Access.COMMAND:
                lanes = Cat(strobe.replicate(8) for strobe in bus.strobes)
                m.d.comb += port.eq(Mux(bus.write & chosen, bus.write_data & lanes, 0))
            elif register.access is Access.PUSH:
                held_off.append(self._push(m, name, chosen))
            else:
                word = _word(m, name, port, index)
                answers.append((chosen, word))
            if register.access is Access.POP:
                pops = self.pop if self.tentative_ports else bus.read
                m.d.comb += getattr(self, f"{name}_taken").eq(pops & chosen)
            if register.access in unlocked:
                write = wire(m, f"write_{name}", bus.write & chosen & unlocked[register.access])
                if window := self._built_in.get(name):
                    window.compare(m, write, index, bus.strobes, bus.write_data ^ word)
                    m.d.comb += getattr(self, f"{name}_differs").eq(window.differs())
                held = window.number if window else self._store(m, register, write, index)
                m.d.comb += port.eq(held)
                held_off.append(chosen & ~unlocked[register.access])
            if register.access not in _READ_ONLY:
                writable.append(chosen)

        read_data = bus.read_data
        if self._in_ram:
            inside, stored = self._pass_to_ram(m)
            readable.append(inside)
            writable.append(stored)
            held_off.append(stored & self.busy)
            read_data = Signal(WORD_BITS, name="register_data")
            m.d.comb += bus.read_data.eq(read_data | self.ram_data)

        if self.tentative_ports:
            m.d.comb += self.writable.eq(Cat(writable).any())
        m.d.comb += self.ignored.eq(bus.write & bus.strobes.any() & Cat(held_off).any())
        m.d.sync += read_data.eq(Mux(bus.read, one_hot(answers), 0))
        fails = (bus.read & ~Cat(readable).any()) | (bus.write & ~Cat(writable).any())
        self.refusing = flag(m, bus.error, fails, votes=self._guarded)
        return m

    def _decode(self, m: Module, register: Register) -> tuple[Signal, Value]:
        """Whether the address lies in ``register``, and which of its words it names."""
        words, word = self.sizes[register.name], self.bus.address[2:]
        low = (words - 1).bit_length()
        inside = word[low:] == register.offset // WORD_BYTES >> low
        if words < 1 << low:
            inside &= word[:low] < words
        return wire(m, f"at_{register.name}", inside), word[:low]

    def _pass_to_ram(self, m: Module) -> tuple[Value, Value]:
        """Returns whether the address is in a window in RAM, and in one that can be written."""
        chosen = {name: self._decode(m, self._registers[name])[0] for name in self._in_ram}
        inside = wire(m, "at_ram", Cat(chosen.values()).any())
        stored = Cat(at for n, at in chosen.items() if self._registers[n].access is Access.IDLE)
        # An AXI master that changes its address too soon gets past a stall, but not to an old word.
        is_clear = ~self.ram_clearing
        m.d.comb += [
            self.ram_read.eq(self.bus.read & inside & is_clear),
            self.ram_write.eq(self.bus.write & stored.any() & ~self.busy & is_clear),
            self.bus.stall.eq(inside & self.ram_clearing),
        ]
        return inside, stored.any()

    def _push(self, m: Module, name: str, chosen: Value) -> Value:
        """Passes on a write to a stream. Returns whether a write would be held off."""
        bus, ready = self.bus, getattr(self, f"{name}_ready")
        with m.If(bus.write & chosen & ready):
            m.d.comb += [
                getattr(self, name).eq(bus.write_data),
                getattr(self, f"{name}_strobes").eq(bus.strobes),
            ]
        return chosen & ~ready

    def _store(self, m: Module, register: Register, write: Value, index: Value) -> Value:
        """Registers that take the strobed bytes of each write to them."""
        used = _used(register)
        incoming, words = pieces(self.bus.write_data & used, 8), self.words[register.name]
        for place, word in enumerate(words):
            with m.If(write & (index == place)):
                for strobe, old, new in zip(
                    self.bus.strobes, pieces(word, 8), incoming, strict=False
                ):
                    m.d.sync += old.eq(Mux(strobe, new, old))
        return Cat(words)


def is_at(address: Value, name: str) -> Value:
    """Whether a byte address names this register of the GCD engines' map."""
    return address[2:] == GCD_REGISTERS[name].offset // WORD_BYTES


def _used(register: Register) -> int:
    """The bits of each of its words that can be 1."""
    return sum(field.mask for field in register.fields) or (1 << WORD_BITS) - 1


def _storage(register: Register, words: int, *, trims: bool) -> list[Signal]:
    width = _used(register).bit_length() if trims else WORD_BITS
    return [
        Signal(width, name=f"{register.name}_word{place}", init=init)
        for place, init in enumerate(split_words(register.init, words))
    ]


def _shape(register: Register, words: int) -> ShapeLike:
    if not register.fields:
        return WORD_BITS * words
    fields = {field.name: data.Field(field.width, field.offset) for field in register.fields}
    return data.FlexibleLayout(WORD_BITS, fields)


def _word(m: Module, name: str, value: Value, index: Value) -> Value:
    """The word of ``value`` at ``index``."""
    if len(value) == WORD_BITS:
        return value
    words = enumerate(pieces(value, WORD_BITS))
    return wire(m, f"{name}_read", one_hot((index == place, word) for place, word in words))
