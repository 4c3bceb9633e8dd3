"""Measuring one design, through the cache.

The cycles and the estimate are separate entries, each addressed by the Verilog's text and by all
else that decides it. So a sweep resumes where it stopped, shares results with other sweeps, and
never sees those of an older core, workload, method, tool or PDK.
"""

import json
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from ...host import ToolError
from ...host.tools.cache import cached
from ...model import Design
from ...model.presets import preset_name
from ..circuit import Circuit
from ..estimate import DEFAULT_STAGE, Estimate, estimate
from ..toolchain import EstimateTools
from .cycles import Workload, count_cycles
from .point import Point

# The code behind each kind of entry. It is read as it is imported, so an edit made during a long
# sweep cannot put the old code's results under the new code's address.
_PACKAGE = Path(__file__).absolute().parents[2]
_CODE = {
    "cycles": (
        "asic/sweep/cycles.py",
        "host/cores/[!.]*.py",
        "host/sim/[!.]*.*",
        "model/jobs/[!.]*.py",
    ),
    "estimate": ("asic/[!.]*.py", "asic/timing.tcl"),
}
_METHODS = {
    kind: [file.read_bytes() for pattern in patterns for file in sorted(_PACKAGE.glob(pattern))]
    for kind, patterns in _CODE.items()
}


@dataclass(frozen=True, kw_only=True)
class SweepSettings:
    """How each design is measured. Without ``tools`` it gets no estimate."""

    workload: Workload
    simulator: str = "auto"
    tools: EstimateTools | None = None
    stage: str = DEFAULT_STAGE

    def blank(self, design: Design) -> Point:
        """The point for ``design`` before anything is measured."""
        return Point(
            design=design,
            preset=preset_name(design),
            mode=self.workload.mode(design),
            samples=self.workload.samples,
            seed=self.workload.seed,
        )


def measure(
    design: Design, settings: SweepSettings, notify: Callable[[str], None]
) -> Iterator[Point]:
    """Yield the point with its cycles, and then with its estimate too.

    Raises:
        CoreError: The core gave a wrong result. It then gets no estimate.
        ToolError: A tool failed.
    """
    notify("generating")
    circuit = Circuit.from_design(design)
    point, stage = settings.blank(design), settings.stage
    workload = replace(settings.workload, constant_time=point.mode == "constant")

    def count() -> dict[str, float]:
        cycles = count_cycles(design, workload, simulator=settings.simulator, notify=notify)
        if Circuit.from_design(design) != circuit:
            raise ToolError("the generator changed while the core was being simulated")
        return cycles

    point = replace(point, **_stored("cycles", circuit, [repr(workload)], count))
    yield point
    if tools := settings.tools:
        pdk = [file.read_bytes() for file in tools.pdk.files.values()]
        stored = _stored(
            "estimate",
            circuit,
            [stage, tools.yosys.version, tools.openroad.version, *pdk],
            lambda: asdict(estimate(circuit, tools, stage=stage, notify=notify)),
        )
        figures = Estimate(**stored)
        cells, area, period = figures.by_stage[stage]
        yield replace(
            point,
            stage=stage,
            flip_flops=figures.flip_flops,
            cells=cells,
            area_um2=area,
            period_ns=period,
            synthesis_area_um2=figures.area_um2,
            synthesis_period_ns=figures.period_ns,
            placed_area_um2=figures.placed_area_um2,
            placed_period_ns=figures.placed_period_ns,
        )


def _stored(kind: str, circuit: Circuit, key: list[str | bytes], make: Callable[[], object]) -> Any:
    """What ``make`` returns, or returned before for the same arguments. JSON must hold it."""

    def build(folder: Path, log: Path) -> None:
        (folder / "figures.json").write_text(json.dumps(make()), encoding="utf-8")

    key = [circuit.sources[0].text, *key, *_METHODS[kind]]
    return json.loads((cached(kind, key, build) / "figures.json").read_bytes())
