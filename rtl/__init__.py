"""The hardware, in Amaranth."""

from .engines import make_engine, ports
from .peripheral.block import Peripheral
from .peripheral.buses import BUSES, make_peripheral
from .writer.export import verilog

__all__ = ["BUSES", "Peripheral", "make_engine", "make_peripheral", "ports", "verilog"]
