"""One way to make transfers, on top of each bus's own cocotb library."""

from .apb import ApbMaster
from .axi4_lite import Axi4LiteMaster
from .master import Master, Transfer
from .spi import SpiMaster
from .wishbone import WishboneMaster

MASTERS: dict[str, type[Master]] = {
    "wishbone": WishboneMaster,
    "axi4-lite": Axi4LiteMaster,
    "apb": ApbMaster,
    "spi": SpiMaster,
}

__all__ = ["MASTERS", "Master", "Transfer"]
