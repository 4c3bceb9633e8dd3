"""The hardware, in Amaranth."""

from .engines import make_engine
from .export import verilog
from .interface import Engine, Port, ports

__all__ = ["Engine", "Port", "make_engine", "ports", "verilog"]
