"""``xgcd gcd``: extended GCDs on a simulated core or a board."""

from argparse import Namespace

from ..host import Core
from ..host.cores.gcd_limits import check_gcd, check_gcd_design
from .arguments import Parser
from .jobs import IntegerCommand, add_job_options, run_jobs

SUMMARY = "compute an extended GCD on a simulated core or a board"

COMMAND = IntegerCommand(
    operands={"a": "an integer", "b": "another"},
    defaults={"even": 8},
    check_design=check_gcd_design,
    check=check_gcd,
    method=Core.gcd,
)


def define(parser: Parser) -> None:
    parser.description = "Find gcd(A, B), and the minimal x and y with A*x + B*y = gcd."
    add_job_options(parser, COMMAND)


def run(args: Namespace) -> int:
    """Run the jobs."""
    return run_jobs(args, COMMAND)
