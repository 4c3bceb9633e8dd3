"""``xgcd generate --tiny-tapeout``: the project's own test, its form, its size and its folder."""

import errno
import json
import os
import re
import shlex
import subprocess
from codecs import BOM_UTF8
from hashlib import sha256
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

from tests.support.command import refusal
from xgcd.asic.tiny_tapeout import forecast
from xgcd.asic.tiny_tapeout.folder import HASHES, write_project
from xgcd.asic.tiny_tapeout.tiles import EASY_FILL, TILES, row_area, smallest_tiles
from xgcd.asic.tiny_tapeout.top import top_verilog
from xgcd.host import InputError
from xgcd.host.tools.programs import find_tool, tool_environment
from xgcd.model import Design
from xgcd.rtl import verilog
from xgcd.tb.lib.marks import slow

ROOT = Path(__file__).parents[2]
SMALL = "--engine sict --width 8 --inverse-only"
DESIGN = Design(engine="sict", width=8, inverse_only=True)


@pytest.fixture
def generate(xgcd):
    """Writes the project ``chip``."""
    return lambda options=SMALL, *words: xgcd(f"generate --tiny-tapeout chip {options}", *words)


def contents(folder="chip"):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in files}


def info():
    return yaml.safe_load(Path("chip/info.yaml").read_text("utf-8"))


def readme_words():
    """The arguments of the command that the project's README gives."""
    return shlex.split(re.search("(?m)^xgcd (generate .*)", contents()["README.md"])[1])


def failures(*settings):
    """The names of those of the project's own tests that fail."""
    if not find_tool("iverilog"):
        pytest.skip("iverilog is not installed")
    command = ["make", "-C", "chip/test", *settings]
    done = subprocess.run(
        command, env=tool_environment(), capture_output=True, text=True, check=False
    )
    assert Path("chip/test/results.xml").exists(), done.stdout + done.stderr
    cases = list(ElementTree.parse("chip/test/results.xml").iter("testcase"))
    failed = [case.get("name") for case in cases if case.find("failure") is not None]
    assert cases and bool(done.returncode) == bool(failed), done.stdout + done.stderr
    return failed


@pytest.mark.parametrize(
    "options",
    [
        SMALL,
        slow("--engine sict --width 256 --inverse-only"),
        slow("--engine sict --width 32 --debug"),  # Y has a word more than X.
        slow("--width 33 --steps 2 --with-scale --with-step-count --with-raw-state"),
        slow("--modulus 2^61-1 --steps 1 --with-scale"),
        slow("--modulus 3 --steps 1"),
        slow("--width 8 --steps 1 --self-check"),
        slow("--engine pm --width 8 --even 8"),
        slow("--engine pm --width 8 --odd 2"),  # It has no constant time.
        slow("--engine limb --width 64 --multipliers 4 --with-scale"),
    ],
)
def test_the_projects_own_test_passes(generate, options):
    assert generate(options).status == 0
    assert not re.search(r"(?m)^(import|from) xgcd", contents()["test/test.py"])
    assert failures() == []


@pytest.mark.parametrize(
    ("file", "right", "wrong", "test"),
    [
        ("xgcd.v", r"(assign result_x = )(.*);", r"\1(\2) ^ 8'h10;", "test_inverses"),
        slow("project.v", r"7'b0, irq", "6'b0, irq, 1'b0", "test_a_number_with_no_inverse"),
        slow("project.v", r"~spi_cs_n,", "1'b1,", "test_it_identifies_itself"),
    ],
)
def test_it_fails_on_a_broken_design(generate, file, right, wrong, test):
    generate()
    path = Path("chip/src", file)
    text, changes = re.subn(right, wrong, path.read_text("utf-8"), count=1)
    assert changes
    path.write_text(text, "utf-8")
    assert failures(f"COCOTB_TEST_FILTER={test}") == [test]


