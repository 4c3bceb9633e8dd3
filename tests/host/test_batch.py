"""Batch files, clean and as people save them."""

import random
import re
import tracemalloc
from decimal import Context, Decimal
from pathlib import Path

import pytest

from xgcd.host.batch.integers import open_batch
from xgcd.host.batch.records import MAX_LINE
from xgcd.host.errors import InputError

BIG = 2**255 - 19
ROWS = [(240, -46), (31, BIG)]
CSV = "a,b\n240,-46\n0x1f,p25519\n"
JSONL = f'{{"a": 240, "b": "-46"}}\n{{"a": "0x1f", "b": {BIG}}}\n'


def read(folder: Path, content: str | bytes, **options: bool) -> list[tuple[int, ...]]:
    path = folder / "jobs"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    with open_batch(str(path), ("a", "b"), **options) as batch:
        rows = list(batch)
        assert len(batch) == len(rows)
        assert list(batch) == rows
        return rows


@pytest.mark.parametrize("text", [CSV, JSONL], ids=["csv", "jsonl"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_line_ends_and_marks(tmp_path: Path, text: str, newline: str, mark: str) -> None:
    assert read(tmp_path, mark + text.replace("\n", newline)) == ROWS


@pytest.mark.parametrize(
    ("encoding", "line"),
    [("utf-16", 1), ("utf-16-le", 1), ("utf-16-be", 1), ("utf-32", 1), ("cp1252", 3002)],
)
def test_another_encoding_is_told_how_to_be_saved(tmp_path, encoding, line):
    with pytest.raises(InputError, match=f"line {line}: .* save the file as UTF-8"):
        read(tmp_path, ("a,b,note\n" + "1,2,\n" * 3000 + "1,2,é\n").encode(encoding))


SAME_JOBS: dict[str, str | bytes] = {
    "semicolons": CSV.replace(",", ";"),
    "tabs": CSV.replace(",", "\t"),
    "bars": CSV.replace(",", "|"),
    "aligned with spaces": "a     b\n240   -46\n0x1f  p25519\n",
    "declared separator": "sep=:\n" + CSV.replace(",", ":"),
    "header case and spaces": CSV.replace("a,b", " A , B "),
    "quoted": '"a", "b"\n"240", "-46"\n"0x1f","p25519"',
    "blank rows": "\n,\na,b\n\n240,-46\n , \n0x1f,p25519\n,,\n",
    "title": "Values of a and b, 2 March,\n\n" + CSV,
    "titles that start with numbers": "256 1024-bit jobs\n2026 12 25 run\n" + CSV,
    "title in other delimiters": "Jobs, batch 7\n" + CSV.replace(",", ";"),
    "extra columns": 'id,b,note,a\n1,-46,"two\nlines, quoted",240\n2,p25519,1.2E+76,0x1f\n',
    "unnamed index column": ",a,b\n0,240,-46\n1,0x1f,p25519\n",
    "short row": "a,b,note\n240,-46\n0x1f,p25519,x\n",
    "trailing delimiters": CSV.replace("\n", ",\n"),
    "kept as text": 'a,b\n"=""240""",\'-46\n="0x1f",p25519\n',
    "files joined": "a,b\n240,-46\n\ufeffa,b\n0x1f,p25519\n",
    "end-of-file mark": CSV + "\x1a",
    "accents": "a,b,größe\n240,-46,é\n0x1f,p25519,\n",
    "dated title": "Exported,2026-12-25 10:30\nP-256 vectors\nSheet1\n" + CSV,
    "comment": "# 3,7\n" + CSV,
    "other notations": "a,b\n00:f0,-8'd46\n'h1f,2^255 - 19\n",
    "earlier results": "a,b,cycles,iterations,width\n240,-46,9,4,8\n0x1f,Curve25519,9,4,255\n",
    "slow operands": JSONL.replace("}", ', "even": 2, "odd": 4, "iterations": 505}'),
    "json blank lines": "\n" + JSONL.replace("\n", "\n \n"),
    "json title": "Jobs for Monday\n" + JSONL,
    "json key case": JSONL.replace('"a"', '" A"'),
    "json extra keys": JSONL.replace("}", ', "note": {"a": 1.5}}'),
    "json trailing commas": JSONL.replace("}", "},"),
}


@pytest.mark.parametrize("name", SAME_JOBS)
def test_other_forms_give_the_same_jobs(tmp_path: Path, name: str) -> None:
    assert read(tmp_path, SAME_JOBS[name]) == ROWS


@pytest.mark.parametrize("content", ["", "\n\n", "\ufeff", "a,b\n"])
def test_no_rows(tmp_path: Path, content: str) -> None:
    assert read(tmp_path, content) == []


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (CSV + "1.2E+76,3\n", 4, "a = '1.2E+76' is in scientific notation"),
        ("Jobs\n\na;b\n3;1,2E+76\n", 4, "b = '1,2E+76' is in scientific notation"),
        ('a,b,c\n1,2,"x\ny"\n3,z,\n', 4, "b = 'z' is not a decimal"),
        ("a,b\n#NUM!,3\n", 2, "a = '#NUM!' is not a decimal"),
        ("a,b\n1,000,7\n", 2, "3 cells, but the header names only 2"),
        ("a,b,\n1,000,7\n", 2, "3 cells, but the header names only 2"),
        ("a,b\n1\n", 2, "b is empty"),
        ("a,b\n,1\n", 2, "a is empty"),
        ("a,b,A\n1,2,3\n", 1, "a is given more than once"),
        ("x,m\n1,2\n", 1, "with a and b, not 'x,m'"),
        ("240,-46\n", 1, "expected a CSV header"),
        # A first row that is damaged or has no header is not a title to pass over.
        ("1,2\n" + CSV, 1, "expected a CSV header"),
        (JSONL[1:], 1, "expected a CSV header or a JSON object"),
        (JSONL[1:].replace("}", "", 1), 1, "expected a CSV header or a JSON object"),
        ("sep=" + JSONL, 1, "expected a CSV header or a JSON object"),
        # An open quote must not swallow the rows after it.
        ('a,b,note\n1,2,"x\n3,4,y\n', 2, "check the quotes"),
        (JSONL + '{"a": 1.2e+76, "b": 3}\n', 3, "a = '1.2e+76' is in scientific notation"),
        ('{"a": 1, "b": 3.0}\n', 1, "b = '3.0' has a decimal point"),
        ('{"a": NaN, "b": 3}\n', 1, "a = 'NaN' is not a decimal"),
        ('{"a": true, "b": 3}\n', 1, "a is true, not an integer"),
        ('{"a": 1, "b": null}\n', 1, "b is null, not an integer"),
        ('{"a": [1], "b": 3}\n', 1, "a is a list, not an integer"),
        ('{"a": 1, "b": {}}\n', 1, "b is an object, not an integer"),
        ('{"a": 1}\n', 1, "b is missing"),
        ('{"a": 1, "b": 2, "a": 3}\n', 1, "a is given more than once"),
        (JSONL + '{"a": 1, "b"', 3, "expected one JSON object on each line"),
        (JSONL + "[1, 2]\n", 3, "expected a JSON object"),
        ('[\n{"a": 1, "b": 2}\n]\n', 1, "JSON array"),
        (b"PK\x03\x04\x14\x00", 1, 'a sheet as "CSV UTF-8"'),
        (b"a,b\n1\xff2,3\n", 2, "not UTF-8 text"),
        ("a,b\n3,010001\n", 2, "b = '010001' has a leading zero"),
        ("a,b\n3,2026-12-25\n", 2, "may be a date"),
        pytest.param("a note " * 93_000 + "\n" + CSV, 1, "over the 1000 char", id="long title"),
        pytest.param('":' * 325_000 + "\n" + CSV, 1, "over the 1000 char", id="many keys"),
        pytest.param('{"a":' + "[" * 200_000, 1, "nested too deeply", id="deep"),
        pytest.param(CSV + "1" * (MAX_LINE + 1), 4, "the line has more than", id="long"),
    ],
)
def test_refusals_name_file_line_and_cause(
    tmp_path: Path, content: str | bytes, line: int, cause: str
) -> None:
    with pytest.raises(InputError) as refusal:
        read(tmp_path, content)
    assert str(refusal.value).startswith(f"{tmp_path / 'jobs'}, line {line}: ")
    assert cause in str(refusal.value)


