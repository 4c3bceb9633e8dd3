"""The programs and the PDK that an estimate needs."""

import hashlib
from dataclasses import dataclass

from ..host.tools.installed import Tool, identify, require_tool
from .pdk import Pdk, find_pdk

_OPENROAD = "`nix profile install github:librelane/librelane#openroad`"


@dataclass(frozen=True, kw_only=True)
class EstimateTools:
    """What an estimate is made with."""

    yosys: Tool
    openroad: Tool
    pdk: Pdk

    def identity(self) -> list[str]:
        """Text that changes with either tool's version or any of the PDK's files."""
        digests = (
            hashlib.sha256(file.read_bytes()).hexdigest() for file in self.pdk.files.values()
        )
        return [self.yosys.version, self.openroad.version, *digests]


def find_toolchain() -> EstimateTools:
    """The user's Yosys, OpenROAD and PDK.

    Raises:
        ToolError: One is missing, and the message says how to install it.
    """
    return EstimateTools(
        pdk=find_pdk(),
        openroad=identify(require_tool("openroad", _OPENROAD), "-version"),
        yosys=identify(require_tool("yosys"), "-V"),
    )
