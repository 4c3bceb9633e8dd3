"""What ``add_xgcd`` does to a LiteX system. driver/tests/device runs firmware on one."""

import json
import re
import subprocess
import sys
from pathlib import Path

import grimp
import pytest
from litex.build.generic_platform import Pins
from litex.build.lattice import LatticeECP5Platform
from litex.soc.integration.builder import Builder
from litex.soc.integration.soc_core import SoCCore
from migen import ClockDomain

from xgcd.fpga.litex import add_xgcd
from xgcd.host.errors import InputError
from xgcd.model import PRESETS, Design, DesignError
from xgcd.rtl import verilog
from xgcd.tb.lib.sources import copy_package

SMALL = Design(engine="sict", width=8)

pytestmark = pytest.mark.usefixtures("folder")


@pytest.fixture(autouse=True)
def _keep_stderr(monkeypatch):
    """An error of LiteX's own sets it to None."""
    monkeypatch.setattr(sys, "stderr", sys.stderr)


def make_soc(cpu="vexriscv", mem_map=None, interrupt_map=None, **options):
    class Soc(SoCCore):
        pass

    # A CPU writes its addresses into the class's map, so SoCCore's depends on the tests before.
    Soc.mem_map = {"rom": 0, "sram": 0x0100_0000} | (mem_map or {})
    Soc.interrupt_map = interrupt_map or {}
    pins = [("clk", 0, Pins("G2"))]
    platform = LatticeECP5Platform("LFE5U-25F-6BG381C", pins, toolchain="trellis", name="board")
    soc = Soc(platform, 25e6, cpu_type=cpu, integrated_rom_size=64, with_uart=False, **options)
    soc.cd_sys = ClockDomain("sys")
    soc.comb += soc.cd_sys.clk.eq(platform.request("clk"))
    if cpu is None:
        soc.bus.add_master("bridge", type(soc.sram.bus)())
    return soc


def constants(soc, prefix):
    soc.finalize()
    return {name: value for name, value in soc.constants.items() if name.startswith(prefix)}


def test_the_region_the_interrupt_and_the_constants():
    soc = make_soc()
    peripheral = add_xgcd(soc, SMALL)
    region = soc.bus.regions["xgcd"]
    assert peripheral is soc.xgcd
    assert (region.origin, region.size, region.cached) == (0x8000_0000, 0x4000, False)
    assert constants(soc, "XGCD") == {"XGCD_ENGINE": "sict", "XGCD_WIDTH": 8, "XGCD_INTERRUPT": 1}


def test_a_built_in_modulus_is_a_constant_as_text():
    soc = make_soc()
    add_xgcd(soc, Design(engine="jump", modulus=251, steps=1))
    assert constants(soc, "XGCD")["XGCD_MODULUS"] == "251"


def test_a_polynomial_inverter_has_a_ring_in_place_of_a_width():
    soc = make_soc()
    add_xgcd(soc, Design(engine="poly", ring="7:x^5-x-1"), name="ring", interrupt=False)
    assert constants(soc, "RING") == {"RING_ENGINE": "poly", "RING_DEGREE": 5, "RING_PRIME": 7}


@pytest.mark.parametrize(("name", "preset"), [("SICT255", "sict255"), ("secp256r1", "p256")])
def test_a_preset_has_the_names_of_the_command_line(name, preset, monkeypatch):
    monkeypatch.setattr("xgcd.fpga.litex.peripheral.verilog", lambda *given, **options: "")
    assert add_xgcd(make_soc(), name).design == PRESETS[preset]


def test_the_systems_maps_choose_the_address_and_the_line():
    soc = make_soc(mem_map={"xgcd": 0xA000_0000, "b": 0xB000_0000}, interrupt_map={"xgcd": 9})
    add_xgcd(soc, SMALL)
    add_xgcd(soc, SMALL, name="b", origin=0xC000_0000)
    assert [soc.bus.regions[name].origin for name in ("xgcd", "b")] == [0xA000_0000, 0xC000_0000]
    assert constants(soc, "XGCD")["XGCD_INTERRUPT"] == 9


def test_a_free_address_avoids_what_is_there_and_what_is_planned():
    soc = make_soc(mem_map={"later": 0x8000_4000})
    for name in ("a", "b"):
        add_xgcd(soc, SMALL, name=name)
    assert [soc.bus.regions[name].origin for name in "ab"] == [0x8000_0000, 0x8000_8000]


def test_the_builder_on_a_system_with_no_cpu_and_so_no_interrupts():
    """Its CSRs are at address 0, where LiteX's own allocator would put the peripheral too."""
    soc = make_soc(cpu=None)
    add_xgcd(soc, SMALL, debug=True)
    Builder(soc, output_dir="out", gateware_dir="gates", compile_gateware=False).build()

    text = Path("gates/xgcd_peripheral.v").read_text(encoding="utf-8")
    assert text == verilog(SMALL, "xgcd_peripheral", bus="wishbone", debug=True)
    assert "xgcd_peripheral.v" in Path("gates/board.ys").read_text(encoding="utf-8")
    listing = json.loads(Path("out/csr.json").read_text(encoding="utf-8"))
    assert listing["memories"]["xgcd"] == {"base": 0x1_0000, "size": 0x4000, "type": "io"}
    assert [name for name in listing["constants"] if "xgcd" in name] == [
        "xgcd_engine",
        "xgcd_width",
    ]