@pytest.mark.parametrize("rest", [CSV, JSONL], ids=["csv", "jsonl"])
@pytest.mark.parametrize(
    "row",
    [
        *("3,p25519", "P-256,secp256k1", "3 p256-order", "c53b;ff", "-ff\tff", "00:c5,00:3b"),
        *("16'hc53b,'hff", "2^255 - 19|(1<<7)", '="3",="7"', "1.2E+76,1.3E+76", "first,3,7"),
        *("3,oops", "#NUM!,7", "3", "sep=,3,7"),
    ],
)
def test_a_job_above_the_header_is_no_title(tmp_path, row, rest):
    with pytest.raises(InputError, match=r"expected a CSV header .* columns above line 2"):
        read(tmp_path, f"My jobs\n{row}\n{rest}")


@pytest.mark.parametrize(
    "name",
    [
        *("scale", "Scale factor", "Montgomery", "operand_bits", "Operand bits", "mode"),
        *("iterations", "radix", "hex", "request_scale", "Scale (R)", "format", "options"),
    ],
)
def test_a_column_that_would_change_the_answer_is_refused(tmp_path, name):
    cause = re.escape(f"'{name.lower()}' would change the answer")
    with pytest.raises(InputError, match=f"line 1: {cause}"):
        read(tmp_path, f"a,b,{name}\n3,7,2\n")
    with pytest.raises(InputError, match=f"line 3: {cause}"):
        read(tmp_path, JSONL + f'{{"a": 3, "b": 7, "{name}": 2}}\n')
    with pytest.raises(InputError, match="line 1: "):
        read(tmp_path, f"a b {name}\n3 7 2\n")


