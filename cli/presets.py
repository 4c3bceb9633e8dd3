"""``xgcd presets``: list the named designs."""

import json
from argparse import Namespace
from dataclasses import asdict

from ..model.presets import PRESETS, PURPOSES
from .arguments import Parser
from .streams import write_lines

SUMMARY = "list the named designs"


def define(parser: Parser) -> None:
    parser.description = "List the designs for --preset."
    parser.add_argument("--json", action="store_true", help="print one JSON object per preset")


def run(args: Namespace) -> int:
    """Print the presets."""
    if args.json:
        objects = (
            {"name": name, **asdict(design), "purpose": PURPOSES[name]}
            for name, design in PRESETS.items()
        )
        write_lines(*map(json.dumps, objects))
        return 0

    table = [("name", "engine", "width", "tuning", "time", "outputs", "purpose")]
    for name, design in PRESETS.items():
        outputs = "inverse" if design.inverse_only else design.job.outputs
        outputs += f" mod {design.modulus}" if design.modulus else ""
        width = str(design.width or "-")
        traits = (design.engine, width, design.tuning or "-", design.timing, outputs)
        table.append((name, *traits, PURPOSES[name]))
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    write_lines(*("  ".join(map(str.ljust, row, widths)).rstrip() for row in table))
    return 0
