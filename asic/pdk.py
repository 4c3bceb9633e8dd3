"""Finding the sky130A PDK, and the files of its high-density cells."""

import os
from dataclasses import dataclass
from pathlib import Path

from ..host import ToolError

LIBRARY = "sky130_fd_sc_hd"
#: The width of one of its sites and the height of a row, in µm.
SITE_UM, ROW_UM = 0.46, 2.72
LIBERTY = "cells.lib"
LATCH_MAP = "latches.v"

#: The commit of open_pdks that LibreLane 3.0 uses.
_RELEASE = "8afc8346a57fe1ab7934ba5a6056ea8b43078e71"
_INSTALL = f"`pip install ciel && ciel enable --pdk-family sky130 {_RELEASE}` installs it"


@dataclass(frozen=True)
class Pdk:
    """The folder that holds ``sky130A``, and the cells' files under the names that scripts use."""

    root: Path
    files: dict[str, Path]

    @property
    def liberty(self) -> Path:
        """The cells' functions and timing at tt, 25 °C and 1.8 V."""
        return self.files[LIBERTY]


def find_pdk() -> Pdk:
    """The PDK in ``$PDK_ROOT``, or else in ``~/.ciel``, where ciel puts it by default.

    Raises:
        ToolError: It is not there, or not whole.
    """
    chosen = os.environ.get("PDK_ROOT")
    root = Path(chosen or os.path.expanduser("~/.ciel")).absolute()  # noqa: PTH111 (never raises)
    home = root / "sky130A"
    if not os.access(home, os.X_OK):
        where = f"PDK_ROOT, which is {root}" if chosen else "~/.ciel, and PDK_ROOT is not set"
        raise ToolError(f"the sky130A PDK is not in {where}: {_INSTALL}")

    cells = home / "libs.ref" / LIBRARY
    files = {
        LIBERTY: cells / "lib" / f"{LIBRARY}__tt_025C_1v80.lib",
        "technology.lef": cells / "techlef" / f"{LIBRARY}__nom.tlef",  # the metal layers
        "cells.lef": cells / "lef" / f"{LIBRARY}.lef",  # outlines and pins
    }
    # Yosys's rules for latches, if any: under `librelane` in new releases, `openlane` in old ones.
    if latch_maps := sorted(home.glob(f"libs.tech/*lane/{LIBRARY}/latch_map.v")):
        files[LATCH_MAP] = latch_maps[0]
    for file in files.values():
        if not os.access(file, os.R_OK):
            raise ToolError(f"the sky130A PDK lacks {file}: {_INSTALL}")
    return Pdk(root, files)
