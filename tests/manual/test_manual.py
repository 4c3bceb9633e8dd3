"""The manual's examples do what it says, its links lead somewhere, and it leaves nothing out."""

import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from sybil import Sybil
from sybil.parsers.markdown import CodeBlockParser, PythonCodeBlockParser, SkipParser

from xgcd import cli
from xgcd.cli.app import COMMANDS
from xgcd.cli.jobs import STANDARD_WIDTHS
from xgcd.cli.vdf import VDF_WIDTHS
from xgcd.model.moduli import CURVE_ALIASES, FIELD_PRIMES
from xgcd.model.poly import RINGS

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("examples/*.md"), *DOCS.rglob("*.md")])


def run_transcript(example):
    """Each command after a ``$`` prints the lines below it, in which ``...`` is any number."""
    for transcript in re.split(r"(?m)^\$ ", example.parsed)[1:]:
        command, shown = transcript.split("\n", 1)
        printed = subprocess.check_output(command, shell=True, text=True)
        assert re.fullmatch(re.escape(shown).replace(re.escape("..."), r"\d+"), printed), command


# A block after `<!-- skip: next -->` is not run.
EXAMPLES = Sybil(
    [PythonCodeBlockParser(), CodeBlockParser("console", run_transcript), SkipParser()]
)


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


def words(*names):
    text = " ".join((DOCS / f"{name}.md").read_text("utf-8") for name in names)
    return set(re.findall(r"[\w-]+", text))


def links(page):
    """The file and the anchor of each link or picture on a page, but for those to the web."""
    for target in re.findall(r'(?:\]\(|<img src=")(?!http)([^)"]*)', prose(page)):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


def prose(page):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text("utf-8"))


# A page is one test, since its blocks share their names and files, and must run in order.
@each([page for page in PAGES if re.search("```(python|console)", page.read_text("utf-8"))])
def test_the_examples(page, tmp_path, monkeypatch):
    (tmp_path / ".venv").symlink_to(sys.prefix)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    examples = list(EXAMPLES.parse(page).examples())
    assert examples
    for example in examples:
        example.evaluate()


@each(PAGES)
def test_links_lead_somewhere(page):
    broken = [
        f"{target}#{anchor}"
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert not broken


def test_the_contents_list_every_page():
    contents = DOCS / "README.md"
    assert {target for target, _ in links(contents)} == set(DOCS.rglob("*.md")) - {contents}


def test_every_option_modulus_and_standard_width_is_in_the_manual(capsys):
    for command in COMMANDS:
        with pytest.raises(SystemExit):
            cli.run([command, "--help"])
    options = set(re.findall(r"^  (--[a-z-]+)", capsys.readouterr().out, re.MULTILINE))
    assert "--no-late-selects" in options
    names = {*FIELD_PRIMES, *(name for names in CURVE_ALIASES.values() for name in names)}
    assert {*options, *names, *map(str, STANDARD_WIDTHS)} <= words(
        "reference/command-line",
        "builds/sweep",
        "builds/fpga",
        "builds/asic",
        "getting-started/poly",
    )


def test_every_ring_and_squarer_width_is_in_the_manual():
    assert set(RINGS) <= words("getting-started/poly")
    assert set(map(str, VDF_WIDTHS)) <= words("getting-started/vdf")
