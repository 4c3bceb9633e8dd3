"""Running a harness through SymbiYosys and Yices."""

import json
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from subprocess import TimeoutExpired

from ...host.errors import ToolError
from ...host.tools.installed import require_tool
from ...host.tools.processes import run_tool
from ...model.top_level import TOP
from .errors import NotProvedError
from .harness import NEXT, Harness
from .places import Gates
from .verilog import module_name

#: The seconds that one run of a tool may take, unless the caller says otherwise.
TIME_LIMIT = 900


def prove(harness: Harness, folder: Path, time_limit: float = TIME_LIMIT) -> None:
    """Prove every claim and reach every cover. Logs and traces replace what ``folder`` held."""
    script = _write_model(harness, folder, time_limit)
    mode, depth = ("prove", harness.induction) if harness.induction else ("bmc", harness.reach)
    _sby(folder, mode, depth, time_limit, [*script, "delete c:cover_*"])
    _sby(folder, "cover", harness.reach, time_limit, [*script, "delete c:claim_* c:lemma_*"])


def search(harness: Harness, folder: Path, time_limit: float = TIME_LIMIT) -> None:
    """Only look for a run that breaks a claim, whatever becomes of the lemmas."""
    script = _write_model(harness, folder, time_limit)
    _sby(folder, "bmc", harness.reach, time_limit, [*script, "delete c:cover_* c:lemma_*"])


def _write_model(harness: Harness, folder: Path, time_limit: float) -> list[str]:
    """Join the harness and the design in one flat module, and return the script that loads it."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    probes = sorted({f"w:{path}" for copy in harness.copies for path in copy.probes})
    opened = [probe.removesuffix(NEXT) for probe in probes if probe.endswith(NEXT)]
    script = [
        "read_verilog design.v",
        f"hierarchy -check -top {TOP}",
        "proc -norom",
        *(f"cutpoint {module_name(path)}" for path in harness.cut_modules),
        "flatten -noscopeinfo",
        *(f"cutpoint w:{path}" for path in harness.cut_signals),
        "delete t:$meminit*",
        *([f"expose -evert-dff -sep {NEXT[0]} {' '.join(opened)} c:*"] if opened else []),
        *(["memory_collect", "memory_map"] if any("[" in probe for probe in probes) else []),
        "setattr -unset init -unset keep",
        "opt_expr -keepdc",
        f"select -assert-count {len(probes)} {' '.join(probes)}",
        f"expose {' '.join(probes)}",
        *(["cutpoint t:$dff"] if harness.words and not harness.induction else []),
        "read_rtlil harness.il",
        "proc -norom -noopt",
        "delete harness/t:probe",
        "hierarchy -check -top harness",
        "flatten -noscopeinfo",
        "opt_clean -purge",
        "setundef -undriven -anyseq",
        "formalff -clk2ff -ff2anyinit",
        "write_rtlil model.il",
        *(["write_json gates.json"] if harness.words else []),
    ]
    sources = {"design.v": harness.verilog, "harness.il": harness.rtlil()}
    for name, text in {**sources, "model.ys": "\n".join(script)}.items():
        (folder / name).write_text(text, encoding="utf-8")
    run_logged(
        ["yosys", "-q", "model.ys"],
        "join the harness and the design",
        folder / "model.log",
        time_limit,
    )
    return ["read_rtlil model.il", *_skip_repeated_places(harness, folder / "gates.json")]


def _skip_repeated_places(harness: Harness, netlist: Path) -> Iterator[str]:
    """The commands that excuse each place of a word whose circuit an earlier place has."""
    if harness.words:
        gates = Gates(json.loads(netlist.read_bytes())["modules"]["harness"])
        netlist.unlink()
    for word, skipped in harness.words:
        kept = set(gates.distinct_places(word.name))
        mask = "".join("0" if place in kept else "1" for place in reversed(range(len(word))))
        yield f"delete -input w:{skipped.name}"
        yield f"connect -nomap -nounset -set {skipped.name} {len(mask)}'b{mask}"


def require_solver() -> Path:
    """Yices, or a ``ToolError`` that says where to get it."""
    return require_tool("yices-smt2", "on all but Arm Linux, `make setup`")


def _sby(folder: Path, mode: str, depth: int, time_limit: float, script: list[str]) -> None:
    require_solver()
    sections = {
        "options": [f"mode {mode}", f"depth {depth}", "skip_prep on"],
        "engines": ["smtbmc yices"],
        "script": [*script, "delete -output", "opt_clean"],
        "files": ["model.il"],
    }
    if mode == "cover":
        # Writing a waveform for each cover can take longer than finding them all.
        sections["options"].append("vcd off")
    text = "".join(f"[{name}]\n" + "\n".join(lines) + "\n\n" for name, lines in sections.items())
    (folder / f"{mode}.sby").write_text(text, encoding="utf-8")

    log = folder / f"{mode}.log"
    try:
        run_logged(["sby", f"{mode}.sby"], "finish the proof", log, time_limit)
    except ToolError:
        if log.exists() and (verdict := _verdict(log.read_text(encoding="utf-8"), mode)):
            raise NotProvedError(verdict, log) from None
        raise


def run_logged(words: list[str], purpose: str, log: Path, time_limit: float) -> None:
    """Run a command in the folder of ``log``. SymbiYosys's own time limit can hang."""
    command: list[str | Path] = [require_tool(words[0]), *words[1:]]
    try:
        run_tool(command, purpose=purpose, cwd=log.parent, log=log, time_limit=time_limit)
    except TimeoutExpired:
        raise NotProvedError(f"no answer in {time_limit:g} s", log) from None


def _verdict(log: str, mode: str) -> str | None:
    """Why the run did not pass, or ``None`` if it is a tool that failed."""

    def named(before: str) -> str:
        return ", ".join(sorted(set(re.findall(rf"{before}\b((?:claim|lemma|cover)_\w+)", log))))

    if "Assumptions are unsatisfiable" in log:
        return "the assumptions contradict each other"
    if "DONE (UNKNOWN" in log:
        return "the induction does not close for " + named("Assert failed.*")
    if "DONE (FAIL" in log and mode == "cover":
        return "no run reaches " + named("Unreached cover.*")
    if "DONE (FAIL" in log:
        return "found a run that breaks " + named(r"engine_0(?:\.basecase)?: .*Assert failed.*")
    return None
