"""Running LibreLane over the steps of one stage, or for one analysis."""

import json
import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...host.errors import ToolError
from ...host.tools.installed import Tool, identify, require_tool
from ...host.tools.processes import run_tool, scratch_folder
from ..pdk import LIBRARY, Pdk, find_pdk
from .config import CONFIG, CORNERS
from .progress import latest_step, watching

#: LibreLane's account of a design: the file of each of its views, and ``metrics``.
State = dict[str, Any]

_INSTALL = "`nix profile install github:librelane/librelane/3.0.17`"
_MAJOR_VERSION = 3

# The first and the last step of each stage.
_STEPS = {
    "synthesis": ("Yosys.JsonHeader", "OpenROAD.STAPrePNR"),
    "placement": ("OpenROAD.Floorplan", "OpenROAD.STAMidPNR"),
    "global-routing": ("OpenROAD.CTS", "OpenROAD.STAMidPNR-1"),
    "routing": ("OpenROAD.DetailedRouting", "OpenROAD.STAPostPNR"),
    # The clock is settled only now, so the extracted routes are timed once more for the checks.
    "gds": ("OpenROAD.STAPostPNR", "Misc.ReportManufacturability"),
}
_THREAD_VARIABLES = ("DRT_THREADS", "STA_THREADS", "KLAYOUT_DRC_THREADS", "KLAYOUT_XOR_THREADS")

# The picture has only the metals. With all of the PDK's layers, a wide core is one flat colour.
_PICTURE = {
    "KLAYOUT_PROPERTIES": str(Path(__file__).with_name("picture.lyp")),
    "KLAYOUT_RENDER_BACKGROUND_COLOR": "black",
    "KLAYOUT_RENDER_RESOLUTION": "1600",
    "KLAYOUT_RENDER_OVERSAMPLING": "3",
}

#: Stands for the output folder in the paths of a state, so that the folder can be moved.
_HOME = "dir::"

# OpenROAD's errors for cells, pins and wires that have no room.
_NO_ROOM = re.compile(r"\b(GPL-030[12]|DPL-003[68]|PPL-0024|GRT-0(11[689]|232))\b")


def run_name(stage: str) -> str:
    """The folder of a stage's steps. LibreLane's own runs get other names in ``runs``."""
    return f"runs/xgcd-{stage}"


def find_view(home: Path, state: State, *keys: str) -> Path:
    """The file under ``keys`` in ``state``, if the output folder is ``home``.

    Raises:
        ToolError: There is none.
    """
    entry = state
    for key in keys:
        entry = entry.get(key) or {}
    if isinstance(entry, str) and (file := home / entry.removeprefix(_HOME)).is_file():
        return file
    raise ToolError(f"LibreLane left no file for the view {' '.join(keys)}")


