"""``xgcd invert``: modular inverses on a simulated core."""

from argparse import Namespace

from ..host import Core
from ..host.limits import check_invert
from ..model import MAX_WIDTH, Design
from .arguments import Commands
from .jobs import Operation, add_job_options, run_jobs

NO_INVERSE = 1

INVERT = Operation(
    operands={"x": "the integer to invert", "m": "the modulus, at least 1"},
    default=Design(width=MAX_WIDTH, even=4, odd=4, constant_time=True, inverse_only=True),
    check=check_invert,
    method=Core.invert,
)


def add_to(commands: Commands) -> None:
    """Add this command."""
    parser = commands.add_parser(
        "invert",
        help="compute a modular inverse on a simulated core",
        description="Find the inverse of X modulo M. If a single job has none, exit with 1.",
    )
    add_job_options(parser, INVERT)
    parser.set_defaults(run=run)


def run(args: Namespace) -> int:
    """Run the jobs."""
    single = run_jobs(args, INVERT)
    return NO_INVERSE if single is not None and single.inverse is None else 0
