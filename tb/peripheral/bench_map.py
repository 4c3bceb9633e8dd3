"""What each address does to reads and writes, apart from running jobs."""

import cocotb

from xgcd.rtl import make_engine
from xgcd.tb.peripheral.datasheet import (
    ALL_ONES,
    MAP_BYTES,
    OFFSETS,
    STORED,
    WRITE_ONLY,
    Command,
    StatusBits,
    capabilities,
)
from xgcd.tb.peripheral.gcd_device import GcdDevice
from xgcd.tb.peripheral.masters import Transfer


def mapped(device):
    """The register at each address that has one."""
    return {address: name for name in device.sizes for address in device.addresses(name)}


def lanes(strobes):
    return sum(0xFF << 8 * byte for byte in range(4) if strobes >> byte & 1)


async def refuse_all(device, addresses):
    """Tries each access to these addresses that must fail, with a result there to lose."""
    await device.write(interrupt=1)
    await device.run(device.requests.one())
    before, names = await device.dump(), mapped(device)
    reads = [Transfer(at, fails=True) for at in addresses if at not in names]
    writes = [
        Transfer(at, device.random.choice((ALL_ONES, device.random.getrandbits(32))), fails=True)
        for at in addresses
        if names.get(at) not in (*STORED, *WRITE_ONLY)
    ]
    assert await device.transfer([*reads, *writes]) == [0] * len(reads)
    assert await device.dump() == before


@cocotb.test
async def identity_and_first_values(dut):
    device = await GcdDevice.start(dut)
    await device.assert_first_values(
        id=0x58474344,
        version=0x0001_0001,
        capabilities=capabilities(device.design, debug=device.debug, calls=device.has_calls),
        max_cycles=make_engine(device.design).max_cycles + device.margin,
        b=device.first_b,
        scale=1,
    )
    assert not dut.irq.value


@cocotb.test
async def writes_store_their_strobed_bytes(dut):
    device = await GcdDevice.start(dut)
    random, names = device.random, mapped(device)
    addresses = [at for at, name in names.items() if name in STORED]
    held = dict(zip(addresses, await device.transfer(map(Transfer, addresses)), strict=True))
    for strobes in random.sample(range(16), 16):
        writes = [Transfer(at, random.getrandbits(32), strobes) for at in addresses]
        random.shuffle(writes)
        for write in writes:
            mask = lanes(strobes) & STORED[names[write.address]]
            mask *= not (device.design.modulus and names[write.address] == "b")
            held[write.address] = held[write.address] & ~mask | write.data & mask
        assert await device.transfer([*writes, *map(Transfer, addresses)]) == [*held.values()]


@cocotb.test
async def the_two_lowest_address_bits_are_ignored(dut):
    device = await GcdDevice.start(dut)
    for low in (1, 2, 3):
        word = device.random.getrandbits(32)
        transfers = [Transfer(OFFSETS["a"] + low, word), Transfer(OFFSETS["a"] + 3 - low)]
        assert await device.transfer(transfers) == [word]


@cocotb.test
async def a_command_needs_its_bit_and_its_strobe(dut):
    device = await GcdDevice.start(dut)
    request = device.requests.one()
    await device.run(request)
    before = await device.dump()
    command = OFFSETS["command"]
    await device.transfer(
        [
            Transfer(command, ALL_ONES, 0b1110),
            Transfer(command, ALL_ONES ^ 0xF),
            Transfer(command, Command.RESUME),
            Transfer(command),
        ]
    )
    assert await device.dump() == before
    await device.transfer([Transfer(command, Command.ACKNOWLEDGE, 0b0001)])
    assert await device.read("status") == StatusBits.DONE


@cocotb.test
async def near_misses_fail_and_change_nothing(dut):
    device = await GcdDevice.start(dut)
    # Each register, whether this core has it or not, the words on both sides of it, and every
    # address that a decoder would take for it if it left out one bit.
    ends = [at for name in device.sizes for at in (OFFSETS[name], device.addresses(name)[-1])]
    addresses = {at + step for at in (*OFFSETS.values(), *ends) for step in (-4, 0, 4)}
    addresses |= {at ^ 1 << bit for at in ends for bit in range(2, 14)}
    await refuse_all(device, sorted(at % MAP_BYTES for at in addresses))
