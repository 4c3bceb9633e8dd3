"""The ``xgcd`` command, on the simulated RTL."""

import json
import os
import pty
import signal
import subprocess
import sys
import tracemalloc
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from pathlib import Path

import gmpy2
import pytest

from tests.support.command import XGCD
from xgcd import cli
from xgcd.host import Core
from xgcd.model import MODULI, PRESETS, Design, Request, jump
from xgcd.model.jobs import POLY
from xgcd.model.presets import PURPOSES
from xgcd.rtl import BUSES, verilog
from xgcd.tb.lib.marks import needs_verilator

# What each command picks for small operands.
FULL = Design(engine="jump", width=64)
INVERTER = replace(PRESETS["inverse255-fast"], width=64)
# A simulator that can trace is a build of its own, so the tests share a small one.
TRACED = "--width 32 --steps 1"


pytestmark = pytest.mark.usefixtures("folder")


@pytest.fixture
def answer(xgcd):
    def run(line):
        status, out, _ = xgcd(f"{line} --json")
        assert status == 0
        return json.loads(out)

    return run


def write_jobs(count):
    Path("jobs.csv").write_text("a,b\n" + "240,46\n" * count)


def test_gcd(xgcd):
    status, out, err = xgcd("gcd -0xf0 4_6")
    with Core(FULL) as core:
        direct = core.gcd(-240, 46)
    assert status == 0
    assert dict(map(str.split, out.splitlines())) == {
        "gcd": "2",
        "x": "9",
        "y": "47",
        "cycles": str(direct.cycles),
        "iterations": str(direct.iterations),
    }
    assert f"using the {FULL}" in err


def test_json_has_hex_strings_and_plain_counts(answer):
    result = answer("gcd 240 46")
    assert type(result.pop("cycles")) is int
    iterations = jump.run(FULL, Request(120, 23)).iterations
    assert result == {"gcd": "0x2", "x": "-0x9", "y": "0x2f", "iterations": iterations}
    assert list(answer("invert 3 7")) == ["inverse", "cycles", "iterations"]


@pytest.mark.parametrize(("x", "m"), [(3, 7), (-3, 7), (3, 10), (5, 1), (2**100, 7)])
def test_invert(answer, x, m):
    assert answer(f"invert {x} {m}")["inverse"] == hex(pow(x, -1, m))


def test_no_inverse_is_exit_status_1(xgcd):
    status, out, _ = xgcd("invert 6 9")
    assert (status, "no inverse" in out) == (1, True)
    status, out, _ = xgcd("invert 6 9 --json")
    assert (status, json.loads(out)["inverse"]) == (1, None)


def test_a_named_modulus_gets_a_core_that_fits(xgcd):
    status, out, err = xgcd("invert -p224 --json p25519")
    assert status == 0
    assert int(json.loads(out)["inverse"], 0) == pow(-MODULI["p224"], -1, 2**255 - 19)
    assert f"using the {replace(INVERTER, width=256)}" in err


@pytest.mark.slow
def test_decimal_operands_of_the_greatest_width(xgcd):
    a, b = gmpy2.mpz(3) ** 2584, 1 - gmpy2.mpz(2) ** 4096
    out = xgcd(f"gcd {a} {b}").out
    assert out.split()[1:6:2] == [str(value) for value in gmpy2.gcdext(a, b)]


def test_mode_and_operand_bits_reach_the_core(answer):
    def iterations(options):
        return answer(f"gcd 3 7 {options}")["iterations"]

    needed = jump.run(FULL, Request(3, 7)).iterations
    assert iterations("--mode variable") == iterations("") == needed
    assert iterations("--mode constant") == FULL.budget.iterations(64)
    assert iterations("--mode constant --operand-bits 9") == FULL.budget.iterations(9)


