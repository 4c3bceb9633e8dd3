"""``xgcd prove``: prove a design's Verilog, or every design in the catalogue."""

import json
import os
from argparse import Namespace
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING, Any

from ..host.notation.numbers import show_design
from .arguments import Parser, UsageError, positive, refuse
from .console import say, status_line
from .design_options import add_design_options, given_options, required_design
from .streams import write_lines

if TYPE_CHECKING:
    from ..formal.lib.proof import Proof
    from ..formal.runner import Outcome

SUMMARY = "prove that a core is right"

UNPROVED = 1

_HEADINGS = {
    "proved": "Proved",
    "failed": "Not proved, because a proof failed",
    "only_tested": "Only tested",
    "trusted": "Trusted",
}


def define(parser: Parser) -> None:
    parser.description = (
        "Prove a bare core, on the Verilog that `xgcd generate` writes for the same design. The "
        "exit status is 1 if a proof finds a counterexample or runs out of time."
    )
    parser.usage = "%(prog)s (--preset NAME | --width N | --ring NAME | --catalogue) [options]"
    add = parser.add_argument
    add("--json", action="store_const", const=True, help="print the report as JSON")
    at_once = "proofs to run at once (one for each processor)"
    add("-j", "--parallel", "--jobs", type=positive, metavar="N", help=at_once)
    add("--time-limit", type=positive, metavar="S", help="seconds for each run of a tool (900)")
    add("-o", "--output", default="build/formal", metavar="DIR", help="for logs (build/formal)")
    add = parser.add_argument_group("the catalogue").add_argument
    add("--catalogue", action="store_true", help="prove the project's own designs instead")
    add("patterns", nargs="*", metavar="NAME", help="run only these proofs; * is a wildcard")
    add("--list", action="store_const", const=True, help="print the names, and run nothing")
    add("--search", action="store_const", const=True, help="only look for a counterexample")
    add_design_options(parser)


def run(args: Namespace) -> int:
    """Run the proofs."""
    return _prove_catalogue(args) if args.catalogue else _prove_design(args)


def _prove_design(args: Namespace) -> int:
    refuse(args, ("list", "search"), "--catalogue")
    if args.patterns:
        raise UsageError("a proof's name is for --catalogue; a preset's goes after --preset")
    design = required_design(args, "say which core to prove")

    from ..formal.argument import argument  # Amaranth is slow to import
    from ..formal.report import report, tool_versions, verilog_hash

    tools, proofs = tool_versions(), argument(design)
    say(f"running {len(proofs)} proofs of {show_design(design)}")
    digest = verilog_hash(design)
    found = report(design, digest, tools, _run(proofs, Path(args.output, digest[:12]), args, say))
    write_lines(*([json.dumps(found, indent=2)] if args.json else _lines(found)))
    return 0 if found["passed"] else UNPROVED


def _prove_catalogue(args: Namespace) -> int:
    if args.json or args.preset or given_options(args):
        raise UsageError("--catalogue takes no design, and no --json")

    from ..formal.catalogue import PROOFS
    from ..formal.lib.proof import Method

    available = [p for p in PROOFS.values() if p.method is Method.SOLVER or not args.search]
    names = [proof.name for proof in available]
    chosen = {name for pattern in args.patterns or ["*"] for name in _matching(names, pattern)}
    proofs = [proof for proof in available if proof.name in chosen]
    if args.list:
        write_lines(*(proof.name for proof in proofs))
        return 0
    verdicts = [outcome.passed for outcome in _run(proofs, Path(args.output), args, write_lines)]
    write_lines(f"{verdicts.count(True)} passed, {verdicts.count(False)} failed")
    return 0 if all(verdicts) else UNPROVED


def _matching(names: Sequence[str], pattern: str) -> list[str]:
    """The names that match, or if none does, those whose first words do."""
    for each in (pattern, f"{pattern}-*"):
        if found := [name for name in names if fnmatchcase(name, each)]:
            return found
    raise UsageError(f"no proof matches {pattern!r}; --list names them")


def _run(
    proofs: Sequence["Proof"], folder: Path, args: Namespace, tell: Callable[[str], None]
) -> list["Outcome"]:
    """Tells each outcome as it comes, and on a terminal shows the proofs in hand."""
    from ..formal.runner import Settings, run_proofs

    folder.mkdir(parents=True, exist_ok=True)
    parallel = args.parallel or os.cpu_count() or 1
    settings = Settings(folder, args.time_limit or Settings.time_limit, parallel, bool(args.search))
    done: list[Outcome] = []
    with status_line() as show:

        def finished(outcome: "Outcome") -> None:
            done.append(outcome)
            show("")
            tell(str(outcome))

        def working(in_hand: list["Proof"]) -> None:
            names = ", ".join(proof.name for proof in in_hand)
            show(f"{len(done)} of {len(proofs)} done; running {names}")

        return run_proofs(proofs, settings, finished, working)


def _lines(found: dict[str, Any]) -> list[str]:
    tools = ", ".join(
        text if name in text.lower() else f"{name} {text}" for name, text in found["tools"].items()
    )
    lines = [f"SHA-256 of the Verilog: {found['sha256']}", f"Tools: {tools}"]
    for key, heading in _HEADINGS.items():
        if found[key] or key != "failed":
            items = (fill(f"- {fact}", 100, subsequent_indent="  ") for fact in found[key])
            lines += ["", f"{heading}:{'' if found[key] else ' nothing.'}", *items]
    return lines
