# amaranth: UnusedElaboratable=no
"""``gcd`` and ``invert`` on a board, through a pseudo-terminal."""

import json
import random
from dataclasses import replace

import gmpy2
import pytest

from xgcd.host import Core, InputError, ToolError
from xgcd.host.board.capabilities import design_from
from xgcd.host.board.job_scripts import whole_job
from xgcd.model import MAX_WIDTH, PRESETS, Design, Request
from xgcd.model.jobs import GCD
from xgcd.model.registers import GCD_REGISTERS
from xgcd.rtl import Peripheral
from xgcd.tb.board.simulated import FULL, INVERTER

OPTIONS = {
    FULL: "--width 32 --steps 1 --with-scale --with-step-count",
    INVERTER: "--engine sict --width 40 --inverse-only",
}
TELLS = (
    "jump engine, 32 bits, constant or variable time, both coefficients, "
    "with a scale, with a step count"
)


def inverse(x, m, scale=1):
    return int(gmpy2.invert(x, m)) * scale % m if gmpy2.gcd(x, m) == 1 else None


def operands(bits, count):
    """Pairs with every parity, a common factor and the extremes. The second is never below 1."""
    generator, top = random.Random(bits), 2**bits - 1
    pairs = [(0, 1), (top, top - 1), (top - 1, top), (-240, 46), (6, 9)]
    return pairs + [(generator.randint(-top, top), generator.randint(1, top)) for _ in range(count)]


def check_against_gmp(core, count):
    for a, b in operands(core.design.width, count):
        assert core.invert(a, b).inverse == inverse(a, b)
        if not core.design.inverse_only:
            answer = core.gcd(a, b)
            assert (answer.gcd, answer.x, answer.y) == gmpy2.gcdext(a, b)


@pytest.mark.parametrize("design", [FULL, INVERTER], ids=str)
def test_answers_are_those_of_gmp(make_board, terminal, design):
    terminal.respond = make_board(design).answer
    with Core(port=terminal.path) as core:
        assert core.simulator == "board"
        assert core.design == replace(design, steps=Design.steps)
        check_against_gmp(core, 8)


@pytest.mark.slow
@pytest.mark.parametrize(
    "design",
    [PRESETS["inverse255"], Design(width=65, odd=2), Design(engine="jump", width=512, steps=1)],
    ids=str,
)
def test_wider_boards_and_other_engines(make_board, terminal, design):
    terminal.respond = make_board(design).answer
    with Core(design, port=terminal.path) as core:
        check_against_gmp(core, 3)


@pytest.mark.parametrize(
    ("design", "line", "bits", "scale"),
    [
        pytest.param(FULL, "gcd", 32, None, marks=pytest.mark.slow),
        (FULL, "gcd --mode constant --operand-bits 12", 12, None),
        (FULL, "invert --mode variable --scale -5", 32, -5),
        pytest.param(
            FULL, "invert --mode constant --montgomery", 32, 2**32, marks=pytest.mark.slow
        ),
        (INVERTER, "invert --montgomery --operand-bits 9", 9, 2**9),
    ],
    ids=str,
)
def test_a_batch_prints_what_the_simulator_prints(
    make_board, terminal, xgcd, tmp_path, design, line, bits, scale
):
    terminal.respond = make_board(design).answer
    pairs = [(a, b | ("montgomery" in line)) for a, b in operands(bits, 2)]
    batch = tmp_path / "jobs.csv"
    batch.write_text("a,b,x,m\n" + "".join(f"{a},{b},{a},{b}\n" for a, b in pairs))
    line += f" --batch {batch} --json"

    status, out, _ = xgcd(f"{line} --port {terminal.path}")
    assert (status, out) == (0, xgcd(f"{line} {OPTIONS[design]} --simulator amaranth")[1])
    for (a, b), row in zip(pairs, map(json.loads, out.splitlines()), strict=True):
        if scale is None:
            assert tuple(int(row[key], 0) for key in ("gcd", "x", "y")) == gmpy2.gcdext(a, b)
        else:
            assert (row["inverse"] and int(row["inverse"], 0)) == inverse(a, b, scale)
    # One exchange for each job, one to identify the core and one to wipe it.
    assert len(terminal.requests) == len(pairs) + 2
    assert len(set(map(len, terminal.requests[1:-1]))) == 1


