"""One register access as cycles of pin values, for each bus."""

from abc import ABC, abstractmethod
from collections.abc import Mapping

from ...host.errors import ToolError
from ...model import spi_protocol as spi
from .simulator import GateSimulator

#: The cycles that an access may be held off for. Erasing the largest RAM takes about half of them.
_PATIENCE = 1024


class PinMaster(ABC):
    """A master on a netlist's pins.

    A write of the command to start returns in the cycle before the engine takes its request.

    Attributes:
        irq: The output whose lowest bit is the interrupt.
    """

    irq = "irq"

    def __init__(self, gates: GateSimulator) -> None:
        self.gates = gates

    @abstractmethod
    def access(self, address: int, word: int | None = None) -> int:
        """Write ``word``, or else read one. Raises ``ToolError`` if that is refused."""

    def _check(self, address: int, refused: int) -> None:
        if refused:
            raise ToolError(f"the bus refused an access to {address:#x}")


class _WishbonePins(PinMaster):
    def access(self, address: int, word: int | None = None) -> int:
        gates = self.gates
        gates.inputs.update(wb_cyc_i=1, wb_stb_i=1, wb_we_i=word is not None, wb_adr_i=address)
        gates.inputs.update(wb_sel_i=spi.ALL_STROBES, wb_dat_i=word or 0)
        gates.wait_for("wb_ack_o", _PATIENCE)  # A refusal has no acknowledge.
        gates.inputs.update(wb_cyc_i=0, wb_stb_i=0)
        return gates["wb_dat_o"]


class _ApbPins(PinMaster):
    def access(self, address: int, word: int | None = None) -> int:
        gates, writes = self.gates, word is not None
        gates.inputs.update(psel=1, pwrite=writes, paddr=address)
        gates.inputs.update(pstrb=spi.ALL_STROBES * writes, pwdata=word or 0)
        gates.run()
        gates.inputs.update(penable=1)
        gates.wait_for("pready", _PATIENCE)
        gates.inputs.update(psel=0, penable=0)
        self._check(address, gates["pslverr"])
        return gates["prdata"]


class _AxiPins(PinMaster):
    def access(self, address: int, word: int | None = None) -> int:
        gates = self.gates
        if word is None:
            gates.inputs.update(s_axi_araddr=address, s_axi_rready=1)
            channels, response = ["ar"], "r"
        else:
            gates.inputs.update(s_axi_awaddr=address, s_axi_bready=1)
            gates.inputs.update(s_axi_wdata=word, s_axi_wstrb=spi.ALL_STROBES)
            channels, response = ["aw", "w"], "b"  # The peripheral takes the two at once.
        gates.inputs.update({f"s_axi_{each}valid": 1 for each in channels})
        gates.wait_for(f"s_axi_{channels[0]}ready", _PATIENCE)
        gates.inputs.update({f"s_axi_{each}valid": 0 for each in channels})
        gates.wait_for(f"s_axi_{response}valid", _PATIENCE)
        self._check(address, gates[f"s_axi_{response}resp"])
        return gates["s_axi_rdata"]


class _SpiPins(PinMaster):
    #: A write acts within four cycles of the select's rise, and the other buses answer in the next.
    _ACTING_CLOCKS = 5

    def __init__(self, gates: GateSimulator) -> None:
        super().__init__(gates)
        self._drive(cs_n=1, sck=0, mosi=0)

    def access(self, address: int, word: int | None = None) -> int:
        frame = spi.read_frame(address) if word is None else spi.write_frame(address, word)
        deadline = self.gates.cycles + _PATIENCE
        while True:
            is_last_try = self.gates.cycles > deadline
            try:
                status, answer = spi.decode(self._exchange(frame))
            except ValueError as error:
                raise ToolError(str(error)) from None
            if status != spi.SpiStatus.AGAIN or is_last_try:
                self._check(address, status != spi.SpiStatus.OK)
                return answer

    def _exchange(self, frame: bytes) -> bytes:
        heard = 0
        for place in reversed(range(spi.FRAME_BITS)):
            bit = int.from_bytes(frame, "big") >> place & 1
            self._drive(cs_n=0, sck=0, mosi=bit)
            self.gates.run(spi.HALF_PERIOD_CLOCKS)
            heard |= self._miso() << place
            self._drive(cs_n=0, sck=1, mosi=bit)
            self.gates.run(spi.HALF_PERIOD_CLOCKS)
        for cs_n, cycles in ((0, spi.HOLD_CLOCKS), (1, self._ACTING_CLOCKS)):
            self._drive(cs_n=cs_n, sck=0, mosi=0)
            self.gates.run(cycles)
        return heard.to_bytes(spi.FRAME_BYTES, "big")

    def _drive(self, *, cs_n: int, sck: int, mosi: int) -> None:
        self.gates.inputs.update(spi_cs_n=cs_n, spi_sck=sck, spi_mosi=mosi)

    def _miso(self) -> int:
        return self.gates["spi_miso"]


class TilePins(_SpiPins):
    """SPI on the pins of a Tiny Tapeout project."""

    irq = "uo_out"

    def _drive(self, *, cs_n: int, sck: int, mosi: int) -> None:
        self.gates.inputs.update(ena=1, uio_in=cs_n | mosi << 1 | sck << 3)

    def _miso(self) -> int:
        return (self.gates["uio_out"] & self.gates["uio_oe"]) >> 2 & 1


MASTERS: Mapping[str, type[PinMaster]] = {
    "wishbone": _WishbonePins,
    "axi4-lite": _AxiPins,
    "apb": _ApbPins,
    "spi": _SpiPins,
}
