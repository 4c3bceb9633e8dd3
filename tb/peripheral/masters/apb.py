"""Transfers through cocotbext-apb."""

import logging
from collections.abc import Sequence
from random import Random
from typing import Any

from cocotb.triggers import ClockCycles, FallingEdge, RisingEdge
from cocotbext.apb import Apb4Bus, ApbHost, ApbProt

from .master import Master, Transfer


class ApbMaster(Master):
    """The library itself fails the test at a wrong PSLVERR."""

    CLOCK, RESET, RESET_LEVEL = "pclk", "presetn", 0

    def __init__(self, dut: Any, random: Random, waits: int = 0) -> None:
        super().__init__(dut, random, waits)
        self._host = ApbHost(Apb4Bus.from_entity(dut), self.clock, timeout_max=4 + waits)
        self._host.log.setLevel(logging.WARNING)

    async def _run(self, transfers: Sequence[Transfer]) -> list[int]:
        # The library looks at its queue at rising edges, so fill it at falling ones.
        await FallingEdge(self.clock)
        for index, transfer in enumerate(transfers):
            if transfer.idle:
                if index:
                    await self._host.wait()
                await ClockCycles(self.clock, transfer.idle, FallingEdge)
            self._queue(transfer)
        await self._host.wait()
        await RisingEdge(self.clock)
        words = [int.from_bytes(data, "little") for data, _ in self._host.queue_rx]
        self._host.clear()
        return words

    def _queue(self, transfer: Transfer) -> None:
        options = {"prot": ApbProt(self.random.getrandbits(3)), "error_expected": transfer.fails}
        if transfer.data is None:
            self._host.read_nowait(transfer.address, **options)
        else:
            self._host.write_nowait(transfer.address, transfer.data, transfer.strobes, **options)
