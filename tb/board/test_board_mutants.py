"""Each safeguard of the link is taken out of a copy of the source, and a test must notice."""

import os
import subprocess
import sys

import pytest

from xgcd.tb.lib.marks import needs_verilator
from xgcd.tb.lib.sources import SOURCES, copy_package

BUFFER, PROTOCOL = "rtl/serial/request_buffer.py", "model/serial_protocol.py"
SESSION, JOBS = "host/board/session.py", "host/board/job_scripts.py"
SCRIPT, WATCHDOG = "host/board/script.py", "host/board/watchdog.py"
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
    "no wipe before a job": (JOBS, "script.wipe()\n    for", "for", "another_program"),
    "no wipe after a job": (JOBS, "script.wipe()\n    script.wait", "script.wait", "wipes_itself"),
    "no wipe on closing": (SESSION, "board.close()", "pass", "closing_wipes"),
    "no wipe after a failure": (SESSION, ", self._wiping_after_failure():", ":", "stops_the_board"),
    "no wipe after polling": (
        SESSION, "as well.\n            self._wipe()", "as well.\n            pass",
        "stops_the_board",
    ),
    "no wait after a start": (JOBS, "        script.wait_until_clear()\n", "", "those_of_flint"),
    "no wait after a wipe": (SESSION, "script.wait_until_clear()", "pass", "waits_for_the_ram"),
    "any request is repeated": (
        "host/board/link.py", "else PATIENCE[-1:]", "else PATIENCE", "a_failed_job_is_wiped",
    ),
    "a reset passes": (SESSION, 'not values["status"] & _DONE', "False", "only_a_reset"),
    "no second attempt": (SESSION, "ATTEMPTS - 1", "0", "any_exchange and split"),
    "a request too long": (SCRIPT, "MAX_WORDS - 2", "MAX_WORDS - 1", "largest_ring"),
    "any result word": ("model/jobs/poly.py", 'each["valid"] for', "1 for", "not_valid"),
    "no probing": ("model/jobs/poly.py", "not any(ring.modulus[2:-1])", "True", "those_of_flint"),
    "one word of cycles": (SCRIPT, "or register.words", "or 1", "beyond_32_bits"),
    "a torn count": (WATCHDOG, "if earlier == later", "if True", "beyond_32_bits"),
    "no bound on a rise": (WATCHDOG, "is_overdue and not", "False and not", "stands_still"),
    "a bound on the job": (WATCHDOG, " and not has_risen", "", "whole_bound"),
    "cycles may stop": (WATCHDOG, "cycles <= self._cycles or ", "", "stands_still"),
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
