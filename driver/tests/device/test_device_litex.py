"""Peripherals that ``add_xgcd`` has put into a LiteX system, with the library on its VexRiscv."""

import re
import runpy
import sys
from functools import partial
from pathlib import Path

import board_litex
import pytest
from c_tools import DRIVER, run, tool
from example import run_example
from system import RunError, SimulatedSoc
from timing import SUBJECTS, run_timing

from tests.support.poly_oracle import centred_inverse
from xgcd.model import Design
from xgcd.model.poly import Ring
from xgcd.model.vdf.forms import Form

SCRIPT = DRIVER / "soc" / "run.py"
PAGE = DRIVER.parent / "docs" / "designing" / "litex.md"
KINDS = Path(__file__).with_name("litex_kinds.c")

# Each is among the quickest of its kind to build.
CORE = Design(engine="sict", width=255, inverse_only=True)
RING = "7:x^5-x-1"
OTHERS = {
    "inverter": {"design": Design(engine="poly", ring=RING, lanes=1), "origin": 0x9000_4000},
    "polled": {"design": Design(engine="sict", width=16), "interrupt": False},
}
# LiteX's timer has line 0, and the peripheral `xgcd` line 1.
INVERTER_LINE, SQUARER_LINE = 1 << 2, 1 << 3
OK, HARDWARE = 0, 2
# An access that nothing answers fails the run after this many cycles, in place of a million.
BUS_TIMEOUT = 2000


@pytest.fixture(scope="module")
def make_system(tmp_path_factory):
    for name in ("verilator", "clang", "ld.lld", "ar"):
        tool(name)
    folder = tmp_path_factory.mktemp("litex")

    def make(others=OTHERS, **options):
        build = partial(board_litex.build, others=others, **options)
        return SimulatedSoc(CORE, folder, build_board=build)

    return make


@pytest.fixture(scope="module")
def system(make_system):
    return make_system(bus_timeout=BUS_TIMEOUT)


def run_main(system, body, before="", max_cycles=10_000):
    program = system.folder / "main.c"
    source = f'#include "board.h"\n{before}\nint main(void) {{ {body} }}\n'
    program.write_text(source, encoding="ascii")
    system.run(program, max_cycles)


def run_kinds(system):
    """Checks the jobs that every system has, and returns what was printed of any others."""
    printed = [(o.status, o.path, o.interrupts, o.result) for o in system.run(KINDS, 500_000)]
    inverse = centred_inverse(Ring.parse(RING), [1, 2, 3, 4, 0])
    packed = int.from_bytes(bytes(coefficient % 256 for coefficient in inverse), "little")
    assert printed[:2] == [
        (OK, HARDWARE, INVERTER_LINE, packed),
        (OK, HARDWARE, 0, pow(12345, -1, 65521)),
    ]
    return printed[2:]


def run_refused_accesses(system):
    """They are past the end of A, at the region's last word, and a write to ID."""
    body = """
        BOARD_XGCD[0x100 + 8] = 1;
        BOARD_XGCD[0] = 1;
        return BOARD_XGCD[0x100 + 8] || BOARD_XGCD[XGCD_SIZE / 4 - 1]
            || BOARD_XGCD[0] != XGCD_IDENTITY;
    """
    run_main(system, body, "#include <xgcd_regs.h>")


def test_the_example_by_polling_and_by_interrupt(system):
    assert any("hardware, interrupt" in line for line in run_example(system))


def test_each_peripheral_has_its_own_region_and_line(system):
    assert run_kinds(system) == []


def test_a_refused_access_ends_at_once(system):
    run_refused_accesses(system)


def test_a_write_of_one_byte_leaves_the_others(system):
    body = """
        BOARD_XGCD[0x100] = 0x11223344;
        ((volatile uint8_t *)XGCD_BASE)[0x402] = 0xAA;
        return BOARD_XGCD[0x100] != 0x11AA3344;
    """
    run_main(system, body)