@pytest.mark.parametrize(
    ("options", "design"),
    [
        pytest.param("", INVERTER, marks=pytest.mark.slow),
        ("--mode variable --steps 2", replace(INVERTER, constant_time=False, steps=2)),
        ("--engine pm", Design(width=64, constant_time=True, inverse_only=True)),
        ("--odd 2", Design(width=64, odd=2, inverse_only=True)),
    ],
)
def test_options_adjust_the_design_that_is_picked(xgcd, options, design):
    status, out, err = xgcd(f"invert 3 7 --simulator amaranth {options}")
    assert (status, out.split()[1], err) == (0, "5", f"xgcd: using the {design}\n")


def test_an_option_of_pm_picks_the_papers_factors_for_a_gcd(xgcd):
    err = xgcd("gcd 3 7 --simulator amaranth --no-late-selects").err
    assert err == f"xgcd: using the {Design(width=64, even=8, late_selects=False)}\n"


@pytest.mark.parametrize(
    ("options", "scale"),
    [
        ("--scale -5 --steps 2", -5),
        ("--montgomery --operand-bits 10 --steps 2", 2**10),
        ("--montgomery --engine sict --width 8 --inverse-only", 2**8),
        ("--montgomery --engine sict --width 8", 2**8),
    ],
)
def test_a_scaled_inverse(answer, options, scale):
    found = answer(f"invert 3 251 --simulator amaranth {options}")
    assert found["inverse"] == hex(scale * pow(3, -1, 251) % 251)


@pytest.mark.parametrize(("options", "told"), [("", True), ("--mode constant", False)])
def test_an_inversion_that_falls_to_variable_time_says_so(xgcd, options, told):
    err = xgcd(f"invert 3 7 --width 8 --simulator amaranth {options}").err
    assert ("running in variable time" in err) == told


@pytest.mark.parametrize(
    ("operands", "x", "m"),
    [
        ("010001 0xC53B --hex", 65537, 0xC53B),
        ("-c5 --hex c53b", -0xC5, 0xC53B),
        ("3 00:c5:3b", 3, 0xC53B),
        (r"-\'h3 16\'hc53b", -3, 0xC53B),
        ("-(2^3+1) 2^255-19", -9, 2**255 - 19),
        ("-P-224 secp256r1-order", -MODULI["p224"], MODULI["p256-order"]),
        (f"{10**76} 7", 10**76, 7),
        ("3 2_305843009213690000", 3, 2305843009213690000),
        ("-- -3 7", -3, 7),
    ],
)
def test_numbers_as_people_write_them(xgcd, operands, x, m):
    assert xgcd(f"invert {operands}").out.split()[1] == str(pow(x, -1, m))


def test_hex_reaches_a_batch_and_a_scale_but_no_count(answer):
    Path("jobs.csv").write_text("x,m\n3,fb\n")
    options = "--hex --scale 10 --width 10 --steps 1 --simulator amaranth"
    found = answer(f"invert --batch jobs.csv {options} --mode constant")
    assert found["inverse"] == hex(16 * pow(3, -1, 251) % 251)
    assert found["iterations"] == Design(engine="jump", width=10, steps=1).budget.iterations(10)


@pytest.mark.parametrize(
    "line",
    ["asic a.v --estimate b.v --json -- -c.v", "asic --json a.v b.v --top t --estimate -- -c.v"],
)
def test_options_may_come_between_files(xgcd, monkeypatch, line):
    monkeypatch.setattr("xgcd.cli.asic_estimate.run", lambda args: args.files)
    assert xgcd(line).status == ["a.v", "b.v", "-c.v"]


@pytest.fixture
def named(xgcd, monkeypatch):
    """The design that some options of ``generate`` name, in words."""
    monkeypatch.setattr("xgcd.rtl.verilog", lambda design, **options: str(design))
    return lambda options: xgcd(f"generate -o - {options}").out


@pytest.mark.parametrize("name", PRESETS)
def test_a_conflict_with_a_preset_prints_the_equivalent_options(xgcd, named, name):
    preset = PRESETS[name]
    option, change = ("lanes", 3) if preset.job is POLY else ("width", 1000)
    status, _, err = xgcd(f"generate -o - --preset {name} --{option} {change}")
    assert status == 2
    # No preset's steps of a pass divide 3 lanes, so those are settled afresh.
    wanted = replace(preset, pass_steps=0, **{option: change})
    assert named(err.partition("give: ")[2]) == str(wanted)


