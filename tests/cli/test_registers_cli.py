"""``xgcd registers``: which options each format takes, and what they change."""

import os
import subprocess
from dataclasses import replace

import pytest
from systemrdl.parser.SystemRDLLexer import SystemRDLLexer

from tests.support.command import XGCD, refusal
from tests.support.register_descriptions import compile_rdl, parse_svd, rdl_words, svd_words
from xgcd.model.registers import GCD_REGISTERS, Access, Field, Register

READERS = {
    "rdl": lambda text: rdl_words(compile_rdl(text)),
    "svd": lambda text: svd_words(parse_svd(text)),
}
each_format = pytest.mark.parametrize("form", READERS)


@pytest.fixture
def describe(xgcd):
    def run(form, options, *words):
        outcome = xgcd(f"registers --format {form} {options}", *words)
        assert (outcome.status, outcome.err) == (0, "")
        return outcome.out

    return run


@each_format
def test_the_design_and_the_debug_mode_decide_the_registers(describe, form):
    def names(options):
        return {word.name for word in READERS[form](describe(form, options)).values()}

    plain = names("--preset p256")
    assert "A[7]" in plain and not {"A[8]", "Y[0]", "DEBUG_STOP"} & plain
    added = names("--preset p256 --debug") - plain
    assert "DEBUG_STOP" in added and all(name.startswith("DEBUG_") for name in added)
    assert {"RING", "RESULT"} <= names("--ring sntrup761-rq")
    assert names("--preset p256 --bus axi4-lite") == plain
    calls = {"CALL", "OPERAND", "OWNER", "FINGERPRINT", "RESULT", "RECEIPT"}
    assert names("--preset p256 --bus spi") == plain - calls != plain


@pytest.mark.parametrize(
    ("options", "name", "address", "interrupts"),
    [
        ("", "xgcd", 0x4000_0000, []),
        ("--base-address 0 --interrupt 0", "xgcd", 0, [("xgcd", 0)]),
        ("--base-address 2^40+0x4000 --interrupt 1023 --top Inv", "Inv", 2**40 + 0x4000,
         [("Inv", 1023)]),
    ],
)  # fmt: skip
def test_the_svd_places_the_peripheral(describe, options, name, address, interrupts):
    peripheral = parse_svd(describe("svd", f"--width 8 {options}"))
    assert (peripheral.name, peripheral.base_address) == (name, address)
    assert [(each.name, each.value) for each in peripheral.interrupts or []] == interrupts


def test_a_keyword_of_systemrdl_can_name_the_map(xgcd):
    keywords = [name.strip("'") for name in SystemRDLLexer.literalNames if name[1].isalpha()]
    outcomes = {
        name: xgcd(f"registers --format rdl --engine sict --width 8 --top {name}")
        for name in keywords[1:]
    }
    for name, outcome in outcomes.items():
        if outcome.status:
            assert "reserved word in Verilog" in refusal(outcome)
        else:
            assert f"addrmap \\{name} {{" in outcome.out
    assert compile_rdl(outcomes["field"].out).inst_name == "field"


@pytest.mark.parametrize("access", Access)
def test_any_register_of_any_access_is_described(describe, monkeypatch, access):
    """It has two words, fields out of order, one of several bits, and both formats' marks."""
    text = 'Is "a" < b & \\c\\? Then × 2.'
    fields = (Field("wide", 8, text, 4), Field("narrow", 0, text))
    monkeypatch.setitem(
        GCD_REGISTERS, "novel", Register("novel", 0x3F8, access, text, fields, words=2)
    )
    options = "--engine sict --width 8"
    top, peripheral = compile_rdl(describe("rdl", options)), parse_svd(describe("svd", options))
    word = rdl_words(top)[0x3FC]
    assert (word.name, word.fields) == ("NOVEL[1]", {"NARROW": 0x1, "WIDE": 0xF00})
    assert svd_words(peripheral)[0x3FC] == replace(word, pulses=int(access is Access.COMMAND))

    in_rdl = top.get_child_by_name("NOVEL")
    in_svd = next(each for each in peripheral.get_registers() if each.name == "NOVEL[0]")
    assert in_rdl.get_property("desc") == in_svd.description and text in in_svd.description
    assert in_rdl.fields()[0].get_property("desc") == in_svd.get_fields()[0].description == text
    has_effect = access in (Access.COMMAND, Access.PUSH, Access.POP)
    assert in_rdl.get_property("donttest") == has_effect


@each_format
def test_another_process_prints_the_same_bytes(describe, folder, form):
    options = "--width 40 --with-scale --debug"
    command = [XGCD, "registers", "--format", form, *options.split()]
    done = subprocess.run(
        command, cwd="/", env=os.environ | {"PYTHONHASHSEED": "1"}, capture_output=True, check=True
    )
    assert (done.stdout, done.stderr) == (describe(form, options).encode("ascii"), b"")


def test_the_header_still_takes_a_map(xgcd):
    assert xgcd("registers --map vdf") == xgcd("registers --format c")


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("--format rdl", "say which core to describe, with --preset NAME or --width N"),
        ("--format svd --engine poly", "--ring NAME"),
        ("--format svd --preset limb4096 --debug", "the limb engine has no debug mode"),
        ("--format rdl --width 8 --map gcd", "--map is for --format markdown"),
        ("--format rdl --width 8 --base-address 0", "--base-address is for --format svd"),
        ("--format rdl --width 8 --interrupt 0", "--interrupt is for --format svd"),
        ("--interrupt 3", "--interrupt is for --format svd"),
        ("--preset p256", "--preset is for --format rdl or svd"),
        ("--no-late-selects", "--no-late-selects is for --format rdl or svd"),
        ("--bus spi", "--bus is for --format rdl or svd"),
        ("--top xgcd", "--top is for --format rdl or svd"),
        ("--format markdown --engine vdf", "--engine is for --format rdl or svd"),
        ("--format markdown --debug", "--debug is for --format rdl or svd"),
        ("--format svd --width 8 --base-address 0x2000", "not a multiple of the map's 0x4000"),
        ("--format svd --width 8 --base-address -0x4000", "is negative"),
        ("--format svd --width 8 --base-address 2^64", "too large"),
        ("--format svd --width 8 --base-address high", "not a whole number"),
        ("--format svd --width 8 --interrupt 1024", "not from 0 to 1023"),
        ("--format svd --width 8 --interrupt -1", "not from 0 to 1023"),
        ("--format svd --width 8 --top 'a<b'", "must be ASCII letters"),
        ("--format rdl --width 8 --top 'a\"b'", "must be ASCII letters"),
        ("--format rdl --width 8 --top ''", "must be ASCII letters"),
    ],
)
def test_a_refusal(xgcd, options, reason):
    assert reason in refusal(xgcd(f"registers {options}"))
