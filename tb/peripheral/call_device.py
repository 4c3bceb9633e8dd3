"""Making calls to a GCD peripheral from a cocotb test, as firmware would."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from math import inf
from typing import Any

import cocotb
from cocotb.triggers import FallingEdge, RisingEdge

from ...model import Request, Status
from . import datasheet
from .datasheet import ALL_ONES, OFFSETS, StatusBits
from .flip_flops import FORGETTING, WIPING, Snapshot
from .gcd_device import GcdDevice
from .masters import Transfer

RESULT, RECEIPT = Transfer(OFFSETS["result"]), Transfer(OFFSETS["receipt"])


@dataclass(frozen=True)
class Call:
    """A ``request``, whose ``operand_bits`` is not 0, and the options that only CALL has."""

    request: Request
    big_endian: bool = False
    scaled: bool = False
    keep: bool = False
    built_in: bool = False

    @property
    def words(self) -> int:
        """How many each number has."""
        return -(-self.request.operand_bits // 32)

    def but(self, **fields: Any) -> "Call":
        """The same call, with these fields of its request changed."""
        return replace(self, request=replace(self.request, **fields))

    def on_the_bus(self, number: int) -> list[int]:
        """The words that a little-endian processor loads from the number's bytes."""
        text = number.to_bytes(4 * self.words, "big" if self.big_endian else "little")
        return [int.from_bytes(text[at : at + 4], "little") for at in range(0, len(text), 4)]

    def pushes(self, *numbers: int) -> list[Transfer]:
        """The writes that send these numbers."""
        return [Transfer(OFFSETS["operand"], w) for n in numbers for w in self.on_the_bus(n)]


class CallDevice(GcdDevice):
    """A peripheral around one of the integer engines, which is given calls."""

    @property
    def roomy_bits(self) -> int:
        """The greatest width that leaves a spare bit, both in its last word and in the core.

        A built-in modulus leaves no choice, so a bench's core must not fill its last word.
        """
        if self.design.modulus:
            return self.design.width
        return self.design.width - 1 - (self.design.width % 32 == 1)

    def as_call(self, request: Request, **options: bool) -> Call:
        """As much of ``request`` as a call can carry. Unless given, three options are random."""
        options.setdefault("big_endian", self.random.random() < 0.5)
        options.setdefault("scaled", self.design.with_scale and self.random.random() < 0.5)
        options.setdefault("built_in", bool(self.design.modulus) and self.random.random() < 0.5)
        bits = request.operand_bits or self.design.width
        call = Call(replace(request, operand_bits=bits, iterations=0), **options)
        limit, scale = 1 << 32 * call.words, request.scale if call.scaled else 1
        return call.but(a=request.a % limit, b=request.b % limit, scale=scale % limit)

    def call_with(self, status: Status, bits: int = 0, **options: bool) -> Call:
        """A call that gets ``status``. Any inverse fills most of its width."""
        if status is Status.BAD_OPERANDS:
            bits = bits or self.roomy_bits
        most = min(2 ** (bits or self.design.width), self.design.built_in_modulus or inf)
        least = most // 8 if status is Status.OK else 0
        for request in self.requests.search(bits):
            call = self.as_call(request, **options)
            if status is Status.BAD_OPERANDS:
                call = call.but(a=call.request.a | 1 << call.request.operand_bits)
            result = self.design.model(call.request)
            if result.status is status and (result.x >= least):
                return call
        raise AssertionError(f"no call gets {status}")

    def opening(self, call: Call) -> Transfer:
        """The write to CALL."""
        word = self.inputs(call.request)["config"] | datasheet.BIG_ENDIAN * call.big_endian
        word |= datasheet.SCALED * call.scaled | datasheet.KEEP * call.keep
        return Transfer(OFFSETS["call"], word | datasheet.BUILT_IN * call.built_in)

    def preamble(self, call: Call, between: Iterable[Transfer] = ()) -> list[Transfer]:
        """What a kept modulus saves: CALL, the transfers ``between``, the modulus and any scale."""
        numbers = [*[call.request.b] * (not call.built_in), *[call.request.scale] * call.scaled]
        return [self.opening(call), *between, *call.pushes(*numbers)]

    async def send(self, call: Call, *, is_kept: bool = False) -> None:
        """Makes the writes of ``call``, or only those of its number if the rest ``is_kept``."""
        preamble = [] if is_kept else self.preamble(call)
        await self.transfer([*preamble, *call.pushes(call.request.a)])

    async def read_result(self, call: Call) -> list[int]:
        """Waits for the job, and returns the words of RESULT."""
        assert await self.wait() == StatusBits.DONE | StatusBits.INTERRUPT
        return await self.transfer([RESULT] * call.words)

    def check(self, call: Call, words: list[int], receipt: int) -> int:
        """These are the right result and receipt of ``call``. Returns the receipt's cycles."""
        result, cycles = self.design.model(call.request), receipt >> 8
        assert receipt == datasheet.receipt(self.design, result.status, cycles), f"{call}"
        assert words == call.on_the_bus(result.x if result.status is Status.OK else 0), f"{call}"
        self.oracle.check(call.request, result, cycles)
        return cycles

    async def conclude(self, call: Call) -> int:
        """Reads and checks the result and the receipt. Returns the receipt's cycles."""
        words = await self.read_result(call)
        return self.check(call, words, await self.read("receipt"))

    async def make(self, call: Call, *, is_kept: bool = False) -> int:
        """Carries a call from its first write to its checked receipt. Returns its cycles."""
        await self.send(call, is_kept=is_kept)
        return await self.conclude(call)

    async def left_by(self, call: Call) -> Snapshot:
        """Concludes ``call``, and returns the storage as its receipt leaves it."""

        async def watch() -> Snapshot:
            await RisingEdge(self.flip_flops.handles[FORGETTING if call.keep else WIPING])
            await FallingEdge(self.clock)
            return await self.left_by_wipe()

        self.master.stalls = False
        watcher = cocotb.start_soon(watch())
        await self.conclude(call)
        await self.idle(self.wipe_cycles)
        assert watcher.done(), "there was no wipe"
        return watcher.result()

    def longest(self, call: Call) -> int:
        """The most cycles from the last word of ``call`` to its job's end."""
        return self.oracle.deadline(call.request) + self.margin + self.master.waits + 4

    async def outwait(self, call: Call) -> None:
        """Rests for as long as the job of ``call`` could take, whether it has started or not."""
        await self.idle(self.longest(call))


def write_to(name: str, word: int = ALL_ONES, strobes: int = 0b1111) -> Transfer:
    """A write to the first word of a register."""
    return Transfer(OFFSETS[name], word, strobes)
