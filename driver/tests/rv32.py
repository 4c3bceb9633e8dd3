"""The C library on an rv32im interpreter, which shows every address and how deep the stack goes.

Valgrind has no 32-bit RISC-V port, and there, with no conditional move, compilers branch the most.
"""

import struct
from typing import NamedTuple

from c_tools import DRIVER, RV32IM, run, shared_library, tool

from xgcd.model.signed import to_signed

WORD = 2**32 - 1
CODE, DATA, STACK_BOTTOM, STACK_TOP, PERIPHERAL = 0x1000, 0x20000, 0x28000, 0x30000, 0x40000
RV32I = "-march=rv32i"
RETURN = 4  # No code lies here, so a call ends when it gets here.


# By funct7 and funct3. Division is left out on purpose, since its time depends on its operands.
OPERATIONS = {
    (0, 0): lambda a, b: a + b,
    (32, 0): lambda a, b: a - b,
    (0, 1): lambda a, b: a << (b & 31),
    (0, 2): lambda a, b: to_signed(a, 32) < to_signed(b, 32),
    (0, 3): lambda a, b: a < b,
    (0, 4): lambda a, b: a ^ b,
    (0, 5): lambda a, b: a >> (b & 31),
    (32, 5): lambda a, b: to_signed(a, 32) >> (b & 31),
    (0, 6): lambda a, b: a | b,
    (0, 7): lambda a, b: a & b,
    (1, 0): lambda a, b: a * b,
    (1, 1): lambda a, b: to_signed(a, 32) * to_signed(b, 32) >> 32,
    (1, 2): lambda a, b: to_signed(a, 32) * b >> 32,
    (1, 3): lambda a, b: a * b >> 32,
}
# By funct3, whose lowest bit negates the condition.
CONDITIONS = {0: lambda a, b: a == b, 4: OPERATIONS[0, 2], 6: OPERATIONS[0, 3]}
OPCODES = (0x03, 0x13, 0x17, 0x23, 0x33, 0x37, 0x63, 0x67, 0x6F)
LOAD, IMMEDIATE, AUIPC, STORE, REGISTER, LUI, BRANCH, JALR, JAL = OPCODES


def decode(word):
    """The opcode, rd, funct3, rs1, rs2, funct7 and immediate of an instruction."""

    def bits(high, low):
        return word >> low & (2 << high - low) - 1

    opcode, sign = bits(6, 0), -bits(31, 31)
    assert opcode in OPCODES, f"{word:#010x} is not an instruction that the library should need"
    immediate = {
        STORE: sign << 11 | bits(30, 25) << 5 | bits(11, 7),
        BRANCH: sign << 12 | bits(7, 7) << 11 | bits(30, 25) << 5 | bits(11, 8) << 1,
        JAL: sign << 20 | bits(19, 12) << 12 | bits(20, 20) << 11 | bits(30, 21) << 1,
        LUI: bits(31, 12) << 12,
        AUIPC: bits(31, 12) << 12,
    }.get(opcode, to_signed(bits(31, 20), 12))
    fields = (11, 7), (14, 12), (19, 15), (24, 20), (31, 25)
    return opcode, *(bits(*field) for field in fields), immediate & WORD


def link(library, output, *options):
    """Link with no C library and no compiler runtime, so that a call to either fails."""
    run(tool("ld.lld"), "-N", f"--image-base={CODE}", *options, library, "-o", output)
    return output


def _runtime(folder):
    source, output = DRIVER / "tests" / "rv32_runtime.c", folder / "runtime.o"
    run(tool("clang"), *RV32IM, RV32I, "-O0", "-ffreestanding", "-c", source, "-o", output)
    return output


