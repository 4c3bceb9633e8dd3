"""``xgcd poly-invert``, on the simulated RTL, and its page of the manual."""

import json
import os
import pty
import re
import signal
import subprocess
from itertools import accumulate
from pathlib import Path

import pytest

from tests.support.command import XGCD
from xgcd.host import PolyCore
from xgcd.host.cores import poly_pool
from xgcd.host.notation.coefficients import Notation, parse_polynomial
from xgcd.host.tools.programs import find_tool
from xgcd.model import PRESETS, Design
from xgcd.model.poly import Ring, schedule
from xgcd.tb.lib.marks import needs_verilator, slow

TINY, BINARY = "7:x^5-x-1", "2:x^3+1"
CYCLES = {ring: schedule.cycles(Design(engine="poly", ring=ring)) for ring in (TINY, BINARY)}
#: The answer for −x.
ANSWER = {"inverse": [1, 0, 0, 0, -1], "cycles": CYCLES[TINY]}


@pytest.fixture
def batch(xgcd):
    def run(text, options=""):
        Path("jobs").write_text(text, encoding="utf-8")
        return xgcd(f"poly-invert --batch jobs {options}")

    return run


@pytest.fixture
def no_simulator(monkeypatch):
    monkeypatch.setattr("xgcd.cli.poly_invert.PolyCore", None)


def objects(text):
    return [json.loads(line) for line in text.splitlines()]


def row(poly, ring=f'"{TINY}"'):
    return f'{{"ring": {ring}, "poly": {poly}}}\n'


@needs_verilator
def test_the_vectors(vectors, batch):
    rows = vectors("sntrup761.jsonl")
    status, out, _ = batch("".join(json.dumps(each) + "\n" for each in rows), "--json")
    cycles = {name: schedule.cycles(PRESETS[name]) for name in ("sntrup761-rq", "sntrup761-r3")}
    assert status == 0
    assert objects(out) == [{"inverse": r["inverse"], "cycles": cycles[r["ring"]]} for r in rows]
    assert sum(each["inverse"] is None for each in rows) == 3


@pytest.mark.parametrize(
    "poly",
    [
        *("0,-1", "-7,6", "0 -1", "0, -1, 0", "'[0, -0x1]'", "-7_000 -1", "-e 0d --hex"),
        *("0 --simulator auto -1 --json 0", "-x", "7 + 6*x", "'x**2 − xbar - x²'"),
    ],
)
def test_a_single_job(xgcd, poly):
    status, out, err = xgcd(f"poly-invert --ring {TINY} {poly} --json")
    assert (status, json.loads(out)) == (0, ANSWER)
    assert f"using the poly engine, ring {TINY}, 10 lanes" in err


@pytest.mark.parametrize(
    ("line", "inverse"),
    [
        (
            "--ring 3:x^11-1 '-1 + x + x^2 - x^4 + x^6 + x^9 - x^10'",
            [1, -1, 0, -1, -1, 1, 0, -1, 1, -1, 0],
        ),
        *(
            (f"--ring {BINARY} {poly}", [0, 0, 1])
            for poly in ("0 -1", "0x02 --packed", "02 --hex --packed", "1 --positions")
        ),
    ],
)
def test_terms_bits_and_positions(xgcd, line, inverse):
    status, out, _ = xgcd(f"poly-invert {line} --simulator amaranth --json")
    assert (status, json.loads(out)["inverse"]) == (0, inverse)


@pytest.mark.parametrize(
    ("poly", "notation"),
    [
        ("105,2323,8563", Notation("positions")),
        (["8563", "105", "2323"], Notation("positions")),
        ("69 913 2173", Notation("positions", hexadecimal=True)),
        pytest.param(hex(2**105 + 2**2323 + 2**8563), Notation("packed"), id="packed"),
        ("x^8563 + x^2323 + x^105", Notation()),
    ],
)
def test_a_sparse_key_of_bike(poly, notation):
    coefficients = parse_polynomial(poly, Ring.parse("bike1"), notation)
    assert {at: c for at, c in enumerate(coefficients) if c} == {105: 1, 2323: 1, 8563: 1}


@pytest.mark.parametrize(
    ("text", "options"),
    [(row("2", f'"{BINARY}"'), "--packed"), (f"ring,poly\n{BINARY},01\n", "--positions --hex")],
)
def test_a_batch_of_bits_or_positions(batch, text, options):
    assert objects(batch(text, f"--json {options}")[1])[0]["inverse"] == [0, 0, 1]


