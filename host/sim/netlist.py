"""A design's Verilog and a description of its ports, from the cache where possible."""

import json
import os
import sys
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path

from ...model import Design
from ...model.top_level import TOP
from ..notation.numbers import show_design
from ..tools.cache import cached
from ..tools.processes import run_tool

_PACKAGE = Path(__file__).absolute().parents[2]


@dataclass(frozen=True)
class PayloadField:
    """One port of a stream's payload, named without the stream's prefix."""

    name: str
    width: int
    signed: bool = False


@dataclass(frozen=True, kw_only=True)
class Netlist:
    """The module ``TOP``, with the engines' clock, reset and two streams.

    With ``has_progress`` it also has the 64-bit output ``progress``.
    """

    title: str
    verilog: str
    request: tuple[PayloadField, ...]
    result: tuple[PayloadField, ...]
    max_cycles: int
    has_progress: bool = False


def netlist(design: Design) -> Netlist:
    """The core ``design``. This imports no Amaranth, and runs the generator only on a miss."""
    options = json.dumps(asdict(design))

    def build(folder: Path, log: Path) -> None:
        # A ring's spelling may be too long for a command line.
        (folder / "design.json").write_text(options, encoding="utf-8")
        # A new process runs the sources that the key describes. This one may hold older ones.
        run_tool(
            [sys.executable, "-c", f"from {__name__} import _generate; _generate()"],
            purpose="generate the Verilog",
            cwd=folder,
            log=log,
            variables={"PYTHONPATH": os.pathsep.join(str(Path(p).absolute()) for p in sys.path)},
        )

    folder = cached("netlist", [options, *generator_sources()], build)
    facts = json.loads((folder / "core.json").read_bytes())
    return Netlist(
        title=show_design(design),
        verilog=(folder / "core.v").read_text(encoding="utf-8"),
        request=tuple(PayloadField(*field) for field in facts["request"]),
        result=tuple(PayloadField(*field) for field in facts["result"]),
        max_cycles=facts["max_cycles"],
        has_progress=facts["has_progress"],
    )


def generator_sources() -> Iterator[str | bytes]:
    """All that decides the Verilog, other than the design."""
    yield version("amaranth")
    yield Path(__file__).read_bytes()
    for folder in ("model", "rtl"):
        for source in sorted((_PACKAGE / folder).rglob("[!.]*.py")):
            yield source.relative_to(_PACKAGE).as_posix()
            yield source.read_bytes()


def _generate() -> None:
    """Write the files of the design in the current folder."""
    from ...rtl import make_engine, ports, verilog

    design = Design(**json.loads(Path("design.json").read_bytes()))
    streams: dict[str, list[tuple[str, int, bool]]] = {"request": [], "result": []}
    for port in ports(design):
        stream, _, name = port.name.partition("_")
        if stream in streams and name not in ("valid", "ready"):
            streams[stream].append((name, port.width, port.signed))
    engine = make_engine(design)
    has_progress = "progress" in engine.OUTPUTS
    facts = {**streams, "max_cycles": engine.max_cycles, "has_progress": has_progress}
    Path("core.json").write_text(json.dumps(facts), encoding="utf-8")
    Path("core.v").write_text(verilog(design, top=TOP), encoding="utf-8")