def test_a_conflict_that_no_options_can_meet_says_why(xgcd):
    status, _, err = xgcd("generate -o - --preset p25519-fixed --width 100")
    assert status == 2
    assert "from 255 to 4096 bits for this modulus, not 100; the preset stands for" in err


def test_a_curves_preset_has_the_curves_other_names(xgcd, named):
    assert named("--preset P-256") == named("--preset prime256v1") == str(PRESETS["p256"])
    assert xgcd("sweep --list --preset secp384r1").out == f"{PRESETS['p384']}\n"


def test_carry_chains_need_no_spacing(xgcd, named):
    assert xgcd("invert --carry-chains 3 7 --simulator amaranth").out.split()[1] == "5"
    assert "spacing 15" in named("--preset inverse255-fast --carry-chains")
    assert "spacing 15" in xgcd("sweep --list --preset inverse255-fast --carry-chains").out
    assert named("--preset inverse255-ecp5 --carry-chains") == str(PRESETS["inverse255-ecp5"])


@pytest.mark.parametrize(
    "design",
    ["--width 8 --steps 1", pytest.param("--preset inverse255", marks=pytest.mark.slow)],
)
def test_a_named_jump_core_gets_a_scale_for_montgomery_form(xgcd, design):
    bits, m = (255, 2**255 - 19) if "preset" in design else (8, 251)
    status, out, err = xgcd(f"invert {design} --montgomery 3 {m}")
    assert (status, int(out.split()[1])) == (0, pow(3, -1, m) * 2**bits % m)
    assert "with a scale" in err


def test_a_trace_does_not_replace_a_batch_on_standard_input():
    write_jobs(1)
    with Path("jobs.csv").open() as jobs:
        command = [XGCD, "gcd", "--batch", "-", "--trace", "jobs.csv"]
        done = subprocess.run(command, stdin=jobs, capture_output=True, text=True, check=False)
    assert (done.returncode, "would overwrite" in done.stderr) == (2, True)


def test_a_batch_gives_a_row_for_each_job_in_order(xgcd):
    Path("jobs.csv").write_text("\ufeffInverses\r\nM;X\r\n7;3\r\n\r\n9;6\r\n10;-3\r\n")
    status, out, _ = xgcd("invert --batch jobs.csv --json")
    assert status == 0
    assert [json.loads(line)["inverse"] for line in out.splitlines()] == ["0x5", None, "0x3"]
    status, out, _ = xgcd("invert --batch jobs.csv")
    assert status == 0
    assert [line.split(",")[0] for line in out.splitlines()] == ["inverse", "5", "none", "3"]


def test_the_widest_row_of_a_batch_picks_the_design(xgcd):
    Path("jobs.csv").write_text("x,m\n3,7\n3,p256\n3,7\n")
    assert f"using the {replace(INVERTER, width=256)}" in xgcd("invert --batch jobs.csv").err


def test_an_empty_batch_says_so(xgcd):
    write_jobs(0)
    assert xgcd("gcd --batch jobs.csv --json") == (0, "", "xgcd: the batch has no jobs\n")


@pytest.mark.slow
@needs_verilator
def test_memory_does_not_grow_with_the_batch():
    def peak(count):
        write_jobs(count)
        with Path("out").open("w") as out, redirect_stdout(out):
            tracemalloc.start()
            try:
                assert cli.run(["gcd", "--batch", "jobs.csv", "--json"]) == 0
                return tracemalloc.get_traced_memory()[1]
            finally:
                tracemalloc.stop()

    peak(1)  # imports and builds
    # Python's own free lists fill by up to 150 kB. Keeping the rows would take 640 kB more.
    assert peak(12_000) - peak(2_000) < 300_000