@pytest.mark.parametrize(
    "job", ["bike1,x + 1", "sntrup761-r3", f"{TINY},0 1", "-x^2 + 1", "[0, 1]"]
)
def test_a_job_above_the_header_is_no_title(batch, no_simulator, job):
    status, _, err = batch(f"{job}\nring,poly\n{TINY},1\n")
    assert (status, "line 1: expected a CSV header" in err) == (2, True)


def test_a_single_job_with_no_inverse_exits_with_1(xgcd):
    status, out, _ = xgcd(f"poly-invert 0 --engine poly --ring {TINY}")
    assert (status, out) == (1, f"inverse     no inverse\ncycles      {CYCLES[TINY]}\n")


def test_rings_may_alternate_and_each_gets_one_core(batch):
    text = f"ring,poly\n{TINY},0 -1\n{BINARY},1 1\n7:x^5+6x+6,2\n{BINARY},0 1\n{TINY},[]\n"
    status, out, err = batch(text)
    assert (status, err.count("using the poly engine")) == (0, 2)
    assert out.splitlines() == [
        "inverse,cycles",
        f"1 0 0 0 -1,{CYCLES[TINY]}",
        f"none,{CYCLES[BINARY]}",
        f"-3 0 0 0 0,{CYCLES[TINY]}",
        f"0 0 1,{CYCLES[BINARY]}",
        f"none,{CYCLES[TINY]}",
    ]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (row("[0, -1]"), ""),
        (row('["0x0", 6000000000000000000000006000000000000000000000001]'), ""),
        (row('"0 -1"'), f"--ring {TINY}"),
        (row('"-x"'), ""),
        (f"ring,poly\n{TINY},7 - x\n", ""),
        (row('[0, "d"]'), "--hex"),
        (f'ring,poly\n{TINY},"[0, -1]"\n', ""),
        (f"Keys\r\n\r\nPOLY;note;Ring\r\n0,−1;a;{TINY.upper()}\r\n", ""),
        (f"ring\tpoly\n{TINY}\t'-7;-1\n", ""),
        (f'ring poly\n{TINY} "(0 -1)"\n', f"--ring {TINY}"),
        # --ring serves the rows that name none.
        ('{"poly": [0, -1]}\n', f"--ring {TINY}"),
        (row("[0, -1]", "null"), f"--ring {TINY}"),
        ("poly\n0 -1\n", f"--ring {TINY}"),
        ("ring,poly\n,0 -1\n", f"--ring {TINY}"),
        pytest.param(f"ring,poly\n{TINY},0{' ' * 200_000}-1\n", "", id="a long cell"),
    ],
)
def test_ways_to_write_a_row(batch, text, options):
    status, out, _ = batch(text, f"--json {options}")
    assert (status, objects(out)) == (0, [ANSWER])


def test_standard_input():
    command = [XGCD, "poly-invert", "--batch", "-", "--json"]
    assert objects(subprocess.check_output(command, input=row("[0, -1]"), text=True)) == [ANSWER]


def test_lanes_a_trace_and_amaranths_simulator(batch):
    status, out, _ = batch(row("[0, -1]"), "--json --lanes 1 --simulator amaranth --trace w.vcd")
    cycles = schedule.cycles(Design(engine="poly", ring=TINY, lanes=1))
    assert cycles != CYCLES[TINY]
    assert (status, objects(out)) == (0, [ANSWER | {"cycles": cycles}])
    assert "coefficient" in Path("w.vcd").read_text()


def test_only_a_few_simulators_run_at_a_time(batch, monkeypatch):
    events = []

    class Watched(PolyCore):
        def __init__(self, design, **options):
            super().__init__(design, **options)
            events.append(1)
            self._resources.callback(events.append, -1)

    monkeypatch.setattr("xgcd.cli.poly_invert.PolyCore", Watched)
    monkeypatch.setattr(poly_pool, "MAX_RUNNING", 2)
    rings = ["2:x^2+1", "3:x^2+1", "3:x^2-1"] * 2
    text = "ring,poly\n" + "".join(f"{ring},0 1\n" for ring in rings)
    status, out, _ = batch(text, "--json --simulator amaranth")
    assert (status, [each["inverse"] for each in objects(out)]) == (
        0,
        [[0, 1], [0, -1], [0, 1]] * 2,
    )
    assert (max(accumulate(events)), sum(events)) == (2, 0)


