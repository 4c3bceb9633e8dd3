"""The top module that Tiny Tapeout asks for, around a peripheral on SPI."""

from collections.abc import Mapping

from ...model import Design, DesignError
from ...rtl import verilog
from ...rtl.writer.identifiers import check_module_name

PREFIX = "tt_um_"
#: The peripheral's module, whatever the top is called.
CORE = "xgcd"
#: The rising edges that a change of ``rst_n`` takes to reach every register.
RESET_CYCLES = 3

#: The width of each port.
PORTS: Mapping[str, int] = {
    **dict.fromkeys(("ui_in", "uo_out", "uio_in", "uio_out", "uio_oe"), 8),
    **dict.fromkeys(("ena", "clk", "rst_n"), 1),
}
#: The pins in use, as ``info.yaml`` spells them. SPI's are those that Tiny Tapeout recommends.
PINS: Mapping[str, str] = {
    "uo[0]": "IRQ",
    "uio[0]": "SPI CS (active low)",
    "uio[1]": "SPI MOSI",
    "uio[2]": "SPI MISO",
    "uio[3]": "SPI SCK",
}

_WRAPPER = """\
// Module {top}: an xgcd peripheral on the pins of a Tiny Tapeout project.
module {top}(
  input  wire [7:0] ui_in,    // Not used.
  output wire [7:0] uo_out,   // Bit 0 is the interrupt. The others are 0.
  input  wire [7:0] uio_in,   // Bit 0 is SPI's CS, active low, bit 1 is MOSI and bit 3 is SCK.
  output wire [7:0] uio_out,  // Bit 2 is MISO. The others are 0.
  output wire [7:0] uio_oe,   // MISO is driven only while CS is low, so the bus can be shared.
  input  wire ena,            // Not used.
  input  wire clk,            // The clock. Only its rising edge counts.
  input  wire rst_n           // An active-low reset. Hold it for {reset_cycles} rising edges.
);
  wire spi_cs_n = uio_in[0];
  wire spi_miso;
  wire irq;

  // rst_n may change at any moment. After two flip-flops, every register sees it on the same edge.
  reg [1:0] resetting;
  always @(posedge clk)
    resetting <= {{resetting[0], ~rst_n}};

  {core} core (
    .clk(clk),
    .rst(resetting[1]),
    .spi_sck(uio_in[3]),
    .spi_cs_n(spi_cs_n),
    .spi_mosi(uio_in[1]),
    .spi_miso(spi_miso),
    .irq(irq)
  );

  assign uo_out = {{7'b0, irq}};
  assign uio_out = {{5'b0, spi_miso, 2'b0}};
  assign uio_oe = {{5'b0, ~spi_cs_n, 2'b0}};

  wire [13:0] unused_pins = {{ena, ui_in, uio_in[7:4], uio_in[2]}};
endmodule
"""


def top_name(name: str) -> str:
    """``name``, with the prefix that Tiny Tapeout demands if it lacks that.

    Raises:
        DesignError: It cannot name a module.
    """
    top = name if name.startswith(PREFIX) else PREFIX + name
    if top == PREFIX:
        raise DesignError(f"the top name needs more than the prefix {PREFIX}")
    check_module_name(top, ports=())
    return top


def wrapper_verilog(top: str) -> str:
    """The module ``top_name(top)`` alone."""
    return _WRAPPER.format(top=top_name(top), core=CORE, reset_cycles=RESET_CYCLES)


def core_verilog(design: Design, *, debug: bool = False) -> str:
    """All that it instantiates, which is what ``xgcd generate --bus spi`` writes."""
    return verilog(design, CORE, bus="spi", debug=debug)


def top_verilog(design: Design, top: str) -> str:
    """Both in one text, whose top module is ``top_name(top)``."""
    return f"{wrapper_verilog(top)}\n{core_verilog(design)}"
