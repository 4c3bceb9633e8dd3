"""What ``xgcd fpga`` and ``xgcd asic`` print when a build has succeeded."""

import json
from collections.abc import Mapping

from ..host.flows.report import Report
from .streams import write_lines


def print_report(report: Report, rows: Mapping[str, str], *, as_json: bool) -> None:
    """Print ``report`` as one JSON object, or else the design and the summary's ``rows``."""
    if as_json:
        write_lines(json.dumps(report.to_json()))
        return
    width = max(map(len, rows))
    write_lines(report.design, *(f"  {label:<{width}}  {text}" for label, text in rows.items()))
