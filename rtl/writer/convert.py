"""From any Amaranth design to Verilog that is reproducible and passes Verilator's default lint.

``amaranth.back.verilog`` would take whichever Yosys is on the path, so its text would vary from
one machine to the next. It also leans on Verilog's implicit widening, which linters report.
"""

import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from amaranth.back import rtlil
from amaranth.hdl import Elaboratable, Signal

from ..lib.ram import BLOCK_RAM
from ..lib.rom import roms_as_cases

_SCRIPT = """
read_rtlil <<rtlil
{}
rtlil
proc -nomux -norom -noopt
memory_collect
write_verilog -noattr
"""


def to_verilog(design: Elaboratable, top: str, ports: Sequence[Signal]) -> str:
    """The module ``top`` and those below it, whose names all start with ``top``."""
    netlist = rtlil.convert(design, name=top, ports=ports, emit_src=False)
    yosys = subprocess.run(
        [sys.executable, "-P", Path(__file__).with_name("yosys.py")],
        input=_SCRIPT.format(_widen_operands(netlist)),
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    if yosys.returncode:
        raise RuntimeError(f"Amaranth's Yosys could not write the Verilog: {yosys.stderr.strip()}")

    text = _complete_cases(yosys.stdout[yosys.stdout.index("module ") :])
    text = roms_as_cases(_mark_block_rams(_keep_copies(text)))
    # This signal only makes `always @*` blocks run at time zero. Yosys writes it as a register, but
    # in SystemVerilog a register's initial value is no event, and the blocks would start as X.
    text = re.sub(r"\\\$auto\$verilog_backend\S* ", "_at_start_", text)
    text = text.replace("reg _at_start_ = 0;", "wire _at_start_ = 1'b0;")
    return re.sub(rf"\\({top}(?:\.\w+)+) ", lambda name: name[1].replace(".", "__"), text)


def _widen_operands(netlist: str) -> str:
    """Extends each operand of a sum or comparison to the width at which Verilog computes it."""

    def widen(cell: re.Match[str]) -> str:
        text = cell[0]
        value = {name: int(number) for name, number in re.findall(r"parameter \\(\w+) (\d+)", text)}
        width = max(value["A_WIDTH"], value.get("B_WIDTH", 0), value["Y_WIDTH"])
        for port, operand in re.findall(r"connect \\([AB]) (.*)", text):
            missing = width - value[f"{port}_WIDTH"]
            fill = _top_bit(operand) if value[f"{port}_SIGNED"] and missing else "1'0"
            text = text.replace(
                f"connect \\{port} {operand}\n",
                f"connect \\{port} {{ {f'{fill} ' * missing}{operand} }}\n",
            )
            text = re.sub(rf"{port}_WIDTH \d+", f"{port}_WIDTH {width}", text)
        return text

    kinds = "add|sub|mul|neg|eq|ne|lt|le|gt|ge"
    return re.sub(rf"(?ms)^  cell \$(?:{kinds}) .*?^  end$", widen, netlist)


def _top_bit(operand: str) -> str:
    """The most significant bit of an RTLIL operand: a constant, a slice, or several in braces."""
    first = re.match(r"(?:\{ )?(?:\d+'([01])|(\S+ \[\d+))", operand)
    assert first, operand
    return f"1'{first[1]}" if first[1] else f"{first[2]}]"


def _keep_copies(verilog: str) -> str:
    """Marks the registers from ``logic.copied``, which synthesis would otherwise merge again."""
    return re.sub(r"always @\(posedge clk\)\n +\w+_copy\d+ <=", r"(* keep *) \g<0>", verilog)


def _mark_block_rams(verilog: str) -> str:
    """Gives the memories from ``ram.ram`` back their attributes."""
    words = ", ".join(f'{name} = "{value}"' for name, value in BLOCK_RAM.items())
    return re.sub(r"reg \[\d+:0\] \w+_block_ram \[", rf"(* {words} *) \g<0>", verilog)


def _complete_cases(verilog: str) -> str:
    """Adds an empty default to each case statement that has none."""
    lines: list[str] = []
    has_default: list[bool] = []  # One for each case statement that is still open.
    for line in verilog.splitlines(keepends=True):
        statement = line.strip()
        if statement.startswith("casez "):
            has_default.append(False)
        elif statement.startswith("default:"):
            has_default[-1] = True
        elif statement == "endcase" and not has_default.pop():
            lines.append(line.replace("endcase", "  default: ;"))
        lines.append(line)
    return "".join(lines)