def test_a_width_changes_only_a_montgomery_inverse(tmp_path):
    assert read(tmp_path, "a,b,bits\n3,7,8\n") == [(3, 7)]
    with pytest.raises(InputError, match="'bits' would change the answer"):
        read(tmp_path, "a,b,bits\n3,7,8\n", montgomery=True)


def test_hex(tmp_path):
    for text in ("a,b\n3,010001\nb,a\n", '{"a": 3, "b": "10001"}\n{"a": "b", "b": "0xa"}\n'):
        assert read(tmp_path, text, hexadecimal=True) == [(3, 65537), (11, 10)]
    assert read(tmp_path, "a,b\n3,2305843009213690000\n", hexadecimal=True) == [
        (3, 0x2305843009213690000)
    ]
    with pytest.raises(InputError, match="line 3: this is the header again, or a job"):
        read(tmp_path, "a,b\n1,2\na,b\n", hexadecimal=True)
    with pytest.raises(InputError, match="line 1: b = 10 is a JSON number"):
        read(tmp_path, '{"a": 3, "b": 10}\n', hexadecimal=True)


def in_a_spreadsheet(value):
    return int(Context(prec=15).create_decimal(value))


def in_javascript(value):
    return int(Decimal(repr(float(value))))


def column(values, row):
    return "a,b\n" * (row[0] != "{") + "".join(row % value + "\n" for value in values)


@pytest.mark.parametrize("row", ["3,%d", '3,"-%d"', '{"a": 3, "b": %d}'])
@pytest.mark.parametrize(
    "values",
    [
        [2305843009213690000],
        [2305843009213694000],
        [in_a_spreadsheet(2**53 - 111), 7, 10**30],
        [in_a_spreadsheet(BIG), in_a_spreadsheet(3**40)],
        [in_javascript(BIG), in_javascript(3**40), 2**53 - 111],
        [in_a_spreadsheet(BIG), BIG],  # Only one row is rounded, but no chance explains it.
    ],
)
def test_a_rounded_column_is_refused(tmp_path, values, row):
    line = 2 if row[0] == "{" else 3
    with pytest.raises(InputError, match=rf"line {line}: b = {str(values[0])[:16]}.* rounded"):
        read(tmp_path, column([5, *values], row))


@pytest.mark.parametrize(
    ("row", "values"),
    [
        *((row, [2305843009213690000]) for row in ("3,%#x", '3,="%d"', "3,'%d")),
        ('{"a": 3, "b": "%d"}', [2305843009213694000]),
        ("3,%d", [10**30, 25 * 10**40, 2**61, 2**255, 999999999999990]),
        ("3,%d", [2305843009213690000, 2**61 - 1]),
        ("3,%d", [2**53 + 2]),  # Half of the numbers of this size are doubles.
    ],
)
def test_exact_numbers_that_end_in_zeros_pass(tmp_path, row, values):
    assert read(tmp_path, column(values, row)) == [(3, value) for value in values]


@pytest.mark.parametrize("bits", [53, 54, 56, 60, 64, 128])
def test_columns_of_random_decimals_pass(tmp_path, bits):
    rng = random.Random(bits)
    for size in (8, 8, 8, 8, 20, 500):
        values = [rng.getrandbits(bits) for _ in range(size)]
        assert read(tmp_path, column(values, "3,%d")) == [(3, value) for value in values]


def test_the_callers_check_sees_every_row_before_any_is_given_out(tmp_path: Path) -> None:
    def check(a: int, b: int) -> None:
        if b > 255:
            raise InputError("too wide")

    (tmp_path / "jobs").write_text(CSV)
    with pytest.raises(InputError, match="line 3: too wide"):
        open_batch(str(tmp_path / "jobs"), ("a", "b"), check).__enter__()


def test_a_missing_file_is_named(tmp_path: Path) -> None:
    with pytest.raises(InputError, match=r"cannot read .*absent\.csv: No such file"):
        open_batch(str(tmp_path / "absent.csv"), ("a", "b")).__enter__()


@pytest.mark.parametrize("count", [15_000, pytest.param(100_000, marks=pytest.mark.slow)])
def test_memory_stays_flat(tmp_path: Path, count: int) -> None:
    path = tmp_path / "jobs"
    path.write_text("a,b\n" + f"{BIG - 1:#x},p25519\n" * count)
    tracemalloc.start()
    try:
        with open_batch(str(path), ("a", "b")) as batch:
            assert sum(row == (BIG - 1, BIG) for row in batch) == count
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 1_000_000  # each row itself would take 120 bytes
