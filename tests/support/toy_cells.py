"""Netlists in a few made-up cells, with made-up delays, for tests that have no PDK."""

from random import Random

from xgcd.asic.gates.netlist import read_netlist
from xgcd.asic.harden.macro import generate
from xgcd.host.tools.installed import require_tool
from xgcd.host.tools.processes import run_tool

#: Each cell's inputs, and its function in both Liberty and Verilog, but for the sign of negation.
LOGIC = {
    "BUF": ("A", "A"),
    "INV": ("A", "!A"),
    "NAND": ("AB", "!(A&B)"),
    "NOR": ("AB", "!(A|B)"),
    "XOR": ("AB", "A^B"),
    "MUX": ("ABS", "(A&!S)|(B&S)"),
}


def _cell(name, inputs, function, more=""):
    pins = "".join(f"pin({pin}) {{ direction: input; }} " for pin in inputs)
    output = f'pin(Y) {{ direction: output; function: "{function}"; }}'
    return f"cell({name}) {{ area: {len(inputs)}; {more} {pins} {output} }}"


LIBERTY = "\n".join(
    [
        "library(toy) {",
        *(_cell(name, *each) for name, each in LOGIC.items()),
        _cell("DFF", "CD", "IQ", 'ff(IQ, IQN) { clocked_on: "C"; next_state: "D"; }'),
        _cell("LATCH", "GD", "IQ", 'latch(IQ, IQN) { enable: "G"; data_in: "D"; }'),
        "}",
    ]
)


def read(verilog, folder, top="xgcd"):
    """The netlist in the text ``verilog``."""
    (folder / "toy.lib").write_text(LIBERTY)
    (folder / "gates.v").write_text(verilog)
    return read_netlist(folder / "gates.v", top=top, liberty=folder / "toy.lib", log=folder / "log")


def synthesise(plan, folder):
    """The text of a netlist for the plan's macro."""
    (folder / "toy.lib").write_text(LIBERTY)
    (folder / "rtl.v").write_text(generate(plan).verilog)
    script = (
        f"read_verilog rtl.v; hierarchy -top {plan.module}; proc; flatten; opt -fast; memory; "
        "techmap; dfflibmap -liberty toy.lib; abc -liberty toy.lib -script +strash;map; "
        "setundef -zero -undriven; opt_clean -purge; write_verilog -noattr -noexpr out.v"
    )
    command = [require_tool("yosys"), "-q", "-p", script]
    run_tool(command, purpose="synthesise", cwd=folder, log=folder / "log")
    return (folder / "out.v").read_text()


def random_delays(netlist):
    """The ps that each cell takes, from any input and either way."""
    random = Random(1)
    return {cell.name: random.randint(30, 300) for cell in netlist.cells}


def sdf(netlist, delays):
    """Those as the entries of an SDF file."""
    lines = []
    for cell, output in netlist.gates():
        ns = delays[cell.name] / 1000
        lines.append(f"(INSTANCE {cell.name})")
        lines += [f"(IOPATH {pin} {output.pin} ({ns}::{ns}) ({ns}::{ns}))" for pin in output.inputs]
    return "\n".join(lines)
