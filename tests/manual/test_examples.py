"""Each example prints what its header says, when run by the commands in that header."""

import os
import re
import shutil
import subprocess
import sys
from itertools import takewhile
from pathlib import Path

import pytest

from xgcd.host.tools.programs import find_tool

ROOT = Path(__file__).parents[2]
README = (ROOT / "examples" / "README.md").read_text(encoding="utf-8")
# What starts a line of the header, in each language.
MARGINS = {".py": "", ".v": "// ", ".c": " * "}
EXAMPLES = sorted(path for path in (ROOT / "examples").iterdir() if path.suffix in MARGINS)

# The lines whose numbers do not come from the code under test.
ANSWERS = {
    "reciprocal.py": f"1/12345 = {pow(12345, -1, 65521)}\n",
    "inverter_bench.v": f"1/9 mod {2**32 - 5} = {pow(9, -1, 2**32 - 5)},",
    "rsa_exponent.c": f"d = {pow(17, -1, 60 * 52)}\n",
}


def transcript(example):
    """The shell script in an example's header, and the output that the header shows."""
    margin = MARGINS[example.suffix]
    text = example.read_text(encoding="utf-8")
    rest = text[text.index(f"\n{margin}$ ") + 1 :].splitlines(keepends=True)
    header = takewhile(lambda line: line.startswith(margin) and line != '"""\n', rest)
    shown = "".join(line.removeprefix(margin) for line in header)
    command = re.compile(r"^\$ ((?:.*\\\n)*.*\n)", re.MULTILINE)
    return "".join(command.findall(shown)), command.sub("", shown)


@pytest.fixture
def checkout(tmp_path):
    """As much of a checkout as the examples use, with nothing built."""
    (tmp_path / ".venv").symlink_to(sys.prefix)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    shutil.copytree(ROOT / "driver", tmp_path / "driver", ignore=shutil.ignore_patterns("tests"))
    return tmp_path


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_an_example(example, checkout):
    if example.suffix == ".v" and not find_tool("iverilog"):
        pytest.skip("Icarus Verilog is not installed")
    (setup,) = re.findall(r"^```sh\n(.*?)^```", README, re.DOTALL | re.MULTILINE)
    script, output = transcript(example)
    # An outer make's options and the user's own flags are no part of the example.
    names = ("PATH", "HOME", "TMPDIR", "XDG_CACHE_HOME", "XGCD_CACHE")
    done = subprocess.run(
        ["sh", "-ec", setup + script],
        cwd=checkout,
        env={name: os.environ[name] for name in names if name in os.environ},
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode, done.stdout) == (0, output), done.stderr
    assert "warning" not in done.stderr.lower()
    assert ANSWERS[example.name] in output


def test_the_readme_lists_every_example():
    listed = re.findall(r"^- \[`(.+?)`\]\(\1\)", README, re.MULTILINE)
    assert sorted(listed) == [example.name for example in EXAMPLES] == sorted(ANSWERS)