def test_the_manuals_firmware(system):
    (source,) = re.findall(r"(?s)```c\n(.*?)```", PAGE.read_text(encoding="utf-8"))
    body = """
        static uint32_t out[8], x[8] = {9}, m[8] = {251};
        xgcd_report report;
        return setup() || invert(out, x, m, &report) || report.path != XGCD_PATH_HARDWARE
            || out[0] != 28;
    """
    run_main(system, body, source, 100_000)


def test_a_timed_call_starts_with_empty_caches(system):
    """So the second of two equal calls is no quicker, but one that follows it directly is."""
    before = """
        static volatile uint32_t words[64];
        __attribute__((noinline)) static void work(void)
        {
            __asm__ volatile(".rept 64; nop; .endr");
            for (int i = 0; i < 64; i += 8) (void)words[i];
        }
        __attribute__((noinline)) static uint32_t timed(int calls)
        {
            const uint32_t start = cpu_cycles();
            while (calls--) work();
            return cpu_cycles() - start;
        }
    """
    body = """
        const uint32_t first = timed(1), second = timed(1), both = timed(2);
        return first != second || both - first > first / 2;
    """
    run_main(system, body, before)


def test_the_timer_ends_a_wait_for_an_interrupt_that_does_not_come(system):
    body = """
        if (accelerator_init() != XGCD_OK) return 1;
        return interrupting_device.port.wait(interrupting_device.port.context) != 1;
    """
    run_main(system, body, '#include "accelerator.h"', 100_000)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return 1;", "reported a failure"),
        ("__builtin_trap();", "trapped"),
        ("for (;;) cpu_sleep();", "time-out"),
        ("return *BOARD_WORD(0xA0000000) == 0;", "bus error"),
    ],
)
def test_a_bad_run_is_caught(system, body, message):
    with pytest.raises(RunError, match=message):
        run_main(system, body)


def test_constant_time_calls_take_equal_cycles(system):
    """On the first two of each function's operands. The slow test takes them all."""
    run_timing(system, [(*subject, pairs[:2]) for *subject, pairs in SUBJECTS])


def test_the_script(system, monkeypatch, capsys):
    monkeypatch.setattr("xgcd.model.presets.PRESETS", {"quick": CORE})
    same_system = partial(board_litex.build, others=OTHERS, bus_timeout=BUS_TIMEOUT)
    monkeypatch.setattr("board_litex.build", same_system)
    main = runpy.run_path(str(SCRIPT))["main"]
    assert main(["--system", "litex", "--preset", "quick", "--build", str(system.folder)]) == 0
    printed = capsys.readouterr().out
    assert printed.startswith("VexRiscv") and "\n".join(run_example(system)) in printed


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {"bus_data_width": 64},
        {"bus_interconnect": "crossbar", "bus_bursting": True},
        {"bus_standard": "axi-lite"},
        {"bus_standard": "axi-lite", "bus_data_width": 128},
        {"bus_standard": "axi"},
        {"bus_standard": "axi", "bus_data_width": 64},
    ],
    ids=lambda options: " ".join(map(str, options.values())),
)
def test_other_buses(make_system, options):
    system = make_system(**options)
    # The example sets the timer, and LiteX hangs in most writes to a CSR on a wide AXI bus.
    if not {"bus_standard", "bus_data_width"} <= set(options):
        run_example(system)
    run_kinds(system)
    run_refused_accesses(system)


@pytest.mark.slow
def test_a_squarer_and_a_core_with_wait_states(make_system):
    limb = {"design": Design(engine="limb", width=256), "interrupt": False}
    squarer = {"design": Design(engine="vdf", width=64)}
    form = Form(2, 1, 1000003)
    for _ in range(5):
        form = form.squared()
    packed = form.a | abs(form.b) << 32 | (form.b < 0) << 64
    system = make_system(OTHERS | {"polled": limb, "squarer": squarer})
    assert run_kinds(system) == [(OK, HARDWARE, SQUARER_LINE, packed)]


@pytest.mark.slow
@pytest.mark.usefixtures("make_system")
def test_the_default_preset(tmp_path):
    done = run(sys.executable, SCRIPT, "--system", "litex", "--timing", "--build", tmp_path)
    assert "inverse255-fast" in done.stdout
