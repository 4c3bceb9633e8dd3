"""Transfers through cocotbext-wishbone."""

from collections.abc import Sequence
from random import Random
from typing import Any

from cocotbext.wishbone import driver

from .master import Master, Transfer

_PORTS = {
    **{name: f"wb_{name}_i" for name in ("cyc", "stb", "we", "adr", "sel")},
    **{name: f"wb_{name}_o" for name in ("ack", "err")},
    "datwr": "wb_dat_i",
    "datrd": "wb_dat_o",
}
# The library's numbers for the two replies.
_ACK, _ERR = 1, 2
_TIMEOUT = 4


class WishboneMaster(Master):
    """Each call is one bus cycle, in which STB stays high from one transfer to the next."""

    CLOCK, RESET, RESET_LEVEL = "wb_clk_i", "wb_rst_i", 1

    def __init__(self, dut: Any, random: Random, waits: int = 0) -> None:
        super().__init__(dut, random, waits)
        self._timeout = timeout = _TIMEOUT + waits
        self._master = driver.WishboneMaster(dut, None, self.clock, timeout, signals_dict=_PORTS)

    async def _run(self, transfers: Sequence[Transfer]) -> list[int]:
        replies = await self._master.send_cycle(
            [
                driver.WBOp(each.address, each.data, each.idle, each.strobes, self._timeout)
                for each in transfers
            ]
        )
        words = []
        for transfer, reply in zip(transfers, replies, strict=True):
            assert reply.ack == (_ERR if transfer.fails else _ACK), f"wrong response to {transfer}"
            if transfer.data is None:
                words.append(int(reply.datrd))
        return words
