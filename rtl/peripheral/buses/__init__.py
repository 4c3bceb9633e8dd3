# amaranth: UnusedElaboratable=no
"""The adapter for each bus."""

from collections.abc import Mapping

from ....model import Design, DesignError
from ..block import Peripheral
from .adapter import Adapter
from .apb import Apb
from .axi4_lite import Axi4Lite
from .spi import Spi
from .wishbone import Wishbone

BUSES: Mapping[str, type[Adapter]] = {
    "wishbone": Wishbone,
    "axi4-lite": Axi4Lite,
    "apb": Apb,
    "spi": Spi,
}


def make_peripheral(design: Design, bus: str, *, debug: bool = False) -> Adapter:
    """The Amaranth component that puts the engine for ``design`` on ``bus``, one of ``BUSES``."""
    if bus not in BUSES:
        raise DesignError(f"the bus must be one of {', '.join(BUSES)}, not {bus!r}")
    adapter = BUSES[bus]
    return adapter(Peripheral(design, debug=debug, tentative=adapter.TENTATIVE))