def test_the_top_has_just_their_ports_and_no_lint(lint):
    text = top_verilog(DESIGN, "mine")
    lint(text)
    ports = re.search(r"(?s)module tt_um_mine\((.*?)\n\);", text)[1]
    assert sorted(re.findall(r"(input|output) +wire (\[7:0\])? ?(\w+)", ports)) == [
        *(("input", "", name) for name in ("clk", "ena", "rst_n")),
        *(("input", "[7:0]", name) for name in ("ui_in", "uio_in")),
        *(("output", "[7:0]", name) for name in ("uio_oe", "uio_out", "uo_out")),
    ]


def test_the_project_keeps_their_rules(generate):
    """These are what project_info.py, project_checks.py and project.py in their tools demand."""
    status, out, err = generate(f"{SMALL} --top mine --bus spi")
    files, project = contents(), info()["project"]
    assert (status, out) == (0, "") and f"{project['tiles']} tiles at 20 ns, by an estimate" in err

    assert info()["yaml_version"] == 6
    assert all(project[key] for key in ("title", "author", "description", "language"))
    assert project["tiles"] in TILES and project["top_module"] == "tt_um_mine"
    pinout = info()["pinout"]
    assert list(pinout) == [f"{port}[{n}]" for port in ("ui", "uo", "uio") for n in range(8)]
    assert [pinout[f"uio[{n}]"].split()[1] for n in range(4)] == ["CS", "MOSI", "MISO", "SCK"]

    sources = project["source_files"]
    with_top = [n for n in sources if re.search(r"(^|\s)module\s+tt_um_mine\b", files[f"src/{n}"])]
    assert with_top == sources[:1]
    assert files["src/xgcd.v"] == verilog(DESIGN, bus="spi")
    assert f"PROJECT_SOURCES = {' '.join(sources)}\n" in files["test/Makefile"]
    assert json.loads(files["src/config.json"])["CLOCK_PERIOD"] * project["clock_hz"] == 10**9

    sections = re.findall(r"(?m)^## (.*)", files["docs/info.md"])
    assert sections == ["How it works", "How to test", "External hardware"]
    jobs = yaml.safe_load(files[".github/workflows/gds.yaml"])["jobs"]
    assert list(jobs) == ["gds", "precheck", "gl_test", "viewer"]
    for name in ("docs", "fpga", "test"):
        assert name in yaml.safe_load(files[f".github/workflows/{name}.yaml"])["jobs"]
    assert files["LICENSE"] == (ROOT / "LICENSE").read_text("utf-8")


def test_an_author_stays_text_and_the_readme_repeats_the_command(generate, xgcd, monkeypatch):
    author = '-Zoë "Z" O\'Neil \\ #1: {{top}} $(id) 😀'
    assert generate(f"{SMALL} --tiles 2x2 --debug", f"--author={author}").status == 0
    assert (info()["project"]["author"], info()["project"]["tiles"]) == (author, "2x2")
    before, words = contents(), readme_words()
    monkeypatch.chdir("chip")
    assert xgcd("", *words).status == 0
    assert contents(".") == before


