"""The RISC-V system in driver/soc: the library on a real CPU, through its memory map."""

import re
import runpy
import sys
from dataclasses import replace

import pytest
from c_tools import DRIVER, run, tool
from calls import PRIME, Call, Way, check
from system import Outcome, RunError, SimulatedSoc
from timing import SUBJECTS, run_timing

from xgcd.model import Design

SCRIPT = DRIVER / "soc" / "run.py"
# The quickest to build of the cores that can do every call.
CORE = Design(engine="sict", width=255)


@pytest.fixture(scope="module")
def _tools():
    for name in ("verilator", "clang", "ld.lld", "ar"):
        tool(name)


@pytest.fixture(scope="module")
def system(_tools, tmp_path_factory):
    return SimulatedSoc(CORE, tmp_path_factory.mktemp("soc"))


def test_constant_time_calls_take_equal_cycles(system):
    """On the first three of each function's operands. The slow tests take them all."""
    subjects = [(*subject, pairs[:3]) for *subject, pairs in SUBJECTS]
    assert sum("xgcd_gcd" in line for line in run_timing(system, subjects)) == len(Way)


def test_a_variable_time_call_is_caught(system):
    subject = ("planted", "xgcd_invert_var", 64, [(1, 3), (3**40, 2**64 - 59)])
    with pytest.raises(RunError, match="planted software is not constant time"):
        run_timing(system, [subject])


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return 1;", "reported a failure"),
        ("__builtin_trap();", "trapped"),
        ("for (;;) cpu_sleep();", "time-out"),
        ("*BOARD_CONSOLE = 'x'; return 0;", "printed 'x'"),
    ],
)
def test_a_bad_run_is_caught(system, tmp_path, body, message):
    program = tmp_path / "bad.c"
    program.write_text(f'#include "board.h"\nint main(void) {{ {body} }}\n', encoding="ascii")
    with pytest.raises(RunError, match=message):
        system.run(program, 10_000)


@pytest.mark.parametrize(
    "word", ["BOARD_XGCD[0x100 + 8]", "BOARD_STOP[1]"], ids=["after the last of A", "no device"]
)
@pytest.mark.parametrize("access", ["{}", "({} = 1, 0)"], ids=["read", "write"])
def test_the_cpu_goes_on_after_an_unmapped_word(system, tmp_path, word, access):
    program = tmp_path / "unmapped.c"
    body = f"*BOARD_CONSOLE = {access.format(word)} ? 'x' : '0'; return 0;"
    program.write_text(f'#include "board.h"\nint main(void) {{ {body} }}\n', encoding="ascii")
    with pytest.raises(RunError, match="bus error"):
        system.run(program, 10_000)
    assert (system.folder / "unmapped.txt").read_text(encoding="utf-8") == "0"


@pytest.mark.parametrize(
    "call",
    [
        "xgcd_invert_p25519(&device, out, x, NULL)",
        "xgcd_invert_le(&device, (uint8_t *)out, (uint8_t *)x, (uint8_t *)x + 4, 20, NULL)",
    ],
    ids=["p25519", "unpacked bytes"],
)
def test_a_call_with_secrets_in_c_clears_the_frame_of_its_wait(system, tmp_path, call):
    """That may save any register. The program fails if the frame's lowest word is still marked."""
    program = tmp_path / "frame.c"
    source = f"""
        #include <xgcd.h>
        #include "board.h"
        static volatile uintptr_t lowest;
        static int wait(void *context)
        {{
            volatile uint32_t frame[56];
            frame[0] = 1;
            lowest = (uintptr_t)frame;
            return context != NULL;
        }}
        int main(void)
        {{
            static const xgcd_port port = {{.base = BOARD_XGCD, .wait = wait}};
            static xgcd_device device;
            static uint32_t out[8], x[8] = {{9, 251}};
            return xgcd_probe(&device, &port) || {call} || !lowest || *(volatile uint32_t *)lowest;
        }}
    """
    program.write_text(source, encoding="ascii")
    assert system.run(program, 200_000) == []


@pytest.mark.parametrize("field", ["status", "path", "interrupts", "result"])
def test_a_wrong_outcome_is_caught(field):
    call = Call("xgcd_invert", Way.INTERRUPT, 2, PRIME)
    right = Outcome(status=0, path=2, core_cycles=1, interrupts=1, cycles=9, result=PRIME // 2 + 1)
    check([call], [right])
    with pytest.raises(RunError, match=f"^{field} is"):
        check([call], [replace(right, **{field: getattr(right, field) ^ 1})])
    with pytest.raises(RunError, match="made 0 calls"):
        check([call], [])


def test_the_script(system, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("xgcd.model.presets.PRESETS", {"quick": CORE, "narrow": Design(width=64)})
    main = runpy.run_path(str(SCRIPT))["main"]
    arguments = ["--preset", "quick", "--build", str(system.folder)]
    assert main(arguments) == 0
    rows = [line.split() for line in capsys.readouterr().out.splitlines() if "xgcd_" in line]
    polling, interrupt, software, *_ = (int(row[-2].replace(",", "")) for row in rows)
    assert 5 * max(polling, interrupt) < software

    monkeypatch.setattr("example._MAX_CYCLES", 1000)
    assert main(arguments) == 1
    assert "time-out" in capsys.readouterr().err

    with pytest.raises(SystemExit, match="2"):
        main(["--preset", "narrow", "--build", str(tmp_path)])


@pytest.mark.usefixtures("_tools", "pinned_clang")
def test_the_manual_has_the_cycles_of_the_default_preset(tmp_path):
    printed = run(sys.executable, SCRIPT, "--build", tmp_path).stdout
    rows = re.findall(r"(?m)^  (xgcd_\w+) +(\S.*?\S) +([\d,]+) +\S+$", printed)
    assert len(rows) == 8
    page = (DRIVER.parent / "docs/reference/results.md").read_text(encoding="utf-8")
    for name, way, cycles in rows:
        cells = re.search(rf"(?m)^\| `{name}` \|(.*)", page)[1].split("|")
        assert cells[[each.title for each in Way].index(way)].strip() == cycles, name


@pytest.mark.slow
@pytest.mark.usefixtures("_tools")
def test_equal_cycles_on_the_default_preset(tmp_path):
    assert "inverse255-fast" in run(sys.executable, SCRIPT, "--timing", "--build", tmp_path).stdout


@pytest.mark.slow
@pytest.mark.usefixtures("_tools")
@pytest.mark.parametrize("optimisation", ["-O1", "-O2", "-O3", "-Os"])
def test_equal_cycles_at_each_optimisation_level(tmp_path, optimisation):
    run_timing(SimulatedSoc(CORE, tmp_path, optimisation))
