"""Putting one fault into a copy of the generator's source, and seeing a proof find it."""

import builtins
import os
import re
import subprocess
import symtable
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from xgcd.formal import catalogue
from xgcd.formal.argument import argument
from xgcd.formal.equivalence import equivalence
from xgcd.formal.lib.proof import Method
from xgcd.formal.peripheral.wipe import erased, wipe
from xgcd.formal.ports import secrecy
from xgcd.tb.lib.sources import SOURCES, copy_package


class Mutant(NamedTuple):
    """``old`` becomes ``new`` in ``file``, and ``proof`` must then fail with ``complaint``."""

    name: str
    proof: str
    complaint: str
    file: str
    old: str
    new: str
    slow: bool = False


def cases(mutants):
    """The mutants as pytest parameters."""
    return [
        pytest.param(m, marks=[pytest.mark.slow] * m.slow, id=f"{m.proof}: {m.name}")
        for m in mutants
    ]


def mutated_text(mutant):
    """The source of the mutant's file, with its fault."""
    text = (SOURCES / mutant.file).read_text(encoding="utf-8")
    if text.count(mutant.old) != 1:
        raise ValueError(f"{mutant.old!r} is in {mutant.file} {text.count(mutant.old)} times")
    text = text.replace(mutant.old, mutant.new)
    if missing := undefined_names(text):
        raise ValueError(f"{mutant.new!r} needs {missing}, which {mutant.file} does not have")
    return text


def undefined_names(source):
    """The global names that a module uses, and neither defines nor imports."""
    scopes = [symtable.symtable(source, "mutant", "exec")]
    known = {s.get_name() for s in scopes[0].get_symbols() if s.is_assigned() or s.is_imported()}
    used = set()
    while scopes:
        scope = scopes.pop()
        scopes += scope.get_children()
        used |= {s.get_name() for s in scope.get_symbols() if s.is_global()}
    return {name for name in used - known - set(dir(builtins)) if not name.startswith("__")}


def faulty_verilog(mutant, design, folder, **options):
    """What a copy of xgcd in ``folder`` generates, once it has the fault."""
    (copy_package(folder) / mutant.file).write_text(mutated_text(mutant), encoding="utf-8")
    code = (
        "from xgcd.model import Design; from xgcd.rtl import verilog; "
        f"print(verilog({design!r}, **{options!r}))"
    )
    environment = os.environ | {"PYTHONPATH": str(folder)}
    return subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)


def assert_caught(mutant, folder):
    """Runs the mutant's proof on a faulty copy of xgcd in ``folder``, where it must fail."""
    package = copy_package(folder)
    (package / mutant.file).write_text(mutated_text(mutant), encoding="utf-8")
    # A failed induction would not show that the claim itself can fail, so ask for a real run.
    search = ["--search"] * (catalogue.PROOFS[mutant.proof].method is Method.SOLVER)
    done = subprocess.run(
        [sys.executable, "-m", "xgcd.formal", *search, mutant.proof],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(folder), "XGCD_CACHE": str(folder / "cache")},
        capture_output=True,
        text=True,
        check=False,
    )
    line = rf"FAILED  {mutant.proof}: found .*{mutant.complaint}.* \(log: (?P<log>.*)\)"
    found = re.match(line, done.stdout)
    assert found, done.stdout + done.stderr
    assert Path(found["log"]).is_file()
    assert done.returncode == 1


def finding_test(mutants):
    """The test that each mutant's proof fails on it."""

    @pytest.mark.parametrize("mutant", cases(mutants))
    def test(mutant, tmp_path):
        assert_caught(mutant, tmp_path)

    return test


def applying_test(mutants):
    """The test that each mutant, slow or not, still has its one place in the source."""

    @pytest.mark.parametrize("mutant", mutants, ids=lambda mutant: mutant.name)
    def test(mutant):
        assert mutant.new in mutated_text(mutant)

    return test


def covering_test(engine_catalogue, mutants):
    """The test that each kind of proof in an engine's catalogue has a mutant."""

    def test():
        joined = [p for design in engine_catalogue.DESIGNS.values() for p in argument(design)]
        works = [proof.work for proof in joined if proof.method is not Method.INFERENCE]
        for kind in ("HARNESSES", "CALCULATIONS"):
            works += vars(engine_catalogue).get(kind, {}).values()
        kinds = {work.func for work in works if ".bounds." not in work.func.__module__}
        aimed_at = {catalogue.PROOFS[mutant.proof].work.func for mutant in mutants}
        # The mutants of these are in code that all engines share, and have tests of their own.
        shared = {secrecy.residue, secrecy.unaccepted, secrecy.cleared_ram}
        missing = kinds - aimed_at - shared - {wipe, erased, equivalence}
        assert not missing, missing

    return test


def kinds_in(package):
    """The kinds of proof that this module or package defines, by the name of each proof."""
    kinds = {name: proof.work.func for name, proof in catalogue.PROOFS.items()}
    return {name: kind for name, kind in kinds.items() if kind.__module__.startswith(package)}