@pytest.mark.parametrize("name", ["A User", ""])
def test_the_author_is_gits_user_or_plainly_missing(generate, xgcd, monkeypatch, name):
    for key, value in {"COUNT": "1", "KEY_0": "user.name", "VALUE_0": name}.items():
        monkeypatch.setenv(f"GIT_CONFIG_{key}", value)
    assert ("give --author" in generate().err) == (not name)
    assert info()["project"]["author"] == (name or "AUTHOR NOT SET")

    # The README's command keeps an author, whoever runs it, and fills in one that is missing.
    monkeypatch.setenv("GIT_CONFIG_VALUE_0", "A Friend")
    assert xgcd("", *readme_words()[:-1], "chip").status == 0
    assert info()["project"]["author"] == (name or "A Friend")


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (f"{SMALL} -o core.v", "-o contradicts"),
        (f"{SMALL} --bus apb", "--bus apb contradicts"),
        (f"{SMALL} --bus none", "--bus none contradicts"),
        (f"{SMALL} --reset async-low", "--reset async-low contradicts"),
        (f"{SMALL} --top 'a b'", "must be ASCII letters"),
        (f"{SMALL} --top tt_um_", "needs more than"),
        (f"{SMALL} --author ' '", "one line of text"),
        (f"{SMALL} --author 'a\nb'", "one line of text"),
        (f"{SMALL} --tiles 9x9", "choose from 1x1, 1x2"),
        (f"{SMALL} --tiny-tapeout ''", "needs a name"),
        ("--engine sict --width 64 --tiles 1x1", "does not fit 1x1 tiles"),
        ("--engine sict --width 2048", "does not fit Tiny Tapeout's largest size, 8x4"),
        ("--width 4096 --steps 8 --tiles 8x4", "does not fit Tiny Tapeout's largest size, 8x4"),
        ("--engine limb --width 64 --debug", "no debug mode"),
        ("--engine vdf --width 64", "not for the vdf engine"),
        ("--preset sntrup761-r3", "not for the poly engine"),
    ],
)
def test_a_refusal_leaves_nothing(generate, folder, options, reason):
    assert reason in refusal(generate(options))
    assert not list(folder.iterdir())


@pytest.mark.parametrize("option", ["--tiles", "--author"])
def test_a_projects_option_needs_a_project(xgcd, option):
    assert "is for --tiny-tapeout" in refusal(xgcd(f"generate {SMALL} -o - {option} 1x1"))


def test_each_size_is_chosen_until_it_is_full():
    room = [EASY_FILL * row_area(tiles) for tiles in TILES]
    assert [smallest_tiles(area) for area in room] == list(TILES)
    assert [smallest_tiles(area + 1) for area in room] == [*list(TILES)[1:], None]
    # Their floorplan for one tile has 39 rows of 338 sites.
    assert row_area("1x1") == pytest.approx(39 * 2.72 * 338 * 0.46)


def test_a_tight_fit_needs_asking_for(generate, monkeypatch):
    monkeypatch.setattr("xgcd.asic.tiny_tapeout.plan.cell_area", lambda design, debug: 485_000)
    assert "--tiles 8x4 tries it anyway" in refusal(generate())
    err = generate(f"{SMALL} --tiles 8x4").err
    assert "may not fit" in err and "does not list 8x4" in err
    assert json.loads(contents()["src/config.json"])["PL_TARGET_DENSITY_PCT"] == 80


@pytest.mark.parametrize(
    ("options", "area_um2"),
    [
        ({"engine": "sict", "width": 16, "inverse_only": True}, 15_845),
        ({"engine": "sict", "width": 256, "inverse_only": True}, 81_513),
        ({"engine": "jump", "steps": 2, "modulus": "2^61-1"}, 66_576),
        slow({"engine": "jump", "width": 48, "steps": 3, "with_scale": True}, 145_099),
        slow({"engine": "pm", "width": 32, "even": 8, "odd": 4}, 105_295),
        slow({"engine": "limb", "width": 128, "multipliers": 4}, 180_693),
    ],
)
def test_the_estimate_is_near_to_librelanes_synthesis(options, area_um2):
    assert forecast.cell_area(Design(**options)) == pytest.approx(area_um2, rel=0.12)


@pytest.mark.parametrize(
    ("options", "unseen"),
    [
        ({"engine": "pm"}, []),
        ({"engine": "pm", "odd": 2, "precomputed_control": False}, ["odd", "precomputed_control"]),
        ({"engine": "jump", "steps": 3, "carry_spacing": 8, "inverse_only": True}, []),
        ({"engine": "jump", "steps": 3, "carry_spacing": 32}, ["carry_spacing"]),
        ({"engine": "limb", "multipliers": 4, "with_scale": True}, ["with_scale"]),
    ],
)
def test_the_options_that_the_clock_does_not_see(options, unseen):
    assert forecast.unseen_options(Design(width=64, **options)) == unseen