def test_a_build_with_no_builder_gives_verilog_that_is_whole(tool):
    """The names are a keyword of Verilog, and the system's own."""
    soc = make_soc(cpu=None)
    for name in ("wire", "board"):
        add_xgcd(soc, SMALL, name=name)
    soc.build(build_dir="gates", run=False)
    sources = sorted(Path("gates").glob("*.v"))
    assert [path.stem for path in sources] == ["board", "board_peripheral", "wire_peripheral"]
    tool("", "iverilog", "-s", "board", *sources)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"design": "inverse256"}, DesignError, "no preset 'inverse256': choose from inverse255"),
        ({"design": 255}, InputError, "a Design or a preset's name, not 255"),
        ({"design": PRESETS["limb4096"], "debug": True}, DesignError, "debug"),
        ({"soc": None}, InputError, "must be a LiteX SoC, not None"),
        ({"interrupt": 3}, InputError, "interrupt must be True or False, not 3"),
        ({"debug": "no"}, InputError, "debug must be True or False, not 'no'"),
        *(
            ({"name": name}, InputError, f"name must be text .* not {re.escape(repr(name))}")
            for name in (7, b"a", "", "1e3", "Big", "a-b", "../a", "a\n", "é", "a__b")
        ),
        ({"name": "a" * 33}, InputError, "33 characters; the limit is 32"),
        *(
            ({"name": name}, InputError, f"already uses the name '{name}'")
            for name in ("first", "csr", "io0", "window", "config_bus")
        ),
        ({"name": "kept", "interrupt": False}, InputError, "keeps an interrupt line for kept"),
        ({"name": "main_ram"}, InputError, "must be uncached"),
        ({"origin": "0x90000000"}, InputError, "must be an integer, not '0x90000000'"),
        ({"origin": 0x9000_1000}, InputError, "multiple of 0x4000, not 0x90001000"),
        ({"origin": 0}, InputError, r"uncached \(0x80000000 to 0xffffffff\), not 0x0"),
        ({"origin": 1 << 32}, InputError, "must be uncached"),
        ({"origin": 0x8000_0000}, InputError, "would overlap first"),
        ({"origin": 0xF000_C000}, InputError, "would overlap csr"),
    ],
    ids=lambda value: ascii(value)[:40] if isinstance(value, dict) else "",
)
def test_a_bad_argument_is_refused_and_changes_nothing(arguments, error, message):
    soc = make_soc(interrupt_map={"kept": 5})
    soc.add_memory_region("first", 0x8000_0000, 4, type="io")
    soc.add_memory_region("WINDOW", 0x8800_0000, 4, type="io")
    soc.add_constant("CONFIG_BUS_WIDTH", 32)

    def contents():
        return [[*part] for part in (soc._submodules, soc.bus.regions, soc.irq.locs, soc.constants)]

    before = contents()
    with pytest.raises(error, match=message):
        add_xgcd(**{"soc": soc, "design": SMALL} | arguments)
    assert contents() == before


def test_a_second_peripheral_needs_a_name():
    soc = make_soc()
    add_xgcd(soc, SMALL)
    with pytest.raises(InputError, match="already uses the name 'xgcd': give another with name="):
        add_xgcd(soc, SMALL)


def test_a_system_that_is_full_or_finalized_is_refused():
    soc = make_soc(irq_n_irqs=1)
    with pytest.raises(InputError, match="no interrupt line is free"):
        add_xgcd(soc, SMALL)
    soc.finalize()
    with pytest.raises(InputError, match="already finalized"):
        add_xgcd(soc, SMALL)

    soc = make_soc()
    soc.add_memory_region("all", 0x8000_0000, 0x8000_0000, type="io")
    with pytest.raises(InputError, match="no 16 KiB of uncached addresses free"):
        add_xgcd(soc, SMALL)


@pytest.mark.parametrize("package", ["litex", "migen"])
def test_without_litex_the_message_names_the_extra(package):
    code = f"import sys; sys.modules[{package!r}] = None; import xgcd.fpga.litex"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert re.search(r"xgcd\[litex\].*pip install", done.stderr.splitlines()[-1])


def test_nothing_else_imports_litex(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(copy_package(tmp_path).parent)
    monkeypatch.delitem(sys.modules, "xgcd")
    graph = grimp.build_graph("xgcd", include_external_packages=True, cache_dir=None)
    users = graph.find_downstream_modules("litex") | graph.find_downstream_modules("migen")
    assert {".".join(name.split(".")[:3]) for name in users} == {"xgcd.fpga.litex"}
