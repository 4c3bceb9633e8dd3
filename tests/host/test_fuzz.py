"""Damaged numbers, rings and batch files are read rightly, or refused in one short line."""

import re
from random import Random

import pytest

from xgcd.host import InputError
from xgcd.host.batch.integers import open_batch
from xgcd.host.batch.polynomials import open_poly_batch
from xgcd.host.notation.coefficients import Notation, parse_polynomial
from xgcd.host.notation.numbers import parse_integer
from xgcd.model import MODULI
from xgcd.model.poly import Ring, RingError
from xgcd.tb.lib.marks import slow

pytestmark = pytest.mark.parametrize("rounds", [300, slow(5000)])

PIECES = [
    *"0179afxXe_+-−.,;:|^*'\"=[]{}()\\ \t\r\n\0\x1a\x1c\x85\xa0\u2028\ufeff²٣",
    *("0x", "null", "true", "sep=", "1e9", "p256", "\\ud800", "9" * 5000),
]


def damaged(text, random):
    """``text`` with a piece put in, or in place of a few characters, or with those left out."""
    start = random.randint(0, len(text))
    piece = random.choice(PIECES) if random.random() < 0.7 else ""
    return text[:start] + piece + text[start + random.choice((0, 1, 1, 3)) :]


def accepted(parse, samples, rounds, refusal=InputError):
    """Each damaged sample that ``parse`` takes, and its value."""
    random, found = Random(1), []
    for _ in range(rounds):
        text = random.choice(samples)
        for _ in range(random.randint(1, 3)):
            text = damaged(text, random)
        try:
            found.append((text, parse(text)))
        except refusal as error:
            assert_is_one_line(error)
    assert 0 < len(found) < rounds
    return found


def assert_is_one_line(error):
    assert str(error).isprintable()
    assert len(str(error)) < 600


def pythons_value(text):
    """What Python makes of ``text``, once each other notation is spelt in its own way."""
    text = text.lower().replace("−", "-").replace("²", "^2 ").replace("^", "**")
    text = re.sub(r"p[-_ ]?256", hex(MODULI["p256"]), text.translate(str.maketrans("{}", "()")))
    text = re.sub(r"[0-9a-f]{2}(:\s*\w\w)+", lambda m: "0x" + re.sub(r"[:\s]", "", m[0]), text)
    text = re.sub(r"0x\w+(\s+\w+)+", lambda m: "".join(m[0].split()), text)
    text = re.sub(r"(\d+ ?)?'h ?(\w+)", lambda m: "0x" + m[2].replace("_", ""), text)
    return eval(" ".join(text.split()), {"x": 5})


def test_numbers(rounds):
    samples = ["0", "-1_000", "0x1f", "+p256", "1234", "00:c5:3b", "16'hc53b", "3*(2^12 - 19)"]
    for text, value in accepted(parse_integer, samples, rounds):
        assert value == pythons_value(text), text


def test_polynomials(rounds):
    def parse(text):
        return parse_polynomial(text, Ring.parse("7:x^50"), Notation())

    for text, values in accepted(parse, ["1 0 -1", "[12, -0x3]", "4;5"], rounds):
        if not re.search(r"(?i)(?<!\b0)x", text):
            words = re.findall(r"[-+−\w:]+", text)
            assert values == [pythons_value(word) for word in words], text
    for text, values in accepted(parse, ["-1 + x - 12*x^3"], rounds):
        if re.search(r"(?i)(?<!\b0)x", text):
            formula = re.sub(r"(?i)(?<=\d)\s*x", "*x", text.strip().strip("'"))
            assert sum(c * 5**at for at, c in enumerate(values)) == pythons_value(formula), text


def test_rings(rounds):
    samples = ["7:x^5-x-1", "32749: x^3 + 12*x^2 - 7x", "2:1+x^12", "bike1"]
    for text, ring in accepted(Ring.parse, samples, rounds, RingError):
        if ":" not in text:
            continue
        # Python works out the modulus as it was written, at one point.
        prime, modulus = text.lower().replace("−", "-").split(":")
        formula = re.sub(r"(?<=\d)\s*x", "*x", " ".join(modulus.split())).replace("^", "**")
        value = eval(formula, {"x": 5})
        parsed = sum(c * pow(5, power, ring.prime) for power, c in enumerate(ring.modulus))
        assert (ring.prime, parsed % ring.prime) == (int(prime), value % int(prime)), text
        assert Ring.parse(ring.spelling) == ring


def integer_rows(path):
    with open_batch(path, ("a", "b")) as batch:
        return list(batch)


def poly_rows(path):
    with open_poly_batch(path, None, Notation()) as (designs, batch):
        return [(designs[place].ring, *poly) for place, *poly in batch]


PAIRS = [(240, -46), (31, 7), (1000, 9)]
POLYS = [("7:x^5-x-1", 1, -2), ("3:x^2+1", 0, 1), ("7:x^5-x-1", 3, 0)]
FORMS = {
    "csv": (integer_rows, PAIRS, "a,b\n", "{},{}"),
    "csv with a note": (integer_rows, PAIRS, "a;b;note\n", '{};{};"x"'),
    "spaces": (integer_rows, PAIRS, "a b\n", "{}  {}"),
    "json": (integer_rows, PAIRS, "", '{{"a": {}, "b": "{}"}}'),
    "poly csv": (poly_rows, POLYS, "ring,poly\n", '{},"{}, {}"'),
    "poly json": (poly_rows, POLYS, "", '{{"ring": "{}", "poly": [{}, {}]}}'),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_damaged_row_is_neither_dropped_nor_harms_another(tmp_path, form, rounds):
    read, rows, header, template = FORMS[form]
    random, path, refusals = Random(form), tmp_path / "jobs", 0
    for _ in range(rounds):
        lines, at = [template.format(*row) for row in rows], random.randrange(len(rows))
        lines[at] = damaged(damaged(lines[at], random), random)
        if not re.search(r"\d", lines[at]):
            continue
        path.write_bytes((header + "\n".join(lines)).encode())
        try:
            found = read(str(path))
        except InputError as error:
            assert re.match(rf"{re.escape(str(path))}, line \d: ", str(error))
            assert_is_one_line(error)
            refusals += 1
        else:
            assert len(found) == len(rows), lines
            assert found[:at] + found[at + 1 :] == rows[:at] + rows[at + 1 :], lines
    assert rounds // 2 < refusals < rounds


@pytest.mark.parametrize("form", FORMS)
def test_damaged_bytes_anywhere_give_rows_or_a_refusal(tmp_path, form, rounds):
    read, rows, header, template = FORMS[form]
    text, path = header + "".join(template.format(*row) + "\n" for row in rows), tmp_path / "jobs"

    def parse(text):
        random = Random(text)
        data = bytearray(text.encode(random.choice(("utf-8", "utf-8-sig", "utf-16", "utf-32"))))
        if random.random() < 0.5:
            data[random.randrange(len(data))] = random.randrange(256)
        path.write_bytes(data)
        return read(str(path))

    accepted(parse, [text], rounds)