def test_those_get_a_warning(generate):
    assert "clock" not in generate().err
    err = generate("--engine pm --width 8 --inverse-only --even 8 --no-late-selects").err
    assert "warning: the clock does not allow for --even or --no-late-selects" in err


FIRST = {"a": "1", "src/b": "2"}


def test_a_second_run_replaces_only_what_is_unedited(folder):
    write_project("chip", FIRST)
    Path("chip/a").write_text("edited")
    Path("chip/notes").write_text("mine")
    assert write_project("chip", FIRST | {"src/b": "3"}) == ["a"]
    after = contents()
    assert (after["a"], after["src/b"], after["notes"]) == ("edited", "3", "mine")

    with pytest.raises(InputError, match="would be lost: a;"):
        write_project("chip", {"a": "4", "src/b": "5"})
    assert contents() == after


@pytest.mark.parametrize("path", ["chip", "missing/../chip"])
@pytest.mark.parametrize(
    ("name", "reason"),
    [("a", "would be lost: a;"), ("src", "src: it is a file"), (HASHES, "is not xgcd's list")],
)
def test_a_file_that_xgcd_did_not_make_is_safe(folder, path, name, reason):
    Path("chip").mkdir()
    Path("chip", name).write_text("mine")
    with pytest.raises(InputError, match=reason):
        write_project(path, FIRST)
    assert contents() == {name: "mine"} and list(folder.iterdir()) == [folder / "chip"]


@pytest.mark.parametrize(
    "saved",
    [
        pytest.param(lambda data: data.replace(b"\n", b"\r\n"), id="crlf"),
        pytest.param(lambda data: BOM_UTF8 + data, id="bom"),
        pytest.param(lambda data: data.replace(b"\n", b" \t\n") + b"\n \n", id="blanks"),
        pytest.param(bytes.rstrip, id="no last newline"),
    ],
)
def test_a_file_that_was_only_saved_again_is_unedited(folder, saved):
    first = dict.fromkeys(("same", "changing", "indented"), "1\n2\n")
    write_project("chip", first)
    Path("chip/indented").write_text("1\n 2\n")
    for path in Path("chip").iterdir():
        path.write_bytes(saved(path.read_bytes()))
    assert write_project("chip", first | {"changing": "3\n"}) == ["indented"]
    assert contents()["changing"] == "3\n"


def test_the_hashes_are_those_of_sha256sum(generate):
    generate()
    files = contents()
    listed = [line.split("  ") for line in files.pop(HASHES).splitlines()]
    assert listed == [[sha256(files[name].encode()).hexdigest(), name] for name in sorted(files)]


def test_an_emptied_list_of_hashes_is_named(folder):
    write_project("chip", FIRST)
    Path("chip", HASHES).write_text("")
    with pytest.raises(InputError, match="is not xgcd's list"):
        write_project("chip", FIRST | {"a": "3"})


def test_a_link_is_not_followed(folder):
    write_project("chip", FIRST)
    Path("chip/a").rename("elsewhere")
    Path("chip/a").symlink_to(folder / "elsewhere")
    with pytest.raises(InputError, match="would be lost"):
        write_project("chip", FIRST | {"a": "3"})
    assert Path("elsewhere").read_text() == "1"


def test_a_full_disk_changes_nothing(folder, monkeypatch):
    write_project("old", FIRST)
    before, write_bytes = contents("old"), Path.write_bytes

    def write(path, data):
        if data == b"too much":
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        write_bytes(path, data)

    monkeypatch.setattr(Path, "write_bytes", write)
    for name in ("old", "new/chip"):
        with pytest.raises(InputError, match="No space left"):
            write_project(name, {"a": "3", "src/b": "too much"})
    assert contents("old") == before and list(folder.iterdir()) == [folder / "old"]
