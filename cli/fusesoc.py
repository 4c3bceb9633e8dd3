"""``xgcd fusesoc``: from a FuseSoC generator's input to Verilog, and a core that lists it."""

import json
from argparse import Namespace
from collections.abc import Iterator, Mapping
from pathlib import Path

from ..host.tools.files import write_whole
from ..model import PRESETS
from ..model.engines import OPTIONS
from ..model.options import flag
from . import generate
from .arguments import Parser, UsageError

SUMMARY = "generate a core for FuseSoC, which runs this itself"

#: The parameters that take a name or a number.
VALUES = (
    "preset",
    "engine",
    *(n for n, each in OPTIONS.items() if not each.is_switch),
    "bus",
    "reset",
    "top",
)
#: Those that take true or false, and their defaults.
SWITCHES = {"debug": False} | {n: each.default for n, each in OPTIONS.items() if each.is_switch}

_CORE = """\
CAPI=2:
name: {name}
filesets:
  rtl:
    file_type: verilogSource
    files: [{file}]
targets:
  default:
    filesets: [rtl]
"""


def define(parser: Parser) -> None:
    parser.description = "Write the core that a generator's input asks for into the current folder."
    parser.epilog = f"The parameters are {', '.join([*VALUES, *SWITCHES])}."
    parser.add_argument("input", metavar="FILE", help="the file that FuseSoC gives a generator")


def run(args: Namespace) -> int:
    """Write the Verilog and its core."""
    name, parameters = read_input(Path(args.input).read_text("utf-8", errors="replace"))
    parser = Parser()
    generate.add_core_options(parser)
    asked = parser.parse_args(options(parameters))
    text = generate.verilog_for(generate.wanted_design(asked), asked)

    # Only now is the top's name known to be an identifier, and so safe in a path.
    file = f"{asked.top}.v"
    write_whole(file, text)
    write_whole("generated.core", _CORE.format(name=json.dumps(name), file=json.dumps(file)))
    # The build folder often lies inside a library, where later runs would find this core again.
    Path("FUSESOC_IGNORE").touch()
    return 0


def read_input(text: str) -> tuple[str, dict[str, str]]:
    """The new core's name, and its parameters as they are spelt."""
    import yaml  # Every other command starts sooner without it.

    try:
        given = yaml.load(text, yaml.BaseLoader)
        name, parameters = given["vlnv"], dict(given["parameters"])
    except (yaml.YAMLError, KeyError, TypeError, ValueError):
        raise UsageError("the input is not a file that FuseSoC wrote for a generator") from None
    for key, value in parameters.items():
        if not isinstance(value, str) or value == "null" or "\n" in value:
            raise UsageError(f"{key} must be one name, number, true or false")
    return name, parameters


def options(parameters: Mapping[str, str]) -> Iterator[str]:
    """The options of ``xgcd generate``. A value is joined to its own, so it cannot be another."""
    for name, value in parameters.items():
        if name in VALUES:
            yield f"{flag(name)}={value}"
        elif name not in SWITCHES:
            known = ", ".join([*VALUES, *SWITCHES])
            raise UsageError(f"there is no parameter {name!r}: choose from {known}")
        elif value not in ("true", "false"):
            raise UsageError(f"{name} must be true or false, not {value!r}")
        elif (value == "true") != SWITCHES[name]:
            yield flag(name, value == "true")
        elif "preset" in parameters and _is_set_by_presets(name):
            raise UsageError(
                f"{name} cannot be false beside a preset: leave it out, or in the preset's place "
                "give the engine, width and numbers that `xgcd presets` lists for it"
            )


def _is_set_by_presets(name: str) -> bool:
    """No flag turns such a switch back."""
    return any(name in preset.changes for preset in PRESETS.values())
