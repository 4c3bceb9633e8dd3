"""The generator of ``xgcd.core``: it finds the ``xgcd`` command, and hands over to that.

FuseSoC runs this with the first ``python3`` on PATH, which need not have xgcd.
"""

import shutil
import subprocess
import sys
from pathlib import Path

checkout = Path(__file__).resolve().parents[1]
# The checkout's own comes first, since it matches the C header there.
xgcd = shutil.which("xgcd", path=checkout / ".venv" / "bin") or shutil.which("xgcd")
if not xgcd:
    sys.exit(f"xgcd: error: the xgcd command is not on PATH: run `make setup` in {checkout}")
sys.exit(subprocess.call([xgcd, "fusesoc", *sys.argv[1:]]))