@dataclass(frozen=True, kw_only=True)
class LibreLane:
    """The user's ``librelane`` and PDK, and the most threads to use."""

    program: Tool
    pdk: Pdk
    threads: int | None = None

    def run(
        self, stage: str, home: Path, state: State, log: Path, notify: Callable[[str], None]
    ) -> tuple[State, str | None]:
        """Take the design in the folder ``home`` from ``state`` through ``stage``.

        Returns the new state, and any complaint from a check, which LibreLane keeps until the end.

        Raises:
            ToolError: The stage did not reach its end.
        """
        settings = _PICTURE if stage == "gds" else {}
        return self._run_steps(stage, _STEPS[stage], settings, home, state, log, notify)

    def analyse(self, name: str, stage: str, home: Path, state: State, log: Path) -> None:
        """Load the ``state`` after ``stage`` at the typical corner, and run a script on it.

        The script is ``name.tcl``, in the folder ``run_name(name)``.

        Raises:
            ToolError: It failed.
        """
        # STAPrePNR takes the extracted wires too, where the state has them. Unlike STAPostPNR, it
        # needs no files from the rest of its script, so ours may end it early.
        is_estimated = stage in ("placement", "global-routing")
        step = "OpenROAD.STAMidPNR" if is_estimated else "OpenROAD.STAPrePNR"
        settings = dict.fromkeys(("STA_CORNERS", "PNR_CORNERS"), f"nom_{CORNERS['typical']}")
        settings["STA_EXTRA_CORNER_TCL_FILE"] = f"{_HOME}{run_name(name)}/{name}.tcl"
        try:
            _, complaint = self._run_steps(name, (step, step), settings, home, state, log)
        except ToolError as error:
            complaint = error.message
        if complaint:
            raise ToolError(complaint, log)

    def _run_steps(
        self,
        name: str,
        steps: tuple[str, str],
        settings: dict[str, str],
        home: Path,
        state: State,
        log: Path,
        notify: Callable[[str], None] = lambda message: None,
    ) -> tuple[State, str | None]:
        run, complaint = home / run_name(name), None
        with scratch_folder({}) as scratch:
            alias = _plain_path(home, scratch / "design")
            pdk_root = _plain_path(self.pdk.root, scratch / "pdk")
            initial = scratch / "state.json"
            initial.write_text(json.dumps(_moved(state, _HOME, f"{alias}/")), encoding="utf-8")
            options = self._options(name, steps, _moved(settings, _HOME, f"{alias}/"))
            command: list[str | Path] = [self.program.path, *options]
            command += ["--pdk-root", pdk_root, "--with-initial-state", initial, alias / CONFIG]
            try:
                with watching(run, log, lambda step: notify(f"{name}: {step}")):
                    purpose, variables = f"finish {name}", _variables(scratch)
                    run_tool(command, purpose=purpose, cwd=scratch, log=log, variables=variables)
            except ToolError as failure:
                complaint = _explain(failure, run)

        slug = re.sub(r"\W", "-", steps[1].lower())
        for file in run.glob(f"*-{slug}/state_out.json"):
            return _moved(json.loads(file.read_bytes()), f"{alias}/", _HOME), complaint
        raise ToolError(complaint or f"librelane ended before it had finished {name}", log)

    def _options(self, name: str, steps: tuple[str, str], settings: dict[str, str]) -> list[str]:
        first, last = steps
        # Without --manual-pdk, LibreLane would download a PDK of its own choice.
        options = ["--manual-pdk", "--pdk", "sky130A", "--scl", LIBRARY, "--hide-progress-bar"]
        options += ["--run-tag", Path(run_name(name)).name, "--from", first, "--to", last]
        if self.threads:
            options += ["--jobs", str(self.threads)]
            settings = settings | dict.fromkeys(_THREAD_VARIABLES, str(self.threads))
        return options + [f"--override-config={key}={value}" for key, value in settings.items()]


def find_librelane(threads: int | None = None) -> LibreLane:
    """The user's installation.

    Raises:
        ToolError: LibreLane or the PDK is missing, and the message says how to install it.
    """
    program = identify(require_tool("librelane", _INSTALL), "--bare-version")
    major = program.version.partition(".")[0]
    if major.isdecimal() and int(major) < _MAJOR_VERSION:
        raise ToolError(
            f"LibreLane {program.version} is older than {_MAJOR_VERSION}.0: "
            f"{_INSTALL} installs a newer one"
        )
    return LibreLane(program=program, pdk=find_pdk(), threads=threads)


def _variables(scratch: Path) -> dict[str, str]:
    return {
        # LibreLane needs its own Yosys, which the one in this environment would hide.
        "PATH": os.pathsep.join(os.get_exec_path()),
        "TMPDIR": str(scratch),  # ABC's files then go with it, even after an interrupt.
        "COLUMNS": "200",  # for whole lines in the log
    }


def _plain_path(folder: Path, link: Path) -> Path:
    """A name for ``folder`` that is safe in the tools' scripts, which do not all quote paths."""
    folder = folder.resolve()
    if re.fullmatch(r"[\w/.+-]+", str(folder), re.ASCII):
        return folder
    link.symlink_to(folder)
    return link


def _moved(part: Any, old: str, new: str) -> Any:
    """A state or a part of one, with each path that began with ``old`` beginning with ``new``."""
    if isinstance(part, dict):
        return {key: _moved(value, old, new) for key, value in part.items()}
    if isinstance(part, str) and part.startswith(old):
        return new + part.removeprefix(old)
    return part


def _explain(failure: ToolError, run: Path) -> str:
    """One line on why LibreLane failed. It goes into the report, so it has no paths."""
    errors = ""
    with suppress(OSError):
        errors = (run / "error.log").read_text(encoding="utf-8", errors="replace").strip()
    step = latest_step(run)
    if not errors:
        return failure.message + (f" in the step {step}" if step else "")
    cause = re.sub(r"(?<![\w.])/\S*/", "", errors.splitlines()[0])
    if _NO_ROOM.search(errors):
        return f"the design does not fit: lower --utilisation, or enlarge --die or --tiles: {cause}"
    return f"{failure.message}: {cause}"
