"""The examples in the manual do what it says."""

import os
import re
import subprocess
import sysconfig
from pathlib import Path

import pytest

from xgcd import cli
from xgcd.cli.app import COMMANDS
from xgcd.cli.jobs import STANDARD_WIDTHS
from xgcd.model.moduli import CURVE_ALIASES, FIELD_PRIMES

DOCS = Path(__file__).parents[2] / "docs"
COMMAND_LINE = (DOCS / "reference/command-line.md").read_text(encoding="utf-8")
PYTHON = (DOCS / "designing/python.md").read_text(encoding="utf-8")


def blocks(page, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    assert found
    return found


def execute(code):
    names = {"__name__": "example"}
    exec(code, names)
    return names


@pytest.mark.parametrize("code", blocks(PYTHON, "python"), ids=lambda code: code.split()[1])
def test_python_examples(code):
    execute(code)


def shell_examples():
    """Those with ``--mode`` need a simulator that no other test builds."""
    for text in "".join(blocks(COMMAND_LINE, "console")).split("$ ")[1:]:
        yield pytest.param(text, marks=[pytest.mark.slow] * ("--mode" in text), id=text[:20])


@pytest.mark.parametrize("example", list(shell_examples()))
def test_shell_examples(example):
    command, output = example.split("\n", 1)
    environment = os.environ | {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.defpath}
    assert subprocess.check_output(command, shell=True, env=environment, text=True) == output


def test_every_option_modulus_and_standard_width_is_in_the_manual(capsys):
    for command in COMMANDS:
        with pytest.raises(SystemExit):
            cli.run([command.__name__.rpartition(".")[2].replace("_", "-"), "--help"])
    options = set(re.findall(r"^  (--[a-z-]+)", capsys.readouterr().out, re.MULTILINE))
    assert "--no-late-selects" in options
    others = (
        (DOCS / f"{name}.md").read_text("utf-8")
        for name in ("builds/sweep", "builds/fpga", "builds/asic", "getting-started/poly")
    )
    words = set(re.findall(r"[\w-]+", " ".join([COMMAND_LINE, *others])))
    names = {*FIELD_PRIMES, *(name for names in CURVE_ALIASES.values() for name in names)}
    assert {*options, *names, *map(str, STANDARD_WIDTHS)} <= words
