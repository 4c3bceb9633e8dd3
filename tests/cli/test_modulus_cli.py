"""``--modulus``, in each command that takes a design."""

import json
import re
import shlex

import pytest

from tests.support.command import refusal
from xgcd.host import Core, InputError
from xgcd.host.flows.report import Report, command_line
from xgcd.host.simulator import open_simulator
from xgcd.model import MODULI, Design, Request

M = 1001
NARROW = f"--modulus {M} --steps 2 --simulator amaranth"
DESIGN = Design(engine="jump", modulus=M, steps=2)


def test_it_inverts_any_number(xgcd, tmp_path):
    numbers = [0, 1, 2, 7, M - 1, M, M + 1, 1023, -5, 2**70]
    batch = tmp_path / "jobs.csv"
    batch.write_text("x,m\n" + "".join(f"{x},{M}\n" for x in numbers))
    for option, scale in (("", 1), ("--scale -3", -3), ("--montgomery", 2**10)):
        out = xgcd(f"invert {NARROW} --batch {batch} --json {option}").out
        expected = [
            hex(pow(x, -1, M) * scale % M) if all(x % p for p in (7, 11, 13)) else None
            for x in numbers
        ]
        assert [json.loads(line)["inverse"] for line in out.splitlines()] == expected


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (f"invert 2 1003 {NARROW}", "has the modulus 1001 built in, and cannot invert modulo 1003"),
        ("invert 2 p256 --preset p25519-fixed", "has the modulus p25519 built in"),
        (f"invert 2 {M} {NARROW} --operand-bits 9", "every job at its width of 10 bits, not at 9"),
        (f"gcd 2 {M} {NARROW}", "a core with a built-in modulus gives no GCD"),
        ("generate -o - --modulus 2^255-20", "must be odd and at least 3, not 0x7fff"),
        ("generate -o - --modulus ffff", "the modulus 'ffff' is not a decimal or 0x hex integer"),
        ("generate -o - --modulus ''", "the modulus '' is not"),
        ("generate -o - --modulus p256 --width 255", "from 256 to 4096 bits for this modulus"),
        ("generate -o - --modulus 7 --engine sict", "--modulus is an option of the jump engine"),
        ("generate -o - --preset p25519-fixed --width 256", "contradicts --preset p25519-fixed"),
    ],
)
def test_a_refusal(xgcd, line, reason):
    assert reason in refusal(xgcd(line))


def test_a_batch_is_refused_at_the_line_with_another_modulus(xgcd, tmp_path):
    batch = tmp_path / "jobs.csv"
    batch.write_text(f"x,m\n2,{M}\n2,1003\n")
    assert re.search(
        "3.*cannot invert modulo 1003", refusal(xgcd(f"invert {NARROW} --batch {batch}"))
    )


@pytest.mark.parametrize(
    ("options", "bits", "name"),
    [
        ("--preset p25519-fixed --modulus P-256", 256, "p256"),
        ("--preset inverse255 --modulus secp256k1", 256, "secp256k1"),
        ("--preset xgcd255 --modulus 2^255-19 --width 256", 256, "p25519"),
    ],
)
def test_a_modulus_takes_the_place_of_a_presets_width(xgcd, options, bits, name):
    text = xgcd(f"registers --format rdl {options}").out
    assert re.search(f"{bits} bits, .* constant time, inverse only, modulo {name}\\.", text)
    words = re.findall(r"VALUE\[31:0\] = (\w+);\s+} B_\d", text)
    assert sum(int(word, 16) << 32 * at for at, word in enumerate(words)) == MODULI[name]


def test_the_verilog_states_the_modulus_and_has_no_port_for_it(xgcd):
    text = xgcd("generate -o - --modulus '2**10 - 23' --steps 1").out
    assert "The modulus b is built in: 0x3e9." in text
    assert "2**10" not in text
    assert {"request_a", "request_b", "request_operand_bits"} & {*re.findall(r"\w+", text)} == {
        "request_a"
    }


def test_a_report_keeps_a_long_modulus_as_text(tmp_path):
    design = Design(engine="jump", modulus=2**127 - 1)
    command = command_line("fpga", design, {})
    Report(flow="ecp5", command=command, design=design, target="").write(tmp_path)
    path = tmp_path / "report.json"
    assert json.loads(path.read_text())["design"]["modulus"] == hex(2**127 - 1)
    assert Report.read(path).design == design
    assert shlex.split(command)[-2:] == ["--modulus", hex(2**127 - 1)]


def test_python_refuses_another_modulus_or_width():
    with open_simulator(DESIGN, backend="amaranth") as core:
        for request in (Request(2, M + 2), Request(2, M, operand_bits=9)):
            with pytest.raises(ValueError, match="b must be that, and operand_bits 0 or 10"):
                core.run(request)
        assert core.run(Request(2, M, operand_bits=10)).result.x == pow(2, -1, M)
    with Core(DESIGN, simulator="amaranth") as core, pytest.raises(InputError, match="modulo 1002"):
        core.invert(3, M + 1)