@pytest.mark.slow
def test_a_built_in_modulus_is_read_from_the_board(make_board, terminal, xgcd):
    m = 2**33 + 13
    design = Design(engine="jump", modulus=m, steps=1)
    terminal.respond = make_board(design).answer
    with Core(port=terminal.path) as core:
        assert core.design == replace(design, steps=Design.steps)
        for x in (0, 3, 5, -7, m + 1, 2**40):
            assert core.invert(x, m).inverse == inverse(x, m)
    for line, complaint in {
        "5 13": f"has the modulus {m} built in, and cannot invert modulo 13",
        f"5 {m} --width 34 --inverse-only": "a design without --modulus contradicts the board",
        f"5 {m} --modulus {m + 2}": f"a design with --modulus {m + 2} contradicts the board",
    }.items():
        status, _, err = xgcd(f"invert {line} --port {terminal.path}")
        assert status == 2
        assert complaint in err


def test_the_board_says_what_it_is_unless_a_design_does(port, xgcd):
    status, out, err = xgcd(f"gcd 240 -46 --port {port}")
    assert (status, err) == (0, f"xgcd: using the board on {port}: {TELLS}\n")
    assert xgcd(f"gcd 240 -46 --port {port} {OPTIONS[FULL]}") == (0, out, "")
    assert xgcd(f"gcd 240 -46 --port {port} --engine jump --with-scale") == (0, out, err)


def test_another_tuning_gets_a_warning(port, xgcd):
    status, _, err = xgcd(f"gcd 3 7 --port {port} {OPTIONS[FULL]} --steps 4")
    assert status == 0
    assert err.startswith("xgcd: warning: the board is tuned differently")


def test_no_inverse_has_its_exit_status(port, xgcd):
    status, out, _ = xgcd(f"invert 6 9 --port {port}")
    assert status == 1
    assert "no inverse" in out


@pytest.mark.parametrize(
    ("design", "line", "complaint"),
    [
        (FULL, "gcd 3 7 --width 33 --with-scale", f"--width 33 contradicts the board's {TELLS}"),
        (FULL, "gcd 3 7 --width 32", "without --with-scale contradicts"),
        (FULL, "invert 3 7 --preset sict255", "with --engine sict contradicts"),
        (FULL, "invert 3 7 --constant-time", "with --constant-time contradicts"),
        (FULL, "invert 3 7 --even 8", "with --engine pm contradicts"),
        (FULL, "gcd 3 7 --trace run.vcd", "--trace is for a simulation"),
        (FULL, "gcd 3 7 --simulator auto", "--simulator is for a simulation"),
        (FULL, "gcd 0x100000000 7", "has 33 bits, but only 32 fit"),
        (FULL, "gcd 3 7 --operand-bits 33", "from 1 to 32 bits, not 33"),
        (FULL, "gcd 3 7 --baud 0", "the baud rate must be"),
        (INVERTER, "gcd 3 7", "an inverse-only core gives no GCD"),
        (INVERTER, "invert 3 7 --scale 2", "a scale needs"),
        (INVERTER, "invert 3 7 --mode variable", "contradicts a constant-time design"),
    ],
    ids=lambda value: value.engine if isinstance(value, Design) else None,
)
def test_refusals(make_board, terminal, xgcd, design, line, complaint):
    terminal.respond = make_board(design).answer
    status, out, err = xgcd(f"{line} --port {terminal.path}")
    assert (status, out) == (2, "")
    assert complaint in err.splitlines()[-1]
    assert xgcd(f"invert 3 7 --port {terminal.path}")[0] == 0


def test_a_baud_rate_needs_a_port(xgcd):
    assert xgcd("gcd 3 7 --baud 9600") == (2, "", "xgcd: error: --baud needs --port\n")


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"design": FULL, "baud": 9600},
        {"port": "unopened", "trace": "run.vcd"},
        {"port": "unopened", "simulator": "amaranth"},
    ],
)
def test_python_arguments_that_contradict_each_other(arguments):
    with pytest.raises(InputError, match=r"give a design|needs a port|takes neither"):
        Core(**arguments)


def test_a_closed_core_says_so(port):
    core = Core(FULL, port=port)
    core.close()
    core.close()
    with pytest.raises(ToolError, match="is closed"):
        core.gcd(3, 7)


@pytest.mark.parametrize(
    "design",
    [
        Design(width=8, odd=2),
        Design(width=9, constant_time=True, inverse_only=True),
        Design(engine="jump", width=10, with_step_count=True),
        Design(engine="jump", width=11, with_raw_state=True),
        Design(engine="sict", width=12),
        Design(engine="jump", width=13, modulus=1001),
        Design(engine="jump", width=12, self_check=True),
    ],
    ids=str,
)
def test_capabilities_give_the_design_back(design):
    fields = Peripheral(design).capabilities
    word = sum(
        value << GCD_REGISTERS["capabilities"][name].offset for name, value in fields.items()
    )
    assert design_from(GCD, word, lambda name, bits: 1001) == design


def test_a_job_of_the_widest_core_fits_one_request():
    assert whole_job(replace(FULL, width=MAX_WIDTH), Request(3, 7), 1).is_repeatable
