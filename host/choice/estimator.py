"""A design's exact cycles, and its area and period from a fit to the measurements."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...model import Design
from ...model.design import adjusted
from ...rtl import make_engine
from .engines import costs
from .fit import dot, fit
from .measurements import Measurement
from .targets import Technology, smallest_ecp5


@dataclass(frozen=True, kw_only=True)
class Forecast:
    """What a design should cost.

    Attributes:
        area: In the target's unit.
        ecp5: On that target, the smallest size that has room for it, if any has.
        stage: The earliest at which any design in its engine's fit was measured.
        extrapolated: It is narrower or wider than every design in that fit.
    """

    design: Design
    cycles: int
    area: float
    period_ns: float
    dsp_blocks: int
    block_rams: int
    ecp5: str | None
    stage: str
    extrapolated: bool

    @property
    def latency_us(self) -> float:
        """Cycles × period."""
        return self.cycles * self.period_ns / 1000


class EngineFit:
    """The weights of one engine's terms on one target, from ``rows`` of just those."""

    def __init__(self, target: Technology, rows: Sequence[Measurement]) -> None:
        self._target, self._costs = target, costs(rows[0].design.engine)
        area_terms = [self._costs.area_terms(row.design, target) for row in rows]
        period_terms = [self._costs.period_terms(row.design, target) for row in rows]
        self._area = fit(area_terms, [row.area for row in rows])
        self._period = fit(period_terms, [row.period_ns for row in rows])
        widths = [row.design.width for row in rows]
        self.widths = range(min(widths), max(widths) + 1)
        self.stage = min((row.stage for row in rows), key=list(target.stages).index)

    def forecast(self, design: Design) -> Forecast:
        """For a constant-time design of this engine."""
        target = self._target
        area = dot(self._area, self._costs.area_terms(design, target))
        dsp_blocks, block_rams = self._costs.blocks(design) if target.is_fpga else (0, 0)
        return Forecast(
            design=design,
            cycles=make_engine(design).constant_cycles,
            area=area,
            period_ns=dot(self._period, self._costs.period_terms(design, target)),
            dsp_blocks=dsp_blocks,
            block_rams=block_rams,
            ecp5=smallest_ecp5(area, dsp_blocks, block_rams) if target.is_fpga else None,
            stage=self.stage,
            extrapolated=design.width not in self.widths,
        )


class Estimator:
    """A fit for each engine that ``measurements`` have on ``target``.

    Attributes:
        fitted, held_out: The target's measurements that the fits use, and the others.
    """

    def __init__(self, target: Technology, measurements: Sequence[Measurement]) -> None:
        self.target = target
        rows = [row for row in measurements if row.target == target.name]
        self.fitted = [row for row in rows if not row.held_out]
        self.held_out = [row for row in rows if row.held_out]
        self.fits = {
            engine: EngineFit(target, [row for row in self.fitted if row.design.engine == engine])
            for engine in sorted({row.design.engine for row in self.fitted})
        }

    def forecast(self, design: Design) -> Forecast:
        """For a constant-time design of any of those engines."""
        return self.fits[design.engine].forecast(design)

    def forecasts(self, width: int, *, inverse_only: bool) -> list[Forecast]:
        """One for each of the engines' ``candidates``."""
        return [
            self.forecast(design)
            for engine in self.fits
            for design in candidates(engine, self.target, width, inverse_only=inverse_only)
        ]


def candidates(
    engine: str, target: Technology, width: int, *, inverse_only: bool
) -> Iterator[Design]:
    """The engine's constant-time designs that are worth a look, and give the outputs."""
    job = {"engine": engine, "width": width, "constant_time": True, "inverse_only": inverse_only}
    for tuning in costs(engine).tunings(target):
        design = adjusted(tuning, job)
        if design.inverse_only == inverse_only:
            yield design
