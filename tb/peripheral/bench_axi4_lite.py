"""What only AXI can do: its channels in any order, and reads alongside writes."""

import cocotb
from cocotb.triggers import FallingEdge, RisingEdge, Timer, with_timeout
from cocotbext.axi import AxiResp

from xgcd.tb.peripheral.datasheet import OFFSETS
from xgcd.tb.peripheral.gcd_device import GcdDevice
from xgcd.tb.peripheral.masters import Transfer

CHANNELS = ("aw", "w", "b", "ar", "r")
UNMAPPED = 0x3FFC
# Far longer than any of these tests takes.
patiently = cocotb.test(timeout_time=1, timeout_unit="ms")


async def watch(dut, seen):
    """Notes the situations that come up."""
    while True:
        await RisingEdge(dut.aclk)
        aw, w, b, ar, r = (bool(dut[f"s_axi_{name}valid"].value) for name in CHANNELS)
        b_stalls, r_stalls = b and not dut.s_axi_bready.value, r and not dut.s_axi_rready.value
        seen |= {
            name
            for name, now in {
                "address first": aw and not w,
                "data first": w and not aw,
                "a read and a write": aw and w and ar and not b and not r,
                "a write behind a stalled B": b_stalls and aw and w,
                "a read behind a stalled R": r_stalls and ar,
                "a read past a stalled B": b_stalls and dut.s_axi_arready.value,
                "a write past a stalled R": r_stalls and dut.s_axi_awready.value,
                "both stalled": b_stalls and r_stalls,
            }.items()
            if now
        }


@patiently
async def address_and_data_at_any_distance(dut):
    device = await GcdDevice.start(dut)
    master = device.master
    master.stalls = False
    for late in (master.aw, master.w, master.b):
        for cycles in range(1, 7):
            word, late.pause = device.random.getrandbits(32), True
            writing = cocotb.start_soon(master.writes([Transfer(OFFSETS["a"], word)]))
            await device.idle(cycles)
            assert not writing.done()
            late.pause = False
            await writing
            assert await master.reads([Transfer(OFFSETS["a"])]) == [word]


@patiently
async def reads_alongside_writes(dut):
    device = await GcdDevice.start(dut)
    random, seen = device.random, set()
    cocotb.start_soon(watch(dut, seen))
    held = {OFFSETS["id"]: 0x58474344, OFFSETS["config"]: random.getrandbits(18), UNMAPPED: 0}
    await device.write(config=held[OFFSETS["config"]])

    # A counts up, so its reads show the order of the writes. The errors must not cross over.
    places = random.choices([OFFSETS["a"], UNMAPPED], k=200)
    writes = [Transfer(at, count, fails=at == UNMAPPED) for count, at in enumerate(places)]
    reads = [
        Transfer(at, fails=at == UNMAPPED) for at in random.choices([*held, OFFSETS["a"]], k=200)
    ]
    writing = cocotb.start_soon(device.master.writes(writes))
    answers = list(zip(reads, await device.master.reads(reads), strict=True))
    await writing

    assert all(word == held[read.address] for read, word in answers if read.address in held)
    counts = [word for read, word in answers if read.address not in held]
    stored = [write.data for write in writes if not write.fails]
    assert counts == sorted(counts)
    assert set(counts) <= {0, *stored}
    assert await device.read("a") == stored[-1]
    assert len(seen) == 8, f"only {seen} came up"


@patiently
async def neither_direction_starves_the_other(dut):
    device = await GcdDevice.start(dut)
    master = device.master
    master.stalls = False
    write, read = Transfer(OFFSETS["a"], 1), Transfer(OFFSETS["b"])
    for flood, single in (
        (master.writes([write] * 50), master.reads([read])),
        (master.reads([read] * 50), master.writes([write])),
    ):
        flooding = cocotb.start_soon(flood)
        await device.idle(5)
        await with_timeout(single, 100, "ns")
        assert not flooding.done()
        await flooding


@patiently
async def no_response_during_a_reset(dut):
    device = await GcdDevice.start(dut)
    master, valid = device.master, (dut.s_axi_bvalid, dut.s_axi_rvalid)
    master.stalls = False
    master.b.pause = master.r.pause = True
    cocotb.start_soon(master.writes([Transfer(OFFSETS["a"], 1)]))
    cocotb.start_soon(master.reads([Transfer(OFFSETS["id"])]))
    await device.idle(10)
    await FallingEdge(dut.aclk)
    assert all(line.value for line in valid)

    dut.aresetn.value = 0
    for moment in (Timer(1, "ns"), *[RisingEdge(dut.aclk)] * 3):
        await moment
        assert not any(line.value for line in valid)
    dut.aresetn.value = 1
    for _ in range(3):
        await RisingEdge(dut.aclk)
        assert not any(line.value for line in valid)


@patiently
async def the_librarys_own_byte_transfers(dut):
    device = await GcdDevice.start(dut)
    library, size = device.master.library, 4 * device.sizes["a"]
    data = device.random.randbytes(size - 2)
    assert (await library.write(OFFSETS["a"] + 1, data)).resp == AxiResp.OKAY
    assert (await library.read(OFFSETS["a"], size)).data == b"\0" + data + b"\0"
    assert (await library.read(OFFSETS["a"], size + 1)).resp == AxiResp.SLVERR
