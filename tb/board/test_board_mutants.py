"""Each safeguard of the link is taken out of a copy of the source, and a test must notice."""

import os
import subprocess
import sys

import pytest

from xgcd.tb.lib.marks import needs_verilator
from xgcd.tb.lib.sources import SOURCES, copy_package

BUFFER, PROTOCOL = "rtl/serial/request_buffer.py", "model/serial_protocol.py"
SESSION = "host/board/session.py"
# The file, its text, the fault, and a part of the name of the test that must then fail.
MUTANTS = {
    "no CRC check": ("rtl/serial/framing.py", "crc.match_detected", "intact", "no_damaged_request"),
    "no abandoning": (
        "rtl/serial/bridge.py", "abandoned(executor)", "executor", "ends_a_reply_or_a_wait",
    ),
    "no zeroing": (
        BUFFER, "write_address.eq(place)", "write_address.eq(Mux(clearing, 0, place))",
        "leaves_no_trace",
    ),
    "a CRC is kept": ("rtl/serial/framing.py", "self.word.eq(0)", "[]", "leaves_no_trace"),
    "no overflow": (BUFFER, "overflowed.eq(1)", "[]", "the_longest_request"),
    "no glitch filter": ("rtl/serial/uart.py", "self.divisor // 4", "0", "glitches"),
    "early sampling": ("rtl/serial/uart.py", "// 2 - 1", "// 2 - 3", "a_few_percent"),
    "no bus errors": ("rtl/serial/executor.py", "m.If(bus.error)", "m.If(0)", "verdicts"),
    "any tag": (PROTOCOL, "words[0] == tag and ", "", "late_replies"),
    "any reply's CRC": (PROTOCOL, " and crc == _crc(words)", "", "damage_anywhere"),
    "no wipe before a job": (
        SESSION, 'registers)\n    script.set("command", wipe=1)', "registers)",
        "another_program",
    ),
    "no wipe after a job": (
        SESSION, 'script.set("command", wipe=1)\n    return', "return", "wipes_itself",
    ),
    "no wipe on closing": (SESSION, "board.close()", "pass", "ctrl_c"),
}  # fmt: skip


def test_each_fault_has_its_place():
    for name, (file, old, _, _) in MUTANTS.items():
        assert (SOURCES / file).read_text(encoding="utf-8").count(old) == 1, name


@pytest.mark.slow
@needs_verilator
@pytest.mark.parametrize("name", MUTANTS)
def test_a_fault_is_caught(name, tmp_path):
    file, old, new, test = MUTANTS[name]
    copy = copy_package(tmp_path)
    text = (copy / file).read_text(encoding="utf-8")
    (copy / file).write_text(text.replace(old, new), encoding="utf-8")
    # The copy has the tests, and the checkout's conftest.py the fixtures that they share.
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-qx", "-pconftest", "xgcd/tb/board", "-k", test],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, [tmp_path, SOURCES]))},
        capture_output=True,
        text=True,
        check=False,
    )
    # A fault that does not even build would be an error, not a failure.
    assert "1 failed" in done.stdout, done.stdout + done.stderr
    assert "ToolError: cannot" not in done.stdout