@pytest.mark.parametrize(
    ("simulator", "ring"), [("amaranth", "2:x^1000+1"), slow("verilator", "2:x^65535+1")]
)
def test_a_long_job_shows_its_cycles_until_an_interrupt(tmp_path, simulator, ring):
    if simulator == "verilator" and not find_tool("verilator"):
        pytest.skip("Verilator is missing")
    (tmp_path / "jobs").write_text("poly\n1\n1\n")
    cycles = schedule.cycles(Design(engine="poly", ring=ring, lanes=1))
    options = f"--batch jobs --ring {ring} --lanes 1 --simulator {simulator}"
    screen, terminal = pty.openpty()
    process = subprocess.Popen(
        [XGCD, "poly-invert", *options.split()],
        cwd=tmp_path,
        stdout=terminal,
        stderr=terminal,
    )
    os.close(terminal)
    try:
        shown = ""
        while not re.search(rf"0% [1-9][\d,]* of {2 * cycles:,} cycles, .* left", shown):
            shown += os.read(screen, 4096).decode()
        assert f"each job takes {cycles:,} cycles" in shown
        process.send_signal(signal.SIGINT)
        assert process.wait() == -signal.SIGINT
    finally:
        process.kill()
        os.close(screen)


def test_an_empty_batch(batch, no_simulator):
    assert batch("ring,poly\n") == (0, "", "xgcd: the batch has no jobs\n")


@pytest.mark.parametrize(
    ("bad", "options", "cause"),
    [
        (row("[1]", '"sntrup762-rq"'), "", "there is no ring 'sntrup762-rq'"),
        (row("[1]", '"9:x^2"'), "", "a prime from 2 to 32749, not 9"),
        (row("[1]", "761"), "", "there is no ring '761'"),
        (row("[1]", "null"), "", "ring is null, not a name"),
        (row("[1]", '""'), "", "ring is empty"),
        ('{"poly": [1]}\n', "", "ring is missing"),
        (f'{{"ring": "{TINY}"}}\n', "", "poly is missing"),
        (row("[1, 0, 0, 0, 0, 0]"), "", f"6 coefficients, but one in {TINY} has at most 5"),
        (row("[1, 2.0]"), "", "the coefficient of x^1: '2.0' has a decimal point"),
        (row("[1e3]"), "", "x^0: '1e3' is in scientific"),
        (row("[NaN]"), "", "x^0: 'NaN' is not"),
        (row('["p256"]'), "", "x^0: 'p256' is not"),
        (row("[1, true]"), "", "x^1 is true, not"),
        (row("[1, null]"), "", "x^1 is null, not"),
        (row("[[1]]"), "", "x^0 is a list, not"),
        (row("[{}]"), "", "x^0 is an object, not"),
        (row('["1,2"]'), "", "x^0: '1,2' has a decimal point"),
        pytest.param(row(f"[{'9' * 3000}]"), "", "more than 8192 bits", id="huge"),
        (row('"1,,2"'), "", "x^1 is empty, not"),
        (row('"1,5;2"'), "", "x^0: '1,5' has a decimal point"),
        (row('"1 000, 2"'), "", "'1 000' has a gap"),
        (row('"[1, 2"'), "", "x^0: '[1' is not"),
        (row('"1 010"'), "", "x^1: '010' has a leading zero"),
        (row('"1 + x^5"'), "", "has x^5, but the powers of one in 7:x^5-x-1 go from 0 to 4"),
        (row('"x^999999999999"'), "", "go from 0 to 4"),
        (row('"1 + y + x"'), "", "a term '+y'"),
        (row("[1, 2305843009213694000]"), "", "poly = 2305843009213694000 looks rounded"),
        (row("[1, 10]"), "--hex", "10 is a JSON number"),
        (row("[1, 2]", f'"{BINARY}"'), "", "x^1 is 2, but modulo 2 it must be 0 or ±1"),
        (row('[1], "positions": [0]'), "", "'positions' would change the answer"),
        (row('[1], "q": 3'), "", "'q' would change the answer"),
        (row('""'), "", "poly is empty"),
        (row("5"), "", "poly is 5, not a list of integers"),
        (row("null"), "", "poly is null, not a list"),
        (row('{"0": 1}'), "", "poly is an object, not a list"),
        (row("[1]", f'"{BINARY}"'), f"--ring {TINY}", f"the command line asks for {TINY}"),
        (row("[1]", f'"{BINARY}"'), "--lanes 7", "lanes must be from 1 to 6 in this ring"),
        (row("[1]", f'"{BINARY}"'), "--trace w.vcd", "--trace records only one core"),
    ],
)
def test_a_bad_row_is_refused_with_its_line(batch, no_simulator, bad, options, cause):
    status, out, err = batch(row("[1]") + "\n" + bad, options)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert err.startswith("xgcd: error: jobs, line 3: ")
    assert cause in err


