"""``xgcd generate --tiny-tapeout``: write a design as a project for Tiny Tapeout."""

import shlex
from argparse import Namespace
from contextlib import suppress
from subprocess import TimeoutExpired

from ..host.notation.numbers import show_design
from ..host.tools.processes import run_process
from ..model import Design
from ..model.options import flag, listed
from .arguments import Parser, UsageError
from .console import say
from .design_options import spelt_out

#: The options that only a project takes.
OPTIONS = ("tiles", "author")

_NO_AUTHOR = "AUTHOR NOT SET"


def add_options(parser: Parser) -> None:
    """Add ``--tiny-tapeout`` and its options. One that is not given is ``None``."""
    group = parser.add_argument_group("Tiny Tapeout")
    group.add_argument(
        "--tiny-tapeout", metavar="DIR", help="write a whole project there, with the core on SPI"
    )
    group.add_argument(
        "--tiles", metavar="SIZE", help="its size, such as 4x2 (the smallest that should fit)"
    )
    group.add_argument("--author", metavar="NAME", help="its author (git's user.name)")


def run(design: Design, args: Namespace) -> None:
    """Write the project, and say what was chosen for it."""
    from ..asic.tiny_tapeout.folder import write_project  # Amaranth is slow to import
    from ..asic.tiny_tapeout.forecast import is_measured, unseen_options
    from ..asic.tiny_tapeout.plan import plan_project
    from ..asic.tiny_tapeout.project import project_files
    from ..asic.tiny_tapeout.tiles import EASY_FILL, is_tall

    _refuse_conflicts(args)
    author = (_git_user() or _NO_AUTHOR) if args.author is None else args.author
    plan = plan_project(design, top=args.top, author=author, tiles=args.tiles, debug=args.debug)
    options = [spelt_out(design), *["--debug"] * args.debug, "--top", plan.top]
    options += ["--tiles", plan.tiles] if args.tiles else []
    options += [f"--author={shlex.quote(plan.author)}"] if plan.author != _NO_AUTHOR else []
    command = f"xgcd generate {' '.join(options)} --tiny-tapeout ."
    kept = write_project(args.tiny_tapeout, project_files(plan, command))

    say(f"wrote {args.tiny_tapeout}: {plan.top} by {plan.author}: {show_design(design)}")
    say(
        f"{plan.tiles} tiles at {plan.period_ns} ns, by an estimate: "
        f"{plan.area_um2 / 1e6:.3f} mm² of cells before buffers fill {plan.fill:.0%} of them"
    )
    if plan.fill > EASY_FILL:
        say(f"warning: above {EASY_FILL:.0%}, the cells may not fit or route")
    if not is_measured(design):
        say(f"warning: no {design.engine} core has been measured, so the clock is the template's")
    elif unseen := [flag(name, design.options[name]) for name in unseen_options(design)]:
        say(f"warning: the clock does not allow for {listed(unseen)}: `xgcd asic` can check it")
    if is_tall(plan.tiles):
        say(f"warning: their template does not list {plan.tiles}: ask if your shuttle sells it")
    if plan.author == _NO_AUTHOR and "info.yaml" not in kept:
        say("warning: git has no user.name: give --author, or put your name in info.yaml")
    if kept:
        say(f"kept your changes to {', '.join(kept)}")


def _refuse_conflicts(args: Namespace) -> None:
    if args.output is not None:
        raise UsageError("-o contradicts --tiny-tapeout, whose folder gets the Verilog")
    if args.bus not in (None, "spi"):
        raise UsageError(f"--bus {args.bus} contradicts --tiny-tapeout, whose pins carry SPI")
    if args.reset != "sync":
        raise UsageError(
            f"--reset {args.reset} contradicts --tiny-tapeout, whose top synchronises rst_n"
        )


def _git_user() -> str:
    with suppress(OSError, TimeoutExpired):
        return run_process(["git", "config", "user.name"], time_limit=10).stdout.strip()
    return ""
