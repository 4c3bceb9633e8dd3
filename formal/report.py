"""What a run of one design's proofs has established."""

from collections.abc import Sequence
from dataclasses import asdict
from hashlib import sha256
from importlib.metadata import version
from typing import Any

from ..host.errors import ToolError
from ..host.sim.netlist import netlist
from ..host.tools.installed import identify, require_tool
from ..model import Design
from .lib.joining import established
from .lib.sby import require_solver
from .promises import promises
from .runner import Outcome

#: What every claim rests on, and no proof checks.
TRUSTED = (
    "The tools, and xgcd's own code that states the claims and calculates.",
    "That each fact's words say what its proof checks, and the reasoning of each inference.",
    "That synthesis and layout keep the Verilog's logic, and that the circuit meets its timing.",
)


def verilog_hash(design: Design) -> str:
    """The SHA-256 of the file that ``xgcd generate`` writes, which is what the proofs read."""
    return sha256(netlist(design).verilog.encode()).hexdigest()


def tool_versions() -> dict[str, str]:
    """The versions of what makes and checks the proofs. Raises ``ToolError`` if one is missing."""
    programs = {"yosys": require_tool("yosys"), "sby": require_tool("sby")}
    programs["yices"] = require_solver()
    return {
        **{name: version(name) for name in ("xgcd", "amaranth")},
        **{name: identify(path).release for name, path in programs.items()},
    }


def report(
    design: Design, digest: str, tools: dict[str, str], outcomes: Sequence[Outcome]
) -> dict[str, Any]:
    """The JSON of ``xgcd prove``, from the ``outcomes`` of the design's whole argument.

    Raises:
        ToolError: The Verilog no longer has the ``digest`` that it had before they ran.
    """
    if verilog_hash(design) != digest:
        raise ToolError("the generator changed while the proofs ran, so run them again")
    proofs = [outcome.proof for outcome in outcomes]
    holds = established(proofs, {outcome.proof.name for outcome in outcomes if outcome.passed})
    tried = {fact for proof in proofs for fact in proof.gives}
    promised = promises(design)
    return {
        "design": asdict(design),
        "sha256": digest,
        "tools": tools,
        "passed": all(outcome.passed for outcome in outcomes),
        "proved": [fact for fact in promised if fact in holds],
        "failed": [fact for fact in promised if fact in tried and fact not in holds],
        "only_tested": [fact for fact in promised if fact not in tried],
        "trusted": list(TRUSTED),
        "proofs": [_entry(outcome) for outcome in outcomes],
    }


def _entry(outcome: Outcome) -> dict[str, Any]:
    proof = outcome.proof
    return {
        "name": proof.name,
        "method": proof.method,
        "passed": outcome.passed,
        "outcome": outcome.words,
        "seconds": round(outcome.seconds, 1),
        "assumes": list(proof.assumes),
        "assumes_earlier": list(proof.assumes_earlier),
        "gives": list(proof.gives),
    }
