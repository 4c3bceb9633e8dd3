"""From an Amaranth component to a Verilog file."""
