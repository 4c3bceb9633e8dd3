# amaranth: UnusedElaboratable=no
"""The engine that builds each kind of design."""

from importlib import import_module

from ..model import Design
from .interface import Engine, Port, stream_ports


def engine_class(design: Design) -> type[Engine]:
    """The kind of component that builds ``design``: ``ENGINE``, in its engine's folder."""
    found: type[Engine] = import_module(f".{design.engine}", __package__).ENGINE
    return found


def make_engine(design: Design) -> Engine:
    """The Amaranth component for ``design``, to simulate or to place in a larger design."""
    return engine_class(design)(design)


def ports(design: Design) -> list[Port]:
    """The Verilog ports in order: clock, reset, each stream's ports, and any other outputs."""
    clocking = [Port(name, 1, output=False) for name in ("clk", "rst")]
    return [*clocking, *stream_ports(make_engine(design))]
