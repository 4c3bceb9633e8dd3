"""The SystemRDL and the SVD say what a simulated peripheral does."""

from collections import namedtuple
from functools import cache

import pytest
from amaranth.hdl import ClockDomain, Module
from amaranth.sim import Simulator

from tests.support.register_descriptions import compile_rdl, parse_svd, rdl_words, svd_words
from xgcd.model import Design
from xgcd.model.engines import ENGINES
from xgcd.rtl import Peripheral
from xgcd.rtl.peripheral.listings.svd import svd
from xgcd.rtl.peripheral.listings.systemrdl import systemrdl

ONES = 0xFFFFFFFF
EXTRAS = {"with_scale": True, "with_step_count": True, "with_raw_state": True}
# Each design, and whether it has the debug mode.
DESIGNS = {
    # At 32 bits, a signed window has one more word than the others.
    "jump": (Design(engine="jump", width=32, steps=1, **EXTRAS), True),
    "pm": (Design(engine="pm", width=8, inverse_only=True), False),
    "sict": (Design(engine="sict", width=8), False),
    # Its windows are in RAM, and end short of a power of 2. SCALE's words differ after a reset.
    "limb": (Design(engine="limb", width=96, with_scale=True), False),
    "vdf": (Design(engine="vdf", width=64), True),
    "poly": (Design(engine="poly", ring="7:x^5+x^3+2x+3", lanes=2), False),
}

Answer = namedtuple("Answer", "word error")


class Master:
    """Works the peripheral's bus. It knows only what the description has told it."""

    def __init__(self, ctx, bus, rst, words):
        self.ctx, self.bus, self.rst, self.words = ctx, bus, rst, words
        self.offsets = {word.name: offset for offset, word in words.items()}

    async def reset(self):
        self.ctx.set(self.rst, 1)
        await self.ctx.tick()
        self.ctx.set(self.rst, 0)

    async def access(self, offset, word=None):
        """Writes ``word``, or else reads."""
        ctx, bus = self.ctx, self.bus
        strobe = bus.read if word is None else bus.write
        ctx.set(bus.address, offset)
        while ctx.get(bus.stall):
            await ctx.tick()
        if word is not None:
            ctx.set(bus.write_data, word)
            ctx.set(bus.strobes, 0xF)
        ctx.set(strobe, 1)
        await ctx.tick()
        ctx.set(strobe, 0)
        answer = Answer(ctx.get(bus.read_data), ctx.get(bus.error))
        await ctx.tick()
        return answer

    async def put(self, name, word=0, **fields):
        masks = self.words[self.offsets[name]].fields
        word += sum(value * (masks[field] & -masks[field]) for field, value in fields.items())
        await self.access(self.offsets[name], word)

    async def flag(self, name):
        offset = self.offsets["STATUS"]
        return bool((await self.access(offset)).word & self.words[offset].fields[name])

    async def wait_for(self, name):
        for _ in range(500):
            if await self.flag(name):
                return
        raise AssertionError(f"STATUS.{name} stays 0")


class Described:
    """A peripheral, its two descriptions, and a simulator that runs one script after another."""

    def __init__(self, design, debug):
        self.peripheral = Peripheral(design, debug=debug)
        self.rdl = compile_rdl(systemrdl(self.peripheral, "xgcd"))
        self.svd = parse_svd(svd(self.peripheral, "xgcd", base_address=0, interrupt=0))
        self.words = rdl_words(self.rdl)
        m = Module()
        m.domains.sync = self._domain = ClockDomain()
        m.submodules.peripheral = self.peripheral
        self._simulator, self._script = Simulator(m), None
        self._simulator.add_clock(1e-6)
        self._simulator.add_testbench(self._bench)

    def run(self, script):
        if self._script:
            self._simulator.reset()
        self._script = script
        self._simulator.run()

    async def _bench(self, ctx):
        await self._script(Master(ctx, self.peripheral.bus, self._domain.rst, self.words))


@cache
def described(name):
    return Described(*DESIGNS[name])


@pytest.fixture(params=DESIGNS)
def device(request):
    return described(request.param)


def test_every_engine_is_tried():
    assert sorted(design.engine for design, _ in DESIGNS.values()) == sorted(ENGINES)


def test_the_svd_says_what_the_systemrdl_does(device):
    """So the simulations below, which go by the SystemRDL, check both."""
    words = svd_words(device.svd)
    assert words.keys() == device.words.keys()
    for offset, word in words.items():
        expected = vars(device.words[offset])
        if expected["name"].startswith("SCALE_"):  # One array cannot say that it resets to 1.
            name = f"SCALE[{expected['name'].removeprefix('SCALE_')}]"
            expected = expected | {"name": name, "reset": 0, "known": ONES - 1}
        assert vars(word) == expected
    blocks = [range(each.offset, each.offset + each.size, 4) for each in device.svd.address_blocks]
    assert [offset for block in blocks for offset in block] == sorted(words)


