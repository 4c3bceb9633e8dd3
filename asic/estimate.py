"""A circuit's area and period on sky130_fd_sc_hd, by one fixed method. See docs/builds/sweep.md."""

import json
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from ..host import InputError
from ..host.tools.files import made_folder, whole_file, writing
from .circuit import Circuit
from .hierarchy import checked_top
from .scratch import open_scratch
from .synthesis import EXCLUDED_CELLS, NETLIST, synthesise
from .toolchain import EstimateTools

#: Each goes on from the one before.
STAGES = ("synthesis", "placed", "repaired")
DEFAULT_STAGE = "repaired"
#: The share of the placed period that timing repair aims at.
DEFAULT_REPAIR_SHARE = 0.78

_STEPS = {"synthesis": "timing", "placed": "placing", "repaired": "placing and repairing timing"}
_TIMING = Path(__file__).with_name("timing.tcl")
_KEPT = (NETLIST, "yosys.log", "openroad.log", *(f"paths-{stage}.txt" for stage in STAGES))


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """The figures after synthesis and, as far as ``stage`` goes, after placement and repair.

    A period is ``None`` if no path leads from one register to another, and repair then changes
    nothing. ``untimed_registers`` counts those that the clock does not reach, whose paths no
    period covers.
    """

    top: str
    stage: str
    cells: int
    flip_flops: int
    area_um2: int
    period_ns: float | None
    untimed_registers: int
    placed_cells: int | None = None
    placed_area_um2: int | None = None
    placed_period_ns: float | None = None
    repair_share: float | None = None
    repaired_cells: int | None = None
    repaired_area_um2: int | None = None
    repaired_period_ns: float | None = None

    @property
    def by_stage(self) -> dict[str, tuple[int, int, float | None]]:
        """The cells, the area and the period after each stage that was reached, in order."""
        rows = (
            (self.cells, self.area_um2, self.period_ns),
            (self.placed_cells, self.placed_area_um2, self.placed_period_ns),
            (self.repaired_cells, self.repaired_area_um2, self.repaired_period_ns),
        )
        return {
            stage: (cells, area, period)
            for stage, (cells, area, period) in zip(STAGES, rows, strict=True)
            if cells is not None and area is not None
        }


def estimate(
    circuit: Circuit,
    tools: EstimateTools,
    *,
    stage: str = DEFAULT_STAGE,
    repair_share: float = DEFAULT_REPAIR_SHARE,
    keep: str | os.PathLike[str] | None = None,
    notify: Callable[[str], None] = lambda step: None,
) -> Estimate:
    """Synthesise and time ``circuit``. The same text and tools always give the same figures.

    Args:
        circuit: What to measure.
        tools: What to measure it with.
        stage: Where to stop: ``"synthesis"``, ``"placed"`` or ``"repaired"``.
        repair_share: The period that repair aims at, as a share of the placed one.
        keep: A folder for the netlist, the logs and the worst paths, once all has succeeded.
        notify: Gets the name of each step as it starts.

    Raises:
        InputError: The Verilog, its top module, its clock, the share or ``keep`` is at fault.
        ToolError: A tool failed.
    """
    if stage not in STAGES:
        raise ValueError(f"stage must be one of {', '.join(STAGES)}, not {stage!r}")
    check_repair_share(repair_share)
    with ExitStack() as stack:
        scratch = stack.enter_context(open_scratch(circuit, tools))
        if keep is not None:
            stack.enter_context(_keeping(scratch.folder, Path(keep), circuit))
        notify("synthesising")
        top = checked_top(scratch)
        size = synthesise(scratch, top)
        if not size["cells"]:
            raise InputError(f"{top} has no logic that reaches an output")

        notify(_STEPS[stage])
        variables = {
            "XGCD_TOP": top,
            "XGCD_CLOCK": circuit.clock,
            "XGCD_STAGE": stage,
            "XGCD_REPAIR_SHARE": str(repair_share),
            "XGCD_EXCLUDED_CELLS": " ".join(EXCLUDED_CELLS),
        }
        scratch.openroad(_TIMING, variables, purpose="time the netlist")
        figures = json.loads(scratch.read("figures.json"))
        if not figures.pop("clock_ports"):
            raise InputError(f"the clock {circuit.clock} is not one bit of {top}'s inputs")
        share = repair_share if stage == "repaired" else None
        return Estimate(top=top, stage=stage, repair_share=share, **size, **figures)


def check_repair_share(share: float) -> None:
    """Raises :class:`InputError` unless repair can aim at this share of the placed period."""
    if not 0 < share <= 1:
        raise InputError(f"the repair share must be above 0 and at most 1, like 0.5, not {share:g}")


@contextmanager
def _keeping(work: Path, folder: Path, circuit: Circuit) -> Iterator[None]:
    """Check ``folder`` now, and copy the reports from ``work`` into it if the block succeeds."""
    folder = Path(os.path.realpath(folder))  # `new/..` would seem empty until `new` was made.
    sources = {source.path.resolve() for source in circuit.sources if source.path}
    for name in _KEPT:
        if (folder / name).resolve() in sources:
            raise InputError(f"keeping the reports in {folder} would overwrite the source {name}")
    # A source may also be included by another, so only an earlier run's netlist may be replaced.
    if (folder / NETLIST).exists() and not (folder / "paths-synthesis.txt").exists():
        raise InputError(f"keeping the reports would overwrite {folder / NETLIST}, not a report")
    with made_folder(folder), whole_file(folder / NETLIST) as netlist:
        yield
        shutil.copyfile(work / NETLIST, netlist)
    for name in _KEPT[1:]:
        if (work / name).exists():
            with writing(folder / name) as draft:
                shutil.copyfile(work / name, draft)
        else:
            (folder / name).unlink(missing_ok=True)  # It would pass for this run's.
