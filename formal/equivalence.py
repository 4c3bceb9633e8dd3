"""The Verilog that we write is the circuit that Amaranth itself makes of the same source.

Both are cut open at their flip-flops, with each RAM and table turned into flip-flops and gates.
The claim is that in any state that the two share, and for any inputs, they have the same outputs,
and each flip-flop has the same next value, clock, asynchronous reset and value under that reset.

The writer says which of its registers stands for which signal. That takes no trust: a flip-flop
with the wrong partner, or with none, can only make the proof fail.
"""

import re
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import product
from pathlib import Path

from amaranth.back import rtlil
from amaranth.hdl import Fragment, Signal

from ..model import Design
from ..model.top_level import RESETS, TOP
from ..rtl import BUSES, verilog
from ..rtl.writer.drivers import Clocked
from ..rtl.writer.export import top_level
from ..rtl.writer.hierarchy import hierarchy
from ..rtl.writer.signals import Memory
from .lib.errors import NotProvedError
from .lib.sby import TIME_LIMIT, run_logged

#: Runs in a folder, with a limit in seconds, and raises unless the proof passes.
Comparison = Callable[[Path, float], None]

# ABC merges every two gates that a solver shows to be equal, from the inputs on. That is quick
# where the circuits are alike, and leaves nothing of the comparison for `sat`.
_SWEEP = "+strash;&get,-n;&fraig,-x;&put;map"


def equivalence(
    design: Design, *, bus: str = "none", debug: bool = False, reset: str = "sync"
) -> Comparison:
    """The proof for what ``xgcd generate`` writes with these options."""
    level = top_level(design, bus=bus, debug=debug, reset=reset)
    text = verilog(design, TOP, bus=bus, debug=debug, reset=reset)
    return partial(prove_equivalent, text, level.elaborate(), level.signals)


def variants(designs: Mapping[str, Design]) -> dict[str, Callable[[], Comparison]]:
    """That proof for each design, bare and on each bus, and with each reset."""
    return {
        f"equivalence-{name}-{'bare' if bus == 'none' else bus}-{reset}": partial(
            equivalence,
            design,
            bus=bus,
            debug=bus == "apb" and design.has_debug,
            reset=reset,
        )
        for (name, design), bus, reset in product(designs.items(), ["none", *BUSES], RESETS)
    }


def prove_equivalent(
    text: str,
    circuit: Fragment,
    ports: Sequence[Signal],
    folder: Path,
    time_limit: float = TIME_LIMIT,
) -> None:
    """Prove that the module ``TOP`` in ``text`` is ``circuit``. Logs replace what ``folder`` held.

    Raises:
        NotProvedError: They differ, or time ran out.
    """
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    registers, words = _state(circuit, ports)
    named = [
        *((port.name, port, None) for port in ports),
        *((n, s, None) for n, s in registers.items()),
    ]
    script = [
        *("read_rtlil gold.il", *_cut_open("gold")),
        *("read_verilog design.v", *_cut_open("ours")),
        *(f"design -copy-from {side} -as {side} {TOP}" for side in ("gold", "ours")),
        "miter -equiv -flatten -make_outcmp gold ours miter",
        "hierarchy -top miter",
        *("techmap", "opt_clean -purge", f"abc -g AND -script {_SWEEP}", "opt_clean"),
        "tee -o verdict.txt sat -prove trigger 0 -show-outputs",
    ]
    sources = {
        # Finding the state has already passed the domains down.
        "gold.il": rtlil.convert(
            circuit, name=TOP, ports=named, emit_src=False, propagate_domains=False
        ),
        "design.v": text,
        "state.txt": "".join(f"{TOP}/{name}\n" for name in [*registers, *words]),
        "proof.ys": "\n".join(script),
    }
    for name, contents in sources.items():
        (folder / name).write_text(contents, encoding="utf-8")

    run_logged(
        ["yosys", "-q", "proof.ys"], "compare the circuits", folder / "proof.log", time_limit
    )
    verdict = (folder / "verdict.txt").read_text(encoding="utf-8")
    if "SUCCESS!" not in verdict:
        differing = ", ".join(re.findall(r"(?m)^ +\\cmp_(\S+) +0 ", verdict)[:8])
        raise NotProvedError(f"found a difference in {differing}", folder / "verdict.txt")


def _state(circuit: Fragment, ports: Sequence[Signal]) -> tuple[dict[str, Signal], list[str]]:
    """A new output of ``circuit`` for each register, by its path in our text, and RAMs' words."""
    registers: dict[str, Signal] = {}
    words: list[str] = []
    for scope in hierarchy(circuit, TOP, ports).walk():
        for each, driver in scope.drivers.items():
            path = ".".join([*scope.path, scope.names[each]])
            if isinstance(each, Memory):
                words += (f"{path}[{index}]" for index in range(each.instance._data.depth))
            elif isinstance(driver, Clocked) and each.signal is not None:
                registers[path] = shown = Signal(each.width, name="")
                circuit.add_statements("comb", shown.eq(each.signal[each.low :]))
    return registers, words


def _cut_open(side: str) -> Iterator[str]:
    """The commands that make one flat module, with ports in place of the state, and put it by."""
    yield from (f"hierarchy -check -top {TOP}", "proc -norom", "flatten -noscopeinfo")
    # A net with two drivers, or none, is an error. An X may be anything, but for past a RAM's end.
    yield from ("check -assert", "setundef -anyseq t:* t:$mem* %d w:* %u")
    yield from ("memory_collect", "memory_map", "setundef -undriven -zero")
    yield "setattr -unset init -unset keep"
    yield from ("select -set state -read state.txt", "delete -port @state")
    # Every name of a flip-flop's output would become a port, so only ours may be left on it.
    yield "iopadmap -bits -outpad $_BUF_ A:Y"
    yield from ("rename -hide w:* @state %d", "expose -evert-dff @state c:*")
    yield from ("cutpoint t:$*dff*", "wreduce", "opt_clean -purge", f"design -stash {side}")
