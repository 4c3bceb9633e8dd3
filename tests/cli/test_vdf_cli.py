"""``xgcd vdf``, on the simulated RTL, and its page of the manual."""

import json
import os
import pty
import re
import signal
import subprocess
from pathlib import Path

import pytest

from tests.support import chia
from tests.support.command import XGCD
from xgcd.host import VdfCore
from xgcd.model import Design

GENERATOR = chia.GENERATOR.hex()
SEED = bytes.fromhex("c0ffee")
#: A form of the seed's 64-bit discriminant, as chiavdf writes it.
START = chia.prove(SEED, 64, 50)[0]


@pytest.mark.parametrize(
    "options",
    [
        "--discriminant -0x17 --form 2,-1",
        "--discriminant=-23 --form=0x3,1",
        "--discriminant -17 --form 03,01 --hex",
        "--discriminant -2^5+9 --form 2,-1\\'b1",
        "--discriminant -2_3 --form 2,-1 --engine vdf --width 64",
    ],
)
def test_json_has_hex_strings_and_the_cores_cycles(xgcd, options):
    status, out, err = xgcd(f"vdf {options} --iterations 1 --json")
    with VdfCore(Design(engine="vdf", width=64)) as core:
        cycles = core.square(-23, 1, form=(2, -1) if "2,-1" in options else (3, 1)).cycles
    expected = {"a": "0x2", "b": "0x1", "c": "0x3", "cycles": cycles, "chia_form": GENERATOR}
    assert (status, json.loads(out)) == (0, expected)
    assert ("using the vdf engine, 64-bit discriminant" in err) == ("--width" not in options)
    assert "\r" not in err


@pytest.mark.parametrize("seed", ["0x00C0FFEE", "00:c0:ff:ee --hex"])
def test_a_seed_gives_chias_discriminant_and_form(xgcd, seed):
    status, out, err = xgcd(f"vdf --seed {seed} --bits 64 --iterations 12")
    seed, printed = bytes.fromhex("00c0ffee"), dict(map(str.split, out.splitlines()))
    assert (status, list(printed)) == (0, ["a", "b", "c", "cycles"])
    assert {name: int(printed[name]) for name in "abc"} == vars(chia.squared(seed, 64, 12))
    assert hex(chia.discriminant(seed, 64)) in err


@pytest.mark.parametrize(
    "pasted",
    [
        START.hex(),
        f"0X{START.hex().upper()}",
        START.hex(":"),
        " ".join(f"{byte:#04x}" for byte in START),
        f" 0x{START.hex()[:75]}\r\n\t{START.hex()[75:]}\n",
    ],
    ids=["plain", "capitals", "colons", "bytes", "wrapped"],
)
def test_chias_bytes_go_in_and_come_out(xgcd, pasted):
    status, out, _ = xgcd("vdf --seed c0ffee --bits 64 --iterations 3 --json --form", pasted)
    assert (status, json.loads(out)["chia_form"]) == (0, chia.prove(SEED, 64, 53)[0].hex())


@pytest.mark.parametrize("option", ["--json", "--hex"])
def test_prove_gives_what_chiavdf_gives(xgcd, option):
    line = f"vdf --seed c0ffee --bits 64 --iterations 300 --form {START.hex()} --prove {option}"
    status, out, _ = xgcd(line)
    fields = json.loads(out) if option == "--json" else dict(map(str.split, out.splitlines()))
    assert (status, list(fields)) == (0, ["a", "b", "c", "cycles", "chia_form", "proof"])
    end, proof = chia.prove(SEED, 64, 300, START)
    assert (fields["chia_form"], fields["proof"]) == (end.hex(), proof.hex())


def test_a_form_that_chias_bytes_cannot_hold_is_null_and_no_failure(xgcd):
    status, out, _ = xgcd("vdf --discriminant -351 --form 10,-23 --iterations 0 --json")
    assert (status, json.loads(out)["a"], json.loads(out)["chia_form"]) == (0, "0x9", None)


