// A generated core in a plain Verilog bench. Every job takes the same time, whatever its outcome.
//
// $ mkdir -p build
// $ xgcd generate --width 32 --constant-time --inverse-only --top inverter -o build/inverter.v
// $ iverilog -o build/inverter_bench examples/inverter_bench.v build/inverter.v
// $ vvp build/inverter_bench
// 1/9 mod 4294967291 = 477218588, in 28 cycles
// 6 has no inverse mod 9, in 28 cycles
// 3 mod 16 gives status 2, in 28 cycles

module inverter_bench;
  localparam OK = 0, NO_INVERSE = 1;

  reg clk = 0, rst = 1, request_valid = 0;
  reg [31:0] number = 0, modulus = 0;
  wire request_ready, result_valid;
  wire [1:0] status;
  wire [31:0] inverse;

  inverter core (
    .clk(clk),
    .rst(rst),
    .request_valid(request_valid),
    .request_ready(request_ready),
    .request_a(number),
    .request_b(modulus),
    .request_operand_bits(6'd0),  // The core's full width.
    .result_valid(result_valid),
    .result_ready(1'b1),
    .result_status(status),
    .result_x(inverse),
    .result_iterations()
  );

  always #5 clk = !clk;

  // A transfer happens at a rising edge where valid and ready are both high.
  task invert(input [31:0] x, input [31:0] m);
    integer cycles;
    begin
      number <= x;
      modulus <= m;
      request_valid <= 1;
      @(posedge clk);
      while (!request_ready) @(posedge clk);
      request_valid <= 0;
      for (cycles = 0; !result_valid; cycles = cycles + 1) @(posedge clk);
      case (status)
        OK: $display("1/%0d mod %0d = %0d, in %0d cycles", x, m, inverse, cycles);
        NO_INVERSE: $display("%0d has no inverse mod %0d, in %0d cycles", x, m, cycles);
        default: $display("%0d mod %0d gives status %0d, in %0d cycles", x, m, status, cycles);
      endcase
    end
  endtask

  initial begin
    @(posedge clk) rst <= 0;
    invert(9, 32'd4294967291);
    invert(6, 9);
    invert(3, 16);  // An inverse-only core flags an even modulus as BAD_OPERANDS.
    $finish(0);
  end
endmodule
