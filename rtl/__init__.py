"""The hardware, in Amaranth."""

from .engines import make_engine, ports
from .interface import Engine, Port
from .peripheral.block import Peripheral
from .peripheral.buses import BUSES, make_peripheral
from .writer.export import verilog

__all__ = [
    "BUSES",
    "Engine",
    "Peripheral",
    "Port",
    "make_engine",
    "make_peripheral",
    "ports",
    "verilog",
]
