"""What ``xgcd fpga``, ``asic`` and ``sweep`` share: optional flags, and a build's summary."""

import json
from argparse import Namespace
from collections.abc import Iterable, Mapping
from typing import Any

from ..host.flows.report import Report
from ..model.options import flag
from .arguments import UsageError
from .streams import write_lines


def given(args: Namespace, names: Iterable[str]) -> dict[str, Any]:
    """Those of the options ``names`` that the command line sets."""
    return {name: value for name in names if (value := getattr(args, name)) is not None}


def refuse(args: Namespace, names: Iterable[str], use: str) -> None:
    """Raises :class:`UsageError` if it sets any of them, since they are for another ``use``."""
    for name in given(args, names):
        raise UsageError(f"{flag(name)} is for {use}")


def print_report(report: Report, rows: Mapping[str, str], *, as_json: bool) -> None:
    """Print ``report`` as one JSON object, or else the design and the summary's ``rows``."""
    if as_json:
        write_lines(json.dumps(report.to_json()))
        return
    width = max(map(len, rows))
    write_lines(report.design, *(f"  {label:<{width}}  {text}" for label, text in rows.items()))