def test_a_terminal_shows_a_bar_for_the_core_and_then_one_for_the_host(xgcd, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.setattr("xgcd.cli.console._REDRAW_SECONDS", 0)
    _, _, err = xgcd("vdf --discriminant -23 --iterations 20 --prove")
    assert re.search(r"100% 20 of 20 squarings,.* 0% 0 of 20 squarings proved.*100%", err)


@pytest.mark.parametrize(("bits", "width"), [(64, 64), (65, 128), (1025, 1536), (2048, 2048)])
def test_the_narrowest_standard_core_is_picked(xgcd, monkeypatch, bits, width):
    def refuse(design, **options):
        raise LookupError(design.width)

    monkeypatch.setattr("xgcd.cli.vdf.VdfCore", refuse)
    with pytest.raises(LookupError, match=f"^{width}$"):
        xgcd(f"vdf --discriminant {1 - 2**bits:#x} --iterations 1")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("", "give --discriminant D, or both"),
        ("--seed 00", "give --discriminant D, or both"),
        ("--discriminant -23 --bits 64", "not both"),
        ("--discriminant 17", "must be negative, not 17"),
        ("--discriminant 0", "must be negative, not 0"),
        ("--discriminant -21", "1 modulo 4, and -21 is 3"),
        ("--discriminant -20 --form 2,2", "1 modulo 4, and -20 is 0"),
        ("--discriminant -59", "default form (2, 1) needs a discriminant that is 1 modulo 8"),
        ("--discriminant -023", "--discriminant = '-023' has a leading zero"),
        ("--discriminant -1e9", "scientific notation"),
        ("--discriminant -0x10000000000000007 --width 64", "65 bits, but only 64 fit"),
        pytest.param(f"--discriminant {1 - 2**2049:#x}", "no core takes over 2048", id="widest"),
        ("--discriminant -23 --form 0,1", "positive a"),
        ("--discriminant -23 --form -2,1", "positive a"),
        ("--discriminant -23 --form 5,1", "does not match the discriminant"),
        ("--discriminant -39 --form 3,3", "gcd(a, b) = 3"),
        ("--discriminant -23 --form 2,1,3", "not two integers"),
        ("--discriminant -23 --form 2", "not two integers A,B, nor Chia's 100 bytes"),
        *(
            pytest.param(f"--discriminant -23 --form {form}", cause, id=cause)
            for form, cause in [
                (GENERATOR[:-1], "200 hex digits, not 199"),
                (GENERATOR * 2, "200 hex digits, not 400"),
                (GENERATOR[:-1] + "o", "'o' is no hex digit"),
                (GENERATOR[:-1] + "1", "only zeros may follow the flag 08"),
                (START.hex(), "of another discriminant"),
            ]
        ),
        ("--discriminant 1-2^1025 --prove", "no proof: Chia's format holds discriminants of up to"),
        (f"--discriminant 1-2^1025 --form {GENERATOR}", "up to 1024 bits, not 1025"),
        ("--discriminant -23 --form 2,x", "'x' is not"),
        ("--discriminant -23 --iterations -1", "2^64 - 1, not -1"),
        (f"--discriminant -23 --iterations {2**64}", "2^64 - 1, not 0x1"),
        ("--discriminant -23 --width 63", "from 64 to 2048 bits, not 63"),
        ("--discriminant -23 --engine jump", "invalid choice: 'jump'"),
        ("--discriminant -23 --trace -", "--trace needs a file"),
        ("--seed abc --bits 64", "two digits for each"),
        ("--seed abcd --bits 65", "multiple of 8"),
    ],
)
def test_bad_input_is_refused_before_a_simulator_starts(xgcd, monkeypatch, options, cause):
    monkeypatch.setattr("xgcd.cli.vdf.VdfCore", None)
    status, out, err = xgcd(f"vdf --iterations 1 {options}")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("vdf --discriminant -39 --iterations 5", "after 1 squaring the reduced form has gcd"),
        ("gcd 3 7 --engine vdf", "use `xgcd vdf`"),
        ("invert 3 7 --engine vdf --width 64", "use `xgcd vdf`"),
        ("generate --engine vdf --width 64 --steps 2 -o v", "of the jump engine, not of vdf"),
    ],
)
def test_what_the_engine_cannot_do_is_bad_input(xgcd, line, cause):
    status, out, err = xgcd(line)
    assert (status, out) == (2, "")
    assert cause in err.splitlines()[-1]


def test_generate(xgcd, monkeypatch):
    monkeypatch.setattr("xgcd.rtl.verilog", lambda design, **options: f"// {design}")
    assert xgcd("generate --engine vdf --width 100 -o core.v")[0] == 0
    assert Path("core.v").read_text() == "// vdf engine, 100-bit discriminant"


def test_a_terminal_shows_a_bar_until_an_interrupt():
    screen, terminal = pty.openpty()
    process = subprocess.Popen(
        [XGCD, "vdf", "--discriminant", "-23", "--iterations", "1_000_000"],
        stderr=terminal,
    )
    os.close(terminal)
    try:
        shown = b""
        while not re.search(rb"\[\.{20}\] +0% [1-9][\d,]* of 1,000,000 squarings, .* left", shown):
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=10) == -signal.SIGINT
    finally:
        process.kill()
        os.close(screen)