@pytest.mark.parametrize("backend", [pytest.param("verilator", marks=needs_verilator), "amaranth"])
def test_trace(answer, folder, backend):
    a = 0xDEADBEEF
    job = f"gcd {a} 7 {TRACED} --simulator"
    assert answer(f"{job} {backend} --trace run.vcd") == answer(f"{job} amaranth")
    assert f"{a:b} " in Path("run.vcd").read_text()
    assert list(folder.iterdir()) == [folder / "run.vcd"]


@pytest.mark.parametrize(
    ("options", "design"),
    [
        (
            "--engine pm --width 9 --even 2 --odd 8 --no-late-selects --bus none",
            Design(width=9, even=2, odd=8, late_selects=False),
        ),
        (
            "--width 8 --constant-time --inverse-only --no-precomputed-control",
            Design(width=8, constant_time=True, inverse_only=True, precomputed_control=False),
        ),
        ("--preset SICT255", PRESETS["sict255"]),
        (
            "--with-scale --multipliers 9 --width 20",
            Design(engine="limb", width=20, multipliers=8, with_scale=True),
        ),
        pytest.param(
            "--preset PM255 --inverse-only",
            replace(PRESETS["pm255"], inverse_only=True),
            marks=pytest.mark.slow,
        ),
    ],
)
def test_generate(xgcd, options, design):
    outcome = xgcd(f"generate {options} --top mine -o core.v")
    assert outcome == (0, "", f"xgcd: wrote core.v: {design}\n")
    assert Path("core.v").read_text() == verilog(design, top="mine")


@pytest.mark.parametrize(
    ("bus", "debug"), list(zip(BUSES, (False, False, True, False), strict=True))
)
def test_generate_a_peripheral(xgcd, bus, debug):
    design = replace(FULL, width=8, steps=1)
    line = f"generate --width 8 --steps 1 --bus {bus} {'--debug' * debug} -o core.v"
    status, out, err = xgcd(line)
    assert (status, out) == (0, "")
    assert (f"on {bus}" in err, "debug mode" in err) == (True, debug)
    assert Path("core.v").read_text() == verilog(design, bus=bus, debug=debug)


def test_generate_to_standard_output(xgcd):
    assert xgcd("generate --width 8 -o -") == (0, verilog(replace(FULL, width=8)), "")
    assert xgcd("generate --width 8 --even 4 -o -") == (0, verilog(Design(width=8)), "")