def test_unquoted_commas_are_not_taken_for_a_constant(batch, no_simulator):
    status, _, err = batch(f"ring,poly\n{TINY},1,2\n")
    assert (status, "line 2: the row has 3 cells" in err) == (2, True)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("poly-invert", "give --ring NAME and the coefficients POLY, or --batch FILE"),
        ("poly-invert 1,2 --lanes 2", "say which ring"),
        ("poly-invert 1,2 --batch jobs", "not both"),
        ("poly-invert --batch absent", "cannot read absent"),
        ("poly-invert 1,2 --ring sntrup", "there is no ring 'sntrup'"),
        (f"poly-invert 1,2.5 --ring {TINY}", "x^1: '2.5' has a decimal point"),
        ("poly-invert --ring 2:x^5+1 0x07", "give --packed for a number's bits"),
        ("poly-invert --ring bike1 105,2323,8563", "or --positions for a list of powers"),
        (f"poly-invert --ring {BINARY} 8 --packed", "has x^3, but"),
        (f"poly-invert --ring {BINARY} -1 --packed", "with no sign"),
        (f"poly-invert --ring {BINARY} 1,3 --positions", "has x^3, but"),
        (f"poly-invert --ring {BINARY} -1 --positions", "has x^-1, but"),
        (f"poly-invert --ring {BINARY} 1,1 --positions", "position 1 is there twice"),
        (f"poly-invert --ring {BINARY} 1 --positions --packed", "not allowed with"),
        (f"poly-invert --ring {TINY} 1 --packed", "--packed needs the prime 2"),
        (f"poly-invert --ring {TINY} 1,2305843009213690000", "looks rounded"),
        (f"poly-invert --ring {TINY} 1 --json 2 --jsno", "unrecognized arguments: --jsno"),
        (f"poly-invert 1 --preset bike1 --ring {TINY}", f"give: --engine poly --ring '{TINY}'"),
        (f"poly-invert 1,2,3,4 --ring {BINARY}", "4 coefficients"),
        (f"poly-invert 1 --ring {TINY} --lanes 11", "from 1 to 10 in this ring"),
        (f"poly-invert 1 --ring {TINY} --lanes 0", "'0' is less than 1"),
        (f"poly-invert 1 --ring {TINY} --trace -", "--trace needs a file"),
        ("poly-invert 1 --preset pm255", "needs the poly engine, not pm"),
        ("poly-invert 1 --engine vdf", "invalid choice: 'vdf'"),
        ("poly-invert 1 --preset bike1 --ring sntrup761-r3", "contradicts --preset bike1"),
        ("gcd 3 7 --engine poly", "use `xgcd poly-invert`"),
        ("gcd 3 7 --lanes 2", "use `xgcd poly-invert`"),
        ("invert 3 7 --ring bike1", "use `xgcd poly-invert`"),
        ("invert 3 7 --preset bike1", "use `xgcd poly-invert`"),
        ("vdf --discriminant -23 --iterations 1 --engine poly", "invalid choice: 'poly'"),
        ("generate -o v --engine poly", "generate, with --preset NAME or --ring NAME"),
        ("generate -o v --engine vdf", "generate, with --width N"),
        ("asic --estimate --lanes 4", "estimate, with --preset NAME or --ring NAME"),
        ("generate -o v --engine poly --width 64", "the poly engine has no --width"),
        ("generate -o v --preset bike1 --width 64", "width is an option of the GCD engines"),
        ("generate -o v --preset pm255 --ring bike1", "an option of the poly engine, not of pm"),
    ],
)
def test_bad_options_get_one_line(xgcd, no_simulator, line, cause):
    status, out, err = xgcd(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


@pytest.mark.parametrize(
    ("options", "design"),
    [
        ("--engine poly --ring SNTRUP761-RQ --lanes 8", "ring sntrup761-rq, 8 lanes"),
        ("--ring 3:x^761-x-1 --preset sntrup761-r3", "ring sntrup761-r3, 1522 lanes"),
    ],
)
def test_generate(xgcd, monkeypatch, options, design):
    monkeypatch.setattr("xgcd.rtl.verilog", lambda design, **options: str(design))
    assert xgcd(f"generate {options} -o -") == (0, f"poly engine, {design}", "")