class Machine:
    """The library, built with ``flags``, linked in ``folder`` and loaded.

    The C files ``replacements`` take the place of its own, and ``variables`` go to its Makefile.

    After a call, ``trace`` lists the address of each instruction, load and store, and the count of
    each shift, since a small core shifts one place in a cycle. ``stack`` is the bytes it used.
    ``remains`` is the stack's contents, and every register but the one that was returned.
    ``peripheral`` may be set to an object whose ``read`` and ``write`` answer at ``PERIPHERAL``.
    """

    def __init__(self, folder, flags, replacements=(), **variables):
        self.library = shared_library("clang", *RV32IM, *flags, **variables)
        options = ["-e", "0", *([_runtime(folder)] if RV32I in flags else [])]
        for source in replacements:
            options += [folder / f"{source.stem}.o", "--allow-multiple-definition"]
            compiler = [tool("clang"), *RV32IM, *flags, "-ffreestanding", f"-I{DRIVER}/include"]
            run(*compiler, "-c", source, "-o", options[-2])
        self.program = link(self.library, folder / "all.elf", *options, "--whole-archive")
        symbols = map(str.split, run(tool("nm"), "-g", self.program).stdout.splitlines())
        self._symbols = {name: int(address, 16) for address, _, name in symbols}
        self._memory = bytearray(STACK_TOP)
        self._decoded = {}
        self._pinned = []
        self.peripheral = None
        self._load(self.program.read_bytes())

    def _load(self, elf):
        (table,), (size, count) = (
            struct.unpack_from("<I", elf, 28),
            struct.unpack_from("<2H", elf, 42),
        )
        for i in range(count):
            kind, offset, address, _, length = struct.unpack_from("<5I", elf, table + i * size)
            if kind == 1:
                self._memory[address : address + length] = elf[offset : offset + length]

    def pin(self, *buffers):
        """Keeps just these at fixed addresses, in this order, so that others may point to them."""
        self._pinned = buffers

    def call(self, name, *arguments):
        """Call a function. A buffer is passed by pointer, and may change. So may a pinned one."""
        registers = [0, RETURN, STACK_TOP, *[0] * 29]
        buffers = [*self._pinned, *(each for each in arguments if not isinstance(each, int))]
        places, free = {}, DATA
        for whole in map(_whole, buffers):
            if id(whole.obj) not in places:
                places[id(whole.obj)] = whole, slice(free, free + len(whole))
                self._memory[free : free + len(whole)] = whole
                free = (free + len(whole) | 15) + 1
        assert free <= STACK_BOTTOM
        for i, argument in enumerate(arguments):
            is_buffer = not isinstance(argument, int)
            start = places[id(_whole(argument).obj)][1].start if is_buffer else 0
            registers[10 + i] = start + _offset(argument) if is_buffer else argument
        self._memory[STACK_BOTTOM:STACK_TOP] = bytes(STACK_TOP - STACK_BOTTOM)
        self._run(self._symbols[name], registers)
        self.remains = (*registers[:10], *registers[11:], bytes(self._memory[STACK_BOTTOM:]))
        for buffer, place in places.values():
            buffer[:] = self._memory[place]
        return registers[10]

    def _run(self, pc, x):
        self.trace, self.instructions, lowest = [], 0, STACK_TOP
        while pc != RETURN:
            self.trace.append(pc)
            self.instructions += 1
            pc = self._step(pc, x) & WORD
            lowest = min(lowest, x[2])
        self.stack = STACK_TOP - lowest

    def _step(self, pc, x):
        if pc not in self._decoded:
            self._decoded[pc] = decode(self._read(pc, 4))
        opcode, rd, funct3, rs1, rs2, funct7, immediate = self._decoded[pc]
        a, b, after = x[rs1], x[rs2], pc + 4
        if opcode in (IMMEDIATE, REGISTER):
            shifts = funct3 & 3 == 1
            if opcode == IMMEDIATE:
                b, funct7 = immediate, funct7 if shifts else 0
            elif shifts and funct7 != 1:
                self.trace.append(b & 31)
            value = OPERATIONS[funct7, funct3](a, b)
        elif opcode == BRANCH:
            return pc + immediate if CONDITIONS[funct3 & 6](a, b) != funct3 & 1 else after
        elif opcode in (LOAD, STORE):
            address, size = a + immediate & WORD, 1 << (funct3 & 3)
            assert address >= CODE and address % size == 0, f"access to {address:#x} at {pc:#x}"
            self.trace.append(address)
            if opcode == STORE:
                self._write(address, size, b)
                return after
            value = self._read(address, size)
            value = value if funct3 & 4 else to_signed(value, 8 * size)
        elif opcode in (JAL, JALR):
            value, after = after, immediate + (pc if opcode == JAL else a)
        else:
            value = immediate + (pc if opcode == AUIPC else 0)
        if rd:
            x[rd] = value & WORD
        return after

    def _read(self, address, size):
        if address >= STACK_TOP:
            return self.peripheral.read(address - PERIPHERAL)
        return int.from_bytes(self._memory[address : address + size], "little")

    def _write(self, address, size, value):
        assert address >= DATA
        if address >= STACK_TOP:
            self.peripheral.write(address - PERIPHERAL, value)
        else:
            self._memory[address : address + size] = value.to_bytes(4, "little")[:size]


class Inside(NamedTuple):
    """A pointer into a buffer."""

    buffer: bytearray
    offset: int


def _whole(argument):
    return memoryview(argument.buffer if isinstance(argument, Inside) else argument).cast("B")


def _offset(argument):
    return argument.offset if isinstance(argument, Inside) else 0


def number(value, bits):
    """A buffer of words that holds ``value``."""
    return bytearray(value.to_bytes((bits + 31) // 32 * 4, "little"))
