"""The generated Verilog as a module of LiteX."""

from functools import partial
from pathlib import Path

from litex.gen import LiteXModule
from litex.soc.integration.soc import SoC
from litex.soc.interconnect import wishbone
from migen import Cat, ClockSignal, Constant, Instance, Record, ResetSignal, Signal

from ...host.tools.files import write_whole
from ...model import Design
from ...model.registers import ADDRESS_BITS, WORD_BITS
from ...rtl import verilog

# LiteX's Wishbone counts words, and the peripheral's counts bytes.
_BYTE_BITS = 2


class LitexPeripheral(LiteXModule):
    """A Wishbone peripheral that acknowledges every access.

    Attributes:
        design: Its core.
        bus: A slave of 32 bits, which LiteX adapts to the system's standard and width.
        ev: Where LiteX looks for ``irq``. It is not an event manager, since the peripheral has
            its own registers to enable and acknowledge the interrupt.
    """

    def __init__(self, soc: SoC, design: Design, name: str, *, debug: bool) -> None:
        self.design = design
        self.bus = bus = wishbone.Interface(
            data_width=WORD_BITS, address_width=soc.bus.address_width, addressing="word"
        )
        self.ev = Record([("irq", 1)])

        # The suffix keeps the module and its file apart from keywords and from the system's own.
        top = f"{name}_peripheral"
        text = verilog(design, top, bus="wishbone", debug=debug)
        # As an attribute, the system would become a submodule of its own peripheral.
        self._add_source = partial(_add_source, soc, f"{top}.v", text)

        accepted, refused = Signal(), Signal()
        self.specials += Instance(
            top,
            i_wb_clk_i=ClockSignal(),
            i_wb_rst_i=ResetSignal(),
            i_wb_cyc_i=bus.cyc,
            i_wb_stb_i=bus.stb,
            i_wb_we_i=bus.we,
            i_wb_adr_i=Cat(Constant(0, _BYTE_BITS), bus.adr[: ADDRESS_BITS - _BYTE_BITS]),
            i_wb_sel_i=bus.sel,
            i_wb_dat_i=bus.dat_w,
            o_wb_dat_o=bus.dat_r,
            o_wb_ack_o=accepted,
            o_wb_err_o=refused,
            o_irq=self.ev.irq,
        )
        # VexRiscv and LiteX's adapters wait for `ack` alone. Wishbone forbids `err` beside it.
        self.comb += bus.ack.eq(accepted | refused)

    def do_finalize(self) -> None:
        """LiteX calls this once it knows where the build goes."""
        self._add_source()


def _add_source(soc: SoC, file_name: str, text: str) -> None:
    """Writes beside the system's Verilog. With no builder, LiteX has made that folder current."""
    builder = getattr(soc, "builder", None)
    folder = Path(builder.gateware_dir) if builder else Path.cwd()
    folder.mkdir(parents=True, exist_ok=True)
    write_whole(folder / file_name, text)
    soc.platform.add_source(str(folder / file_name))
