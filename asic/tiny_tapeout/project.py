# amaranth: UnusedElaboratable=no
"""A project's files, laid out as in Tiny Tapeout's Verilog template."""

import json

from ...rtl import make_peripheral
from .bench import bench_source
from .datasheet import datasheet, summary, title
from .flow_config import flow_config
from .plan import TapeoutPlan
from .template import filled
from .top import CORE, PINS, core_verilog, wrapper_verilog

#: The tag of Tiny Tapeout's GitHub actions, which is that of a shuttle.
SHUTTLE = "ttsky26d"

# Their tools look for the top's ports in the first.
_SOURCES = ("project.v", f"{CORE}.v")
_WORKFLOWS = ("docs.yaml", "fpga.yaml", "gds.yaml", "test.yaml")


def project_files(plan: TapeoutPlan, command: str) -> dict[str, str]:
    """The text of each file, by its path. ``command`` would write them again."""
    design = plan.design
    peripheral = make_peripheral(design, "spi", debug=plan.debug).peripheral
    texts = wrapper_verilog(plan.top), core_verilog(design, debug=plan.debug)
    return {
        "info.yaml": _info(plan),
        "docs/info.md": datasheet(plan, peripheral),
        **{f"src/{name}": text for name, text in zip(_SOURCES, texts, strict=True)},
        "src/config.json": flow_config(plan),
        "test/Makefile": filled("Makefile", sources=" ".join(_SOURCES)),
        "test/requirements.txt": filled("requirements.txt"),
        "test/tb.v": filled("tb.v", top=plan.top),
        "test/test.py": bench_source(plan, peripheral),
        **{f".github/workflows/{name}": filled(name, shuttle=SHUTTLE) for name in _WORKFLOWS},
        ".gitignore": filled("gitignore"),
        "LICENSE": filled("LICENSE"),
        "README.md": filled(
            "README.md",
            title=title(design),
            description=summary(design),
            shuttle=SHUTTLE,
            command=command,
        ),
    }


def _info(plan: TapeoutPlan) -> str:
    pins = (f"{port}[{bit}]" for port in ("ui", "uo", "uio") for bit in range(8))
    return filled(
        "info.yaml",
        title=_quoted(title(plan.design)),
        author=_quoted(plan.author),
        description=_quoted(summary(plan.design)),
        clock_hz=plan.clock_hz,
        area=f"{plan.area_um2 / 1e6:.3f}",
        fill=f"{plan.fill:.0%}",
        tiles=plan.tiles,
        top=plan.top,
        source_files="\n".join(f"    - {_quoted(name)}" for name in _SOURCES),
        pinout="\n".join(f"  {pin}: {_quoted(PINS.get(pin, ''))}" for pin in pins),
    )


def _quoted(line: str) -> str:
    """A line of text in JSON is one in YAML too."""
    return json.dumps(line, ensure_ascii=False)
