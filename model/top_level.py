"""The choices at a Verilog file's top level. They are here so that naming one needs no Amaranth."""

#: The top module's name, unless the user gives another.
TOP = "xgcd"
BUS_NAMES = ("wishbone", "axi4-lite", "apb", "spi")
RESETS = ("sync", "async-low")
