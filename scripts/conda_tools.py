"""Installs as many of the pinned tools as conda-forge has for this system. ``make`` runs it.

    conda_tools.py CONDA PREFIX NAME=VERSION...

The pins are for x86-64 Linux, where one solve takes them all. The rest is for macOS and Arm Linux,
which lack some of them. Where a pinned version is missing, another serves. A tool with none is
named on standard error, and in the file ``PREFIX/skipped``.
"""

import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

# Any version of the other tools will do. cocotb needs this Verilator, and the WebAssembly Yosys
# is a better stand-in than an older native one.
OLDEST = {"verilator": "5.036", "yosys": "0.69"}
# conda-forge has this for every system, so without it the channel itself is out of reach.
EVERYWHERE = "zlib"

STAND_INS = {
    "verilator": "simulations take one from PATH, or else Amaranth's simulator",
    "yosys": "its WebAssembly build serves",
}


def install(conda: str, prefix: Path, pins: Sequence[str]) -> int:
    """Returns the exit status."""
    create = [conda, "create", "--yes", "--quiet", "--prefix", str(prefix)]
    create += ["--override-channels", "--channel", "conda-forge"]

    def solves(*packages: str) -> bool:
        command = [*create, "--dry-run", *packages]
        return not subprocess.run(command, capture_output=True, check=False).returncode

    if solves(*pins) or not solves(EVERYWHERE):
        return subprocess.call([*create, *pins])

    chosen: list[str] = []
    skipped: list[str] = []
    for pin in pins:
        name = pin.partition("=")[0]
        other = f"{name}>={OLDEST[name]}" if name in OLDEST else name
        if solves(*chosen, pin):
            chosen.append(pin)
        elif solves(*chosen, other):
            chosen.append(other)
            print(f"{pin} cannot be installed on this system: taking another", file=sys.stderr)
        else:
            skipped.append(name)
            stand_in = STAND_INS.get(name, "its tests take the system's, or are skipped")
            print(f"skipping {name}, which conda-forge lacks here: {stand_in}", file=sys.stderr)

    if chosen and (status := subprocess.call([*create, *chosen])):
        return status
    if skipped:
        prefix.mkdir(exist_ok=True)
        (prefix / "skipped").write_text("\n".join([*skipped, ""]), encoding="utf-8")
    return 0


if __name__ == "__main__":
    sys.exit(install(sys.argv[1], Path(sys.argv[2]), sys.argv[3:]))
