"""The state in which a core powers up."""

from collections.abc import Sequence
from random import Random
from typing import Any

from cocotb.triggers import Timer


async def fill_with_noise(storage: Sequence[Any], random: Random) -> None:
    """Writes any value to each of these handles, of registers or words of RAM."""
    values = [_noise(len(handle), random) for handle in storage]
    for handle, value in zip(storage, values, strict=True):
        handle.value = value
    await Timer(1, "ns")
    held = [int(handle.value) for handle in storage]
    assert held == values, "the registers did not take their power-up values"


def _noise(bits: int, random: Random) -> int:
    """Random bits, or else all zeros or all ones, which a wide word would never be by luck."""
    noise = random.getrandbits(bits)
    return random.choice((noise, noise, 0, 2**bits - 1))
