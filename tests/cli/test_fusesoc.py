"""``xgcd.core`` and its generator, through the real FuseSoC."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import fields
from importlib.metadata import version
from pathlib import Path

import pytest
import yaml

from xgcd.cli import fusesoc as command
from xgcd.cli.app import run as run_xgcd
from xgcd.host.tools.programs import find_tool, tool_environment
from xgcd.model import Design
from xgcd.tb.lib.marks import needs_verilator

ROOT = Path(__file__).parents[2]
CORE = yaml.safe_load((ROOT / "xgcd.core").read_text(encoding="utf-8"))

USERS_CORE = """\
CAPI=2:
name: ::soc:1.0
filesets:
  rtl:
    files: [soc.v]
    file_type: verilogSource
    depend: [xgcd]
generate:
  inverter:
    generator: xgcd
    parameters:
      engine: sict
      width: 8
      inverse_only: true
      bus: apb
      top: inverter
targets:
  sim:
    filesets: [rtl]
    generate: [inverter]
    flow: sim
    flow_options: {tool: icarus}
    toplevel: soc
"""
USERS_TOP = """\
module soc;
  reg clk = 0, resetn = 0, sel = 0, enable = 0, write = 0;
  reg [13:0] address = 0;
  reg [31:0] data = 0;
  wire [31:0] answer;
  wire irq;
  inverter device (
    .pclk(clk), .presetn(resetn), .psel(sel), .penable(enable), .pwrite(write), .paddr(address),
    .pprot(3'd0), .pstrb({4{write}}), .pwdata(data), .prdata(answer), .irq(irq));
  always #1 clk = !clk;
  task transfer(input writing, input [13:0] at, input [31:0] word);
    begin
      @(negedge clk) {sel, enable, write, address, data} = {2'b10, writing, at, word};
      @(negedge clk) enable = 1;
      if (!writing) $display("read %0d", answer);
      @(negedge clk) sel = 0;
    end
  endtask
  initial begin
    @(posedge clk) resetn <= 1;
    transfer(1, 'h400, 9); transfer(1, 'h800, 251); transfer(1, 'h28, 1); transfer(1, 'h14, 1);
    @(posedge irq) transfer(0, 'h1000, 0);
  end
  initial #1000 $finish;
endmodule
"""


@pytest.fixture
def library(tmp_path):
    """The files that FuseSoC needs, as in a checkout that has no environment of its own."""
    for name in ("xgcd.core", "fusesoc/generator.py", "driver/include/xgcd_regs.h"):
        copy = tmp_path / "a library" / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, copy)
    return tmp_path / "a library"


@pytest.fixture
def fusesoc(tmp_path, library):
    """Runs FuseSoC in a folder that is also a library, and holds its configuration and cache."""
    (tmp_path / "fusesoc.conf").write_text("[main]\ncache_root = cache\nlibrary_root = libraries\n")

    def run(*arguments, fails=False):
        environment = tool_environment()
        environment.pop("FUSESOC_CORES", None)
        done = subprocess.run(
            [find_tool("fusesoc"), "--config", "fusesoc.conf", "--cores-root", ".", *arguments],
            cwd=tmp_path,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        assert bool(done.returncode) == fails, done.stdout
        assert "Traceback" not in done.stdout
        return done.stdout

    return run


@pytest.fixture
def generator(tmp_path, library):
    """Runs the generator alone, on an input like FuseSoC's, with no site packages."""

    def run(parameters, path=None):
        folder = tmp_path / "work"
        folder.mkdir()
        (folder / "input.yml").write_text(input_text(parameters))
        done = subprocess.run(
            [sys.executable, "-S", library / "fusesoc" / "generator.py", "input.yml"],
            cwd=folder,
            env=os.environ | {"PATH": str(path or find_tool("xgcd").parent)},
            capture_output=True,
            text=True,
            check=False,
        )
        made = {file.name for file in folder.iterdir()} - {"input.yml"}
        assert bool(made) == (done.returncode == 0)
        return done.stderr, made

    return run


def input_text(parameters):
    given = {"files_root": "soc", "gapi": "1.0", "parameters": parameters, "vlnv": "::soc-core:1"}
    return yaml.dump(given, sort_keys=False)


def options(parameters):
    return list(command.options(command.read_input(input_text(parameters))[1]))


def test_a_long_value_that_yaml_folds():
    modulus = "0x" + " ".join(["FFFFFFFF"] * 12)
    assert modulus not in input_text({"modulus": modulus})
    assert options({"modulus": modulus}) == [f"--modulus={modulus}"]


@needs_verilator
@pytest.mark.parametrize(
    ("target", "port"),
    [
        ("lint_wishbone", "wb_cyc_i"),
        pytest.param("lint", "request_valid", marks=pytest.mark.slow),
        pytest.param("lint_axi4_lite", "s_axi_awvalid", marks=pytest.mark.slow),
        pytest.param("lint_apb", "psel", marks=pytest.mark.slow),
        pytest.param("lint_spi", "spi_sck", marks=pytest.mark.slow),
    ],
)
def test_a_lint_target(fusesoc, tmp_path, target, port):
    assert "verilator -f" in fusesoc("run", "--target", target, "xgcd")
    (linted,) = tmp_path.glob(f"build/*/{target}/src/*/xgcd.v")
    assert f"input  wire {port}," in linted.read_text()


def test_a_users_core_simulates_a_peripheral(fusesoc, tmp_path):
    if not find_tool("iverilog"):
        pytest.skip("Icarus Verilog is not installed")
    (tmp_path / "soc.core").write_text(USERS_CORE)
    (tmp_path / "soc.v").write_text(USERS_TOP)
    assert f"read {pow(9, -1, 251)}\n" in fusesoc("run", "--target", "sim", "soc")
    assert not list(tmp_path.glob("build/**/*.h"))
    # The build folder is inside a library, and must not bring the generated core into it.
    listed = fusesoc("core", "list")
    assert "::soc:1.0" in listed
    assert "inverter" not in listed


def test_a_flag_brings_the_header(fusesoc, tmp_path):
    core = USERS_CORE.replace("generate: [inverter]", "flags: {xgcd_header: true}")
    (tmp_path / "soc.core").write_text(core)
    (tmp_path / "soc.v").touch()
    fusesoc("run", "--setup", "--target", "sim", "soc")
    (header,) = tmp_path.glob("build/**/xgcd_regs.h")
    assert "XGCD_REG_COMMAND" in header.read_text()


def test_fusesoc_shows_the_commands_own_complaint(fusesoc, tmp_path):
    (tmp_path / "soc.core").write_text(USERS_CORE.replace("width: 8", "width: 5"))
    printed = fusesoc("run", "--target", "sim", "soc", fails=True)
    assert "width must be from 8 to 4096 bits, not 5" in printed


def test_the_core_has_the_packages_version():
    assert CORE["name"] == f"::xgcd:{version('xgcd')}"


def test_every_option_is_a_documented_parameter(capsys):
    defaults = {field.name: field.default for field in fields(Design)} | {"debug": False}
    names = {*command.VALUES, *command.SWITCHES}
    assert names == {*defaults, "preset", "bus", "reset", "top"}
    assert command.SWITCHES.items() <= defaults.items()
    assert "xgcd fusesoc --help" in CORE["generators"]["xgcd"]["usage"]
    with pytest.raises(SystemExit):
        run_xgcd(["fusesoc", "--help"])
    listed = capsys.readouterr().out.partition("parameters are")[2]
    assert set(re.findall(r"\w+", listed)) == names


@pytest.mark.parametrize(
    ("parameters", "design"),
    [
        ({"preset": "sict255", "debug": False}, "sict engine, 255 bits, constant time, inverse"),
        ({"engine": "vdf", "width": 64, "constant_time": False}, "vdf engine, 64-bit discriminant"),
        ({"ring": "7:x^5 - x - 1", "lanes": 2}, "poly engine, ring 7:x^5-x-1, 2 lanes"),
        ({"modulus": "2^255 - 19"}, "255 bits, 4 steps, spacing 12, constant or variable time"),
        ({"preset": "p25519-fixed", "modulus": 2**127 - 1}, f"modulo {2**127 - 1:#x}"),
        ({"width": 64, "steps": 6, "carry_chains": True}, "6 steps, spacing 15"),
        ({"width": "0x20", "constant_time": False}, "32 bits, 4 steps, spacing 12, constant or"),
        (
            {"width": 9, "even": 8, "odd": 2, "late_selects": False, "precomputed_control": False},
            "(8, 2), variable time, both coefficients, no late selects, no precomputed control",
        ),
        (
            {"width": 9, "steps": 2, "carry_spacing": 3, "constant_time": True}
            | dict.fromkeys(
                ["inverse_only", "with_scale", "with_step_count", "with_raw_state"], True
            ),
            "2 steps, spacing 3, constant time, inverse only, with a scale, with a step count",
        ),
    ],
)
def test_parameters_name_the_design(parameters, design, monkeypatch, capsys):
    monkeypatch.setattr("xgcd.rtl.verilog", lambda design, **_: str(design))
    assert run_xgcd(["generate", "--output=-", *options(parameters)]) == 0
    assert design in capsys.readouterr().out


@pytest.mark.parametrize("text", ["on", "123", "a: b", "it's", "'", "--output=x", "a b # c"])
def test_text_stays_one_argument(text):
    assert options({"top": text, "debug": True}) == [f"--top={text}", "--debug"]


@pytest.mark.parametrize(
    ("parameters", "complaint"),
    [
        ({}, "say which core to generate"),
        ({"width": 8, "output": "x.v"}, "there is no parameter 'output'"),
        ({"width": 8, "debug": "maybe"}, "debug must be true or false, not 'maybe'"),
        ({"width": [8, 9]}, "width must be one name, number, true or false"),
        ({"width": {"bits": 8}}, "width must be one name"),
        ({"width": None}, "width must be one name"),
        ({"width": 8, "top": "a\n\nb"}, "top must be one name"),
        ({"preset": "p256", "inverse_only": False}, "inverse_only cannot be false beside a preset"),
        ({"width": 8, "bus": "apb; touch made"}, "invalid choice: 'apb; touch made'"),
        ({"width": 8, "top": "../$(touch made)"}, "the top name '../$(touch made)' must be"),
    ],
)
def test_a_bad_parameter_gets_one_line(generator, parameters, complaint):
    printed, made = generator(parameters)
    assert complaint in printed
    assert printed.count("\n") == 1
    assert not made


def test_a_missing_command_is_explained(generator, tmp_path):
    assert "the xgcd command is not on PATH" in generator({"width": 8}, path=tmp_path)[0]


def test_the_checkouts_own_command_needs_no_path(generator, library, tmp_path):
    (library / ".venv" / "bin").mkdir(parents=True)
    (library / ".venv" / "bin" / "xgcd").symlink_to(find_tool("xgcd"))
    _, made = generator({"engine": "sict", "width": 8, "top": "tiny"}, path=tmp_path)
    assert "tiny.v" in made
