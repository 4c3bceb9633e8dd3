"""From OpenSTA's report on power, and the jobs behind it, to the report's figures."""

import re

from ...host import ToolError
from .metrics import Figures

# These need no activity. Antenna repair adds its diodes to the layout and not to the netlist, but
# a diode is all but a pure load, which counts in the power of its net's driver.
_PASSIVE_PINS = ("VPWR", "VGND", "VPB", "VNB", "DIODE")


def read_power_mw(report: str, pins: int) -> float:
    """The total in what ``power.tcl`` reports, for a macro that has this many ``pins``.

    Raises:
        ToolError: A pin did not get its activity. OpenSTA would have guessed one.
    """
    counted = re.search(r"^saif +(\d+)$", report, re.MULTILINE)
    if (annotated := int(counted[1]) if counted else 0) != pins:
        raise ToolError(f"OpenSTA took the activity of {annotated:,} of {pins:,} pins")
    for pin in re.findall(r"^ (\S+)$", report.partition("Unannotated pins:")[2], re.MULTILINE):
        if pin.rpartition("/")[2] not in _PASSIVE_PINS:
            raise ToolError(f"the simulation gave no activity for the pin {pin}")
    total = re.search(r"^Total(?: +\S+){3} +(\d\.\d+e[-+]\d+)", report, re.MULTILINE)
    if not total or not float(total[1]):
        raise ToolError("OpenSTA did not measure the power")
    return 1000 * float(total[1])


def power_figures(
    power_mw: float, clock_ns: float, *, jobs: int, cycles: int, job_cycles: int | None
) -> Figures:
    """The figures for ``cycles`` of activity, which were ``jobs`` whole jobs, or else part of one.

    ``job_cycles`` is the length that such a part is extrapolated to, if there is one.
    """
    figures = {"power_mw": _rounded(power_mw), "activity_jobs": jobs, "activity_cycles": cycles}
    cycle_nj = power_mw * clock_ns / 1000
    if jobs:
        figures["energy_nj"] = _rounded(cycle_nj * cycles / jobs)
    elif job_cycles:
        figures["extrapolated_energy_nj"] = _rounded(cycle_nj * job_cycles)
    return figures


def _rounded(value: float) -> float:
    return float(f"{value:.4g}")