@pytest.mark.parametrize("name", DESIGNS)
def test_exactly_the_described_words_answer(name):
    device = described(name)
    # A whole scan takes seconds. The others have the first 64 words of each KiB, which is a window.
    reach = 1024 if name in ("jump", "poly") else 256

    async def script(master):
        offsets = [at for at in range(0, 1 << len(master.bus.address), 4) if at % 1024 < reach]
        answering = [offset for offset in offsets if not (await master.access(offset)).error]
        assert answering == sorted(device.words)

    device.run(script)


def test_reset_values_and_writable_bits(device):
    async def script(master):
        for offset, word in device.words.items():
            await master.reset()
            first = (await master.access(offset)).word
            assert first & word.known == word.reset, word.name
            assert first & ~word.mask == 0, word.name
            for written in (ONES, 0):
                assert (await master.access(offset, written)).error != word.is_writable, word.name
                is_stored = word.is_writable and word.is_readable
                expected = written & word.mask if is_stored else word.reset
                assert (await master.access(offset)).word & word.known == expected, word.name

    device.run(script)


def test_only_the_bits_that_change_by_themselves_lack_a_reset_value(device):
    async def script(master):
        for offset, word in device.words.items():
            if word.known != ONES:
                await master.reset()
                first = (await master.access(offset)).word
                await master.ctx.tick().repeat(200)
                assert first ^ (await master.access(offset)).word == ONES - word.known

    device.run(script)


async def load_a_polynomial(master):
    await master.put("COMMAND", START=1)
    await master.wait_for("READY")
    for coefficient in (1, 2, 3, 4, 5):
        await master.put("OPERAND", coefficient)
    await master.wait_for("DONE")


async def make_a_call(master):
    await master.put("CALL", OPERAND_BITS=8)
    await master.put("OPERAND", 251)
    await master.put("OPERAND", 3)
    await master.wait_for("DONE")


async def read_a_calls_result(master):
    await make_a_call(master)
    assert (await master.access(master.offsets["RESULT"])).word == pow(3, -1, 251)


@pytest.mark.parametrize(
    ("name", "jobs"),
    [("poly", [load_a_polynomial]), ("sict", [make_a_call, read_a_calls_result])],
)
def test_exactly_the_marked_reads_have_an_effect(name, jobs):
    device = described(name)
    marked = [offset for offset, word in device.words.items() if word.consumes]

    async def script(master):
        async def look(job, *first):
            await master.reset()
            await job(master)
            for offset in first:
                await master.access(offset)
            await master.ctx.tick().repeat(10)
            return [await master.access(offset) for offset in device.words]

        others, disturbing = device.words.keys() - marked, set()
        for job in jobs:
            untouched = await look(job)
            assert await look(job, *others) == untouched
            disturbing |= {offset for offset in marked if await look(job, offset) != untouched}
        assert sorted(disturbing) == marked

    device.run(script)


def test_exactly_the_fields_with_a_write_enable_ignore_a_write_while_busy():
    device = described("jump")

    async def script(master):
        for register in device.rdl.registers(unroll=True):
            if register.has_sw_readable and register.has_sw_writable:
                await master.reset()
                await master.put("COMMAND", START=1)
                offset = register.absolute_address
                await master.access(offset, ONES)
                is_held = (await master.access(offset)).word == device.words[offset].reset
                assert {field.get_property("swwel") for field in register.fields()} == {is_held}

    device.run(script)


def test_the_described_pulses_and_interrupt():
    device = described("sict")
    fields = [field for register in device.rdl.registers() for field in register.fields()]
    (cause,) = [field for field in fields if field.get_property("intr")]
    enable = cause.get_property("enable")
    command = device.words[device.rdl.get_child_by_name("COMMAND").absolute_address]
    assert [word for word in device.words.values() if word.pulses] == [command]
    assert command.pulses == command.mask

    async def script(master):
        await master.put("COMMAND", START=1)
        await master.wait_for(cause.inst_name)
        assert not master.ctx.get(device.peripheral.irq)
        await master.put(enable.parent.inst_name, **{enable.inst_name: 1})
        await master.put("COMMAND", 0)
        assert master.ctx.get(device.peripheral.irq)
        await master.put("COMMAND", ACKNOWLEDGE=1)
        assert not master.ctx.get(device.peripheral.irq)
        assert not await master.flag(cause.inst_name)

    device.run(script)