def test_presets(xgcd):
    assert [line.split()[0] for line in xgcd("presets").out.splitlines()] == ["name", *PRESETS]
    rows = [json.loads(line) for line in xgcd("presets --json").out.splitlines()]
    assert len(rows) == len(PRESETS)
    for row in rows:
        name = row.pop("name")
        assert (row.pop("purpose"), Design(**row)) == (PURPOSES[name], PRESETS[name])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "give a command"),
        ("invent 3 7", "invalid choice: 'invent'"),
        ("gcd 3", "give the operands A B"),
        ("gcd 3 7 9", "unrecognized arguments: 9"),
        ("gcd 3 7 --wid 8", "unrecognized arguments: --wid 8; see --help"),
        ("invert 9 2^255 - 19", "- 19; put quotes around"),
        ("sweep --list --width 64-128", "as in 64,128 or 1..4"),
        ("sweep --list --width 2^8-2^6", "as in 64,128 or 1..4"),
        ("gcd 3 seven", "b = 'seven' is not"),
        ("gcd 1.2E+76 7", "a = '1.2E+76' is in scientific notation"),
        ("gcd 256 7 --width 8", "a = 256 has 9 bits, but only 8 fit"),
        ("gcd 256 7 --operand-bits 8", "a = 256 has 9 bits, but only 8 fit"),
        pytest.param(f"gcd 3 {2**4096:#x}", "4097 bits, but only 4096 fit", id="widest"),
        ("gcd 3 7 --width 8 --operand-bits 9", "from 1 to 8 bits, not 9"),
        ("gcd 3 7 --inverse-only", "gives no GCD"),
        ("gcd 3 7 --preset p256", "gives no GCD"),
        ("gcd 3 7 --odd 2 --mode constant", "no iteration bound"),
        ("gcd 3 7 --constant-time --mode variable", "--mode variable contradicts"),
        ("gcd 3 7 --batch jobs.csv", "not both"),
        ("gcd --batch absent.csv", "cannot read absent.csv"),
        ("gcd --batch .", "cannot read ."),
        ("gcd --batch jobs.csv --width 8", "jobs.csv, line 3: b = 256 has 9 bits"),
        ("gcd --batch jobs.csv --trace ./jobs.csv", "would overwrite the batch file"),
        ("gcd 3 7 --trace absent/run.vcd", "cannot write absent/run.vcd"),
        ("gcd 3 7 --trace -", "--trace needs a file"),
        ("invert 3 0", "at least 1, not 0"),
        ("invert 3 p256 --preset p25519", "256 bits, but only 255 fit"),
        ("invert --batch jobs.csv", "jobs.csv, line 1: expected a CSV header"),
        ("invert 3 7 --scale two", "--scale = 'two' is not"),
        ("invert 010001 0xC53B", "x = '010001' has a leading zero"),
        ("invert 3 2305843009213690000", "m = 2305843009213690000 looks rounded"),
        (f"gcd {578960446186581 * 10**62} 7", "looks rounded"),
        ("invert 3 7 --scale 57896044618658100000000", "--scale = 57896044618658100000000 looks"),
        ("invert 3 9^9^9", "has more than 8192 bits"),
        ("gcd 3 7 --width 064", "no leading zero"),
        ("invert 3 7 --carry-chains --carry-spacing 8", "= 15, not 8"),
        ("invert 3 7 --preset inverse255 --even 8", "give: --engine pm --width 255 --even 8"),
        ("invert 3 7 --preset pm255 --odd 2", "stands for: --engine pm --width 255 --even 2"),
        ("invert 3 7 --preset pm255 --mode variable", "--width 255 --even 2 --odd 4\n"),
        ("invert 3 7 --scale 2 --montgomery", "not allowed with"),
        ("invert 3 7 --scale 2 --width 8 --engine pm", "(--with-scale)"),
        ("invert 3 7 --montgomery", "give --operand-bits or a design"),
        ("invert 3 8 --montgomery --operand-bits 8", "needs an odd modulus, not 8"),
        ("invert 3 7 --engine sict --mode variable", "--mode variable contradicts"),
        (
            "gcd 3 7 --even 4 --steps 2",
            "of the jump engine, not of pm, which --even calls for",
        ),
        ("gcd 3 7 --preset xgcd255 --no-late-selects", "--no-late-selects is an option of the pm"),
        ("gcd 3 7 --preset xgcd255 --carry-spacing 2", "--carry-spacing 2 contradicts"),
        ("gcd 3 7 --steps 9", "from 1 to 8, not 9"),
        ("generate -o core.v", "--preset NAME or --width N"),
        ("generate --width 8", "required: -o"),
        ("generate --width 4097 -o core.v", "not 4097"),
        ("generate --width wide -o core.v", "'wide' is not a whole number"),
        ("generate --width 8 --even 3 -o core.v", "--even: invalid choice"),
        ("generate --width 8 --odd 2 --constant-time -o core.v", "no iteration bound"),
        ("generate --width 8 --top 1st -o core.v", "1st"),
        ("generate --width 8 --top module -o core.v", "module"),
        ("generate --width 8 --bus pci -o core.v", "'pci'"),
        ("generate --width 8 --debug -o core.v", "the debug mode needs a bus"),
        ("generate --width 8 --bus apb --top psel -o core.v", "one of its ports"),
        ("registers --format vhdl", "'vhdl'"),
        ("generate --width 8 -o absent/core.v", "cannot write absent/core.v"),
        ("generate --preset p257 -o core.v", "there is no preset 'p257'"),
        ("generate --preset pm255 --width 256 -o core.v", "--width 256 contradicts"),
    ],
)
def test_bad_input_gets_status_2_one_line_and_no_output(xgcd, folder, line, cause):
    files = {"jobs.csv": "a,b\n3,7\n3,256\n", "core.v": "old"}
    for name, text in files.items():
        Path(name).write_text(text)
    status, out, err = xgcd(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert err.startswith("xgcd: error: ")
    assert cause in err
    assert {path.name: path.read_text() for path in folder.iterdir()} == files


@needs_verilator
def test_a_failed_tool_gets_status_3_and_the_path_of_its_log(xgcd, folder, monkeypatch):
    monkeypatch.setenv("XGCD_CACHE", str(folder))
    monkeypatch.setattr(
        "xgcd.host.tools.harness_build._MAKE",
        (
            "make",
            "CXX=absent-compiler",
        ),
    )
    status, out, err = xgcd("gcd 3 7 --width 8")
    assert (status, out) == (3, "")
    (log,) = (path for path in folder.glob("*.log") if str(path) in err)
    assert "absent-compiler" in log.read_text()


def test_a_line_break_in_a_name_leaves_the_message_on_one_line(capsys):
    assert cli.run(["gcd", "--batch", "two\nlines"]) == 2
    (message,) = capsys.readouterr().err.splitlines()
    assert r"cannot read two\nlines" in message


@pytest.mark.parametrize(
    ("line", "results"),
    [("invert 3 7 2>&-", 1), ("invert 3 7 >&-", 0), ("invert --batch - <&-", 0)],
)
def test_a_closed_stream_is_an_empty_one(line, results):
    out = subprocess.check_output(["sh", "-c", f'"$0" {line} --json', XGCD], text=True)
    assert [json.loads(row)["inverse"] for row in out.splitlines()] == ["0x5"] * results


def start(line, **streams):
    """The installed command as a process, with no tools on its PATH but the system's."""
    return subprocess.Popen(
        [XGCD, *line.split()],
        env=os.environ | {"PATH": os.defpath},
        text=True,
        **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | streams,
    )


def test_a_batch_on_standard_input():
    process = start("invert --batch - --json")
    out, _ = process.communicate('{"x": 3, "m": 7}\n')
    assert (process.returncode, json.loads(out)["inverse"]) == (0, "0x5")


def test_the_module_runs_as_the_command():
    process = subprocess.run([sys.executable, "-m", "xgcd.cli", "invert", "6", "9"], check=False)
    assert process.returncode == 1


def test_a_closed_pipe_ends_the_run_quietly():
    write_jobs(10_000)  # more output than a pipe holds
    with start("gcd --batch jobs.csv --json") as process:
        process.stdout.readline()
        process.stdout.close()
        assert "rror" not in process.stderr.read()
    assert process.returncode == 141


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM], ids=lambda stop: stop.name)
def test_a_signal_leaves_no_traceback_and_no_half_waveform(folder, stop):
    write_jobs(10_000)
    process = start(f"gcd --batch jobs.csv {TRACED} --json --trace run.vcd")
    process.stdout.readline()
    process.send_signal(stop)
    _, err = process.communicate()
    assert process.returncode == -stop
    assert "Traceback" not in err
    assert list(folder.iterdir()) == [folder / "jobs.csv"]


def test_progress_shows_only_on_a_terminal():
    write_jobs(3)
    assert "of 3 jobs" not in start("gcd --batch jobs.csv").communicate()[1]

    screen, terminal = pty.openpty()
    out, _ = start("gcd --batch jobs.csv", stderr=terminal).communicate()
    os.close(terminal)
    shown = b""
    with os.fdopen(screen, "rb", buffering=0) as reader, suppress(OSError):  # Linux ends with EIO
        while chunk := reader.read(4096):
            shown += chunk
    assert b"0 of 3 jobs" in shown
    assert len(out.splitlines()) == 4
