// A small RISC-V system with the xgcd peripheral: one Wishbone master and three slaves.
//
//   0x0000_0000  RAM, which starts out holding firmware.hex
//   0x1000_0000  The console: write a character to print it
//   0x1000_0004  Write main's return value to stop
//   0x2000_0000  The peripheral, from `xgcd generate --bus wishbone`, on interrupt line 3
//
// board.h and memory.ld, in firmware/picorv32, have the same map.
`default_nettype none

module soc (
    input  wire       clk,
    input  wire       rst,
    output wire [7:0] data,      // A character, or the return value
    output wire       printing,
    output wire       stopping,
    output wire       trap,      // The CPU met an illegal instruction or a misaligned address
    output wire       bus_error  // An access was unmapped or refused. PicoRV32 cannot be told.
);
    localparam RAM_ADDRESS_BITS = 17;
    localparam XGCD_ADDRESS_BITS = 14;
    localparam XGCD_LINE = 3;

    wire cyc, stb, we, ack;
    wire [3:0] sel;
    wire [31:0] adr, write_data, read_data;

    wire at_ram = adr[31:RAM_ADDRESS_BITS] == 0;
    wire at_console = adr == 32'h1000_0000;
    wire at_stop = adr == 32'h1000_0004;
    wire at_xgcd = adr >> XGCD_ADDRESS_BITS == 32'h2000_0000 >> XGCD_ADDRESS_BITS;

    // ---- The peripheral

    wire xgcd_ack, xgcd_err, xgcd_irq;
    wire [31:0] xgcd_data;

    xgcd accelerator (
        .wb_clk_i(clk),
        .wb_rst_i(rst),
        .wb_cyc_i(cyc),
        .wb_stb_i(stb && at_xgcd),
        .wb_we_i (we),
        .wb_adr_i(adr[XGCD_ADDRESS_BITS-1:0]),
        // PicoRV32 selects no byte when it reads. The peripheral answers with the whole word.
        .wb_sel_i(sel),
        .wb_dat_i(write_data),
        .wb_dat_o(xgcd_data),
        .wb_ack_o(xgcd_ack),
        .wb_err_o(xgcd_err),
        .irq     (xgcd_irq)
    );

    // ---- The CPU

    picorv32_wb #(
        // Without these two, a shift's time would depend on its count, and a product be slow.
        .BARREL_SHIFTER (1),
        .ENABLE_FAST_MUL(1),
        .ENABLE_DIV     (1),
        .ENABLE_IRQ     (1),
        // The peripheral's interrupt is a level. Latched, it would run the handler twice.
        .LATCHED_IRQ    (~(32'b1 << XGCD_LINE))
    ) cpu (
        .wb_clk_i  (clk),
        .wb_rst_i  (rst),
        .wbm_cyc_o (cyc),
        .wbm_stb_o (stb),
        .wbm_we_o  (we),
        .wbm_adr_o (adr),
        .wbm_sel_o (sel),
        .wbm_dat_o (write_data),
        .wbm_dat_i (read_data),
        .wbm_ack_i (ack),
        .irq       ({31'b0, xgcd_irq} << XGCD_LINE),
        .trap      (trap),
        .pcpi_wr   (1'b0),
        .pcpi_rd   (32'b0),
        .pcpi_wait (1'b0),
        .pcpi_ready(1'b0)
    );

    // ---- All other addresses, which answer in the next cycle, as a block RAM does

    reg local_ack;
    wire asking = cyc && stb && !ack;
    wire unmapped = !(at_ram || at_console || at_stop || at_xgcd);
    always @(posedge clk) local_ack <= !rst && asking && !at_xgcd;

    reg [31:0] ram[0:2**(RAM_ADDRESS_BITS-2)-1];
    reg [31:0] ram_data;
    wire [RAM_ADDRESS_BITS-3:0] word = adr[RAM_ADDRESS_BITS-1:2];
    initial $readmemh("firmware.hex", ram);

    integer lane;
    always @(posedge clk) begin
        ram_data <= ram[word];
        for (lane = 0; lane < 4; lane = lane + 1)
            if (asking && at_ram && we && sel[lane]) ram[word][8*lane+:8] <= write_data[8*lane+:8];
    end

    assign data = write_data[7:0];
    assign printing = asking && we && at_console;
    assign stopping = asking && we && at_stop;

    // ---- The answers

    // The CPU waits for `ack` alone, so an error must end its access too. Such a read gives 0.
    assign ack = local_ack || xgcd_ack || xgcd_err;
    assign read_data = at_xgcd ? xgcd_data : at_ram ? ram_data : 32'b0;
    assign bus_error = xgcd_err || (asking && unmapped);
endmodule

`default_nettype wire
