"""The programs and the PDK that an estimate needs."""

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
