"""A LiteX system with VexRiscv and the xgcd peripheral, which has the ports of soc.v."""

import logging
import re
import shutil
from collections.abc import Mapping
from contextlib import chdir
from pathlib import Path
from typing import Any

from litex.build.generic_platform import GenericPlatform, Pins
from litex.gen import LiteXModule
from litex.soc.integration import export
from litex.soc.integration.soc_core import SoCCore
from litex.soc.interconnect.csr import CSRStorage
from migen import ClockDomain, Mux, Signal

from xgcd.fpga.litex import add_xgcd
from xgcd.model import Design

_RAM_ORIGIN, _RAM_BYTES = 0x4000_0000, 128 * 1024
_PORTS = {"clk": 1, "rst": 1, "data": 8, "printing": 1, "stopping": 1, "trap": 1, "bus_error": 1}


class Mailbox(LiteXModule):
    """A byte that firmware writes to main.cpp. The output ``strobe`` is high as it arrives.

    Each has a page of CSRs to itself, because on an AXI bus of over 32 bits LiteX 2024.12 hangs in
    a write to any CSR but the first of a bus word.
    """

    def __init__(self, strobe: Signal) -> None:
        self.byte = CSRStorage(8, name="byte")
        self.comb += strobe.eq(self.byte.re)


class ExampleSoc(SoCCore):
    """The CPU, one RAM, a timer and the peripheral ``xgcd``.

    Args:
        design: That peripheral's core.
        others: The arguments of ``add_xgcd`` for each further peripheral, by its name.
        options: More for ``SoCCore``, such as ``bus_standard``.
    """

    def __init__(
        self, design: Design, others: Mapping[str, Mapping[str, Any]], **options: Any
    ) -> None:
        # Otherwise LiteX logs every step.
        logging.basicConfig(level=logging.WARNING)
        pins = [(name, 0, Pins(width)) for name, width in _PORTS.items()]
        platform = GenericPlatform("simulation", pins, name="soc")
        super().__init__(
            platform,
            clk_freq=100e6,
            cpu_type="vexriscv",
            # It is "standard" with all the CSRs, of which the firmware needs `cycle`, and `wfi`.
            cpu_variant="full",
            cpu_reset_address=_RAM_ORIGIN,
            integrated_sram_size=0,
            with_uart=False,
            **options,
        )
        # With contents, LiteX's Verilog loads them from a file.
        self.add_ram("ram", _RAM_ORIGIN, _RAM_BYTES, contents=[0])
        self._connect_ports()

        add_xgcd(self, design)
        for name, arguments in others.items():
            add_xgcd(self, name=name, **arguments)

    def _connect_ports(self) -> None:
        port = self.platform.request
        self.cd_sys = ClockDomain("sys")
        self.console = Mailbox(port("printing"))
        self.stop = Mailbox(port("stopping"))
        self.trap = Mailbox(port("trap"))
        result, character = self.stop.byte, self.console.byte
        self.comb += [
            self.cd_sys.clk.eq(port("clk")),
            self.cd_sys.rst.eq(port("rst")),
            port("data").eq(Mux(result.re, result.storage, character.storage)),
            # An access that no slave answered before the interconnect's time-out.
            port("bus_error").eq(self.ctrl.bus_error),
        ]


def write_system(soc: ExampleSoc, folder: Path) -> None:
    """Fills ``folder`` with all the Verilog, and its ``generated`` with the firmware's map.

    LiteX's ``Builder`` writes the same, but needs the packages of the BIOS even to leave it out.
    """
    with chdir(folder):
        fragment = soc.get_fragment()
    top = soc.platform.get_verilog(fragment, name="soc", regular_comb=False)
    text = top.main_source.replace('"soc_ram.init"', '"firmware.hex"')
    # Without the date in its comments, an unchanged system finds its simulator in the cache.
    (folder / "soc.v").write_text(re.sub(r"(?m)^//.*\n", "", text), encoding="utf-8")
    for source, *_ in soc.platform.sources:
        if not Path(source).parent.samefile(folder):
            shutil.copy(source, folder)

    csr_base = soc.mem_regions["csr"].origin
    generated = {
        "mem.h": export.get_mem_header(soc.mem_regions),
        "soc.h": export.get_soc_header(soc.constants),
        "csr.h": export.get_csr_header(
            soc.csr_regions, soc.constants, csr_base, with_access_functions=False
        ),
        "regions.ld": export.get_linker_regions(soc.mem_regions),
    }
    (folder / "generated").mkdir()
    for name, contents in generated.items():
        (folder / "generated" / name).write_text(contents, encoding="utf-8")
