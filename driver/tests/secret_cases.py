"""What the tests of constant time and of residue know of secret_calls.c and preset_device.h."""

import re
import shutil
from pathlib import Path

from c_tools import DRIVER

CHECKING_PRESETS = ["checking preset", "spoilt preset"]
PRESETS = ["done", "late", "waiting", "clearing", "unsealed preset", "stuck preset"]
PRESETS += CHECKING_PRESETS
# Those that need the result to go straight to the place that they have given.
SHOWING_A_WIPE = ["clearing", "checking preset"]
# The functions that can go the quick way, and those of them that then do no scrub.
UNSCRUBBED = {
    *("xgcd_invert", "xgcd_invert_be", "xgcd_invert_le", "xgcd_invert_prepared", "xgcd_divide")
}
QUICK = {*UNSCRUBBED, "xgcd_invert_p25519"}
# The cases that leave no report of a device's part.
UNREPORTED = r"jacobi|_from_|_to_|_release|_abort|refused"


def function_of(case):
    return case.split()[0]


def is_call(case, parity):
    """Whether a core with CALLS and SCALE gets this case as a call, and not through its windows."""
    inverts = function_of(case) in QUICK or case.startswith("xgcd_prepare")
    return inverts and (parity == 1 or case == "xgcd_invert_p25519")


def plant(folder, name, text, replacement):
    """Changes ``text`` in a copy of the library's file ``name``. Gives the C files that see it."""
    copy = Path(shutil.copytree(DRIVER / "src", folder / "src"))
    (changed,) = copy.rglob(name)
    source = changed.read_text(encoding="utf-8")
    assert source.count(text) == 1
    changed.write_text(source.replace(text, replacement), encoding="utf-8")

    def sees(file):
        headers = re.findall(r'#include "(.*)"', file.read_text(encoding="utf-8"))
        headers = ((file.parent / header).resolve() for header in headers)
        return file.samefile(changed) or any(sees(each) for each in headers if each.exists())

    return [file for file in sorted(copy.rglob("*.c")) if sees(file)]
