"""Transfers through the five channels of cocotbext-axi's master."""

import logging
from collections.abc import Sequence
from itertools import groupby
from random import Random
from typing import Any

import cocotb
from cocotb.triggers import ClockCycles, RisingEdge
from cocotbext.axi import AxiLiteBus, AxiLiteMaster, AxiResp
from cocotbext.axi.axil_channels import (
    AxiLiteARTransaction,
    AxiLiteAWTransaction,
    AxiLiteWTransaction,
)

from .master import Master, Transfer


class Axi4LiteMaster(Master):
    """Transfers in one direction overlap, and each channel stalls on its own.

    The library's ``write`` cannot give every pattern of strobes, so this feeds its channels.

    Attributes:
        library: The master that owns them.
    """

    CLOCK, RESET, RESET_LEVEL = "aclk", "aresetn", 0

    def __init__(self, dut: Any, random: Random, waits: int = 0) -> None:
        super().__init__(dut, random, waits)
        logging.getLogger(f"cocotb.{dut._name}.s_axi").setLevel(logging.WARNING)
        self.library = AxiLiteMaster(AxiLiteBus.from_prefix(dut, "s_axi"), self.clock)
        write, read = self.library.write_if, self.library.read_if
        self.aw, self.w, self.b = write.aw_channel, write.w_channel, write.b_channel
        self.ar, self.r = read.ar_channel, read.r_channel

    async def reset(self) -> None:
        await super().reset()
        # Until the reset, the valid lines may have shown anything.
        self.b.clear()
        self.r.clear()

    async def writes(self, transfers: Sequence[Transfer]) -> None:
        """Makes these writes. :meth:`reads` may run at the same time."""
        addresses = [
            AxiLiteAWTransaction(awaddr=each.address, awprot=self.random.getrandbits(3))
            for each in transfers
        ]
        data = [AxiLiteWTransaction(wdata=each.data, wstrb=each.strobes) for each in transfers]
        replies = await self._exchange(transfers, {self.aw: addresses, self.w: data}, self.b)
        for transfer, reply in zip(transfers, replies, strict=True):
            _check(transfer, int(reply.bresp))

    async def reads(self, transfers: Sequence[Transfer]) -> list[int]:
        """Makes these reads, and returns their data."""
        addresses = [
            AxiLiteARTransaction(araddr=each.address, arprot=self.random.getrandbits(3))
            for each in transfers
        ]
        replies = await self._exchange(transfers, {self.ar: addresses}, self.r)
        for transfer, reply in zip(transfers, replies, strict=True):
            _check(transfer, int(reply.rresp))
        return [int(reply.rdata) for reply in replies]

    async def _run(self, transfers: Sequence[Transfer]) -> list[int]:
        # AXI does not order a read after a write, so each direction waits for the other's replies.
        words = []
        for reading, run in groupby(transfers, lambda transfer: transfer.data is None):
            if reading:
                words += await self.reads(list(run))
            else:
                await self.writes(list(run))
        return words

    async def _exchange(
        self, transfers: Sequence[Transfer], sources: dict[Any, list[Any]], sink: Any
    ) -> list[Any]:
        """Sends each source's beats, and returns a reply to each transfer."""
        for source, beats in sources.items():
            cocotb.start_soon(self._feed(source, transfers, beats))
        channels = [*sources, sink]
        stalling = cocotb.start_soon(self._stall(channels)) if self.stalls else None
        replies = [await sink.recv() for _ in transfers]
        if stalling:
            stalling.cancel()
            for channel in channels:
                channel.pause = False
        return replies

    async def _feed(self, source: Any, transfers: Sequence[Transfer], beats: list[Any]) -> None:
        for transfer, beat in zip(transfers, beats, strict=True):
            if transfer.idle:
                await source.wait()
                await ClockCycles(self.clock, transfer.idle)
            await source.send(beat)

    async def _stall(self, channels: list[Any]) -> None:
        """Pauses each channel for stretches of about three cycles."""
        while True:
            for channel in channels:
                channel.pause = self.random.random() < (0.65 if channel.pause else 0.25)
            await RisingEdge(self.clock)


def _check(transfer: Transfer, response: int) -> None:
    expected = AxiResp.SLVERR if transfer.fails else AxiResp.OKAY
    assert response == expected, f"wrong response to {transfer}"
