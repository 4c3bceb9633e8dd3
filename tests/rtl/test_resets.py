"""Both kinds of reset, from the unknown state in which a chip powers up."""

import re
from pathlib import Path

import pytest

from tests.support.cores import KINDS, RESETS, VARIANTS, core_text, options
from xgcd.model import DesignError
from xgcd.rtl import verilog
from xgcd.rtl.writer.export import top_level

_BENCH = """
module bench;
  reg clk = 0, reset = 0;
  integer seed = 1;
  {declarations}
  xgcd core ({pins});
  task tick; begin #1 clk = 1; #1 clk = 0; end endtask
  task pulse; begin #1 reset = 1; {edge} #1 reset = 0; #1; end endtask
  task check; if (^{{{outputs}}} === 1'bx) $display("unknown"); endtask
  initial begin {steps} end
endmodule
"""


def bench(kind, bus, reset, steps):
    """Runs ``steps``. A ``pulse`` is the shortest reset: one edge if it is synchronous, or none."""
    level = top_level(KINDS[kind], **options(kind, bus, reset))
    clock, line, *ports = level.ports
    pins = {clock.name: "clk", line.name: "!reset" if level.clocking.is_active_low else "reset"}
    pins |= {port.name: port.name for port in ports}
    return core_text(kind, bus, reset) + _BENCH.format(
        declarations="".join(
            f"{'wire' if port.output else 'reg'} [{port.width - 1}:0] {port.name};"
            for port in ports
        ),
        pins=", ".join(f".{name}({value})" for name, value in pins.items()),
        edge="tick;" * (reset == "sync"),
        outputs=", ".join(port.name for port in ports if port.output),
        steps=steps([port for port in ports if not port.output]),
    )


@pytest.mark.parametrize(("kind", "bus", "reset"), VARIANTS)
def test_no_output_is_unknown_after_one_reset(icarus, kind, bus, reset):
    offsets = [register.offset for register in KINDS[kind].job.registers.registers.values()]

    def noise(port):
        if re.search("ad+r", port.name):
            cases = (f"{index}: {port.name} = {at};" for index, at in enumerate(offsets))
            return f"case ({{$random(seed)}} % {len(offsets)}) {' '.join(cases)} endcase"
        return f"{port.name} = {{{', '.join(['$random(seed)'] * (port.width // 32 + 1))}}};"

    def steps(inputs):
        drive = " ".join(map(noise, inputs))
        return f'{drive} check; pulse; repeat (600) begin check; {drive} tick; end $display("end");'

    # The first check comes before the reset, and shows that the bench can see an unknown value.
    assert icarus(bench(kind, bus, reset, steps)).split() == ["unknown", "end"]


# Each request, and a field of its result. The form (2, 1, c) to the 8th is (2^8, b, c), if reduced.
JOBS = {
    "jump": ({"a": 2, "b": 1000003, "scale": 1}, {"x": pow(2, -1, 1000003)}),
    "pm": ({"a": 3, "b": 65537, "constant_time": 1}, {"x": pow(3, -1, 65537)}),
    "sict": ({"a": 84, "b": 1001}, {"gcd": 7}),
    "vdf": ({"discriminant": 2**64 - 8265, "a": 2, "b": 1, "iterations": 3}, {"a": 256}),
}


@pytest.mark.parametrize("reset", RESETS)
@pytest.mark.parametrize("kind", JOBS)
def test_a_reset_ends_a_job_and_the_next_one_is_right(icarus, kind, reset):
    request, result = JOBS[kind]

    def steps(inputs):
        values = (
            f"{p.name} = 'd{request.get(p.name.removeprefix('request_'), 0)};" for p in inputs
        )
        show = '$display("%0d%0d", request_ready, result_valid);'
        start = "request_valid = 1; tick; request_valid = 0;"
        answer = "".join(f'$display("%0d", result_{name});' for name in result)
        wait = "repeat (9000) if (!result_valid) begin tick; check; end"
        return f"""{" ".join(values)} pulse; {start} repeat (5) tick; {show}
            pulse; {show} {start} {wait} {answer} pulse; {show} {answer}"""

    printed = icarus(bench(kind, "none", reset, steps)).split()
    assert printed == ["00", "10", *map(str, result.values()), "10", "0"]


@pytest.mark.parametrize("bus", ["none", "axi4-lite"])
@pytest.mark.parametrize("kind", ["pm", "poly-paged"])
def test_an_asynchronous_reset_reaches_every_flip_flop_and_nothing_else(tool, kind, bus):
    port = "rst_n" if bus == "none" else "aresetn"
    script = f"""
        read_verilog core.v; hierarchy -check -top xgcd; proc -norom; flatten; memory -nomap
        opt_clean -purge
        select -assert-none t:$dff t:$*dffe t:$sdff* t:$aldff* t:$*latch*
        select -assert-none t:$adff r:ARST_POLARITY=1'1 %i
        select -assert-none t:$adff w:{port} %a %co1:+[ARST] %d
        select -assert-none w:{port} %a %co1:-[ARST] c:* %i
        select -assert-min 20 t:$adff
    """
    text = core_text(kind, bus, "async-low")
    tool(text, "yosys", "-q", "-p", script.strip().replace("\n", ";"))


@pytest.mark.parametrize(
    ("bus", "renamed"),
    [
        ("none", {"rst": "rst_n"}),
        ("wishbone", {"wb_rst_i": "wb_rst_ni"}),
        ("axi4-lite", {}),
        ("apb", {}),
        ("spi", {"rst": "rst_n"}),
    ],
)
def test_only_a_reset_that_changes_its_level_changes_its_name(bus, renamed):
    usual, other = (top_level(KINDS["sict"], bus=bus, reset=reset).ports for reset in RESETS)
    assert {a.name: b.name for a, b in zip(usual, other, strict=True) if a != b} == renamed


def test_the_command_takes_the_reset(xgcd):
    line = "generate --engine sict --width 20 -o core.v --reset"
    for reset in RESETS:
        assert xgcd(line, reset).status == 0
        assert Path("core.v").read_text() == core_text("sict", "none", reset)
    assert "an asynchronous active-low reset" in Path("core.v").read_text()
    assert xgcd(line, "async").status == 2


def test_an_unknown_reset_is_refused():
    with pytest.raises(DesignError, match="sync, async-low, not 'async'"):
        verilog(KINDS["sict"], reset="async")
