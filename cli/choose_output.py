"""What ``xgcd choose`` prints."""

import json
import textwrap
from collections.abc import Iterator
from dataclasses import asdict
from decimal import Decimal

from ..host.choice.accuracy import held_out_accuracy
from ..host.choice.estimator import Estimator, Forecast
from ..host.choice.shortlist import Allowance, Shortlist
from ..host.choice.targets import Technology
from ..model.options import listed, span
from ..model.presets import preset_name
from .design_options import spelt_out

_COLUMNS = 100


def as_text(choice: Shortlist, estimator: Estimator) -> str:
    """A table, each design's command, and how far to trust the figures."""
    target, design = estimator.target, next(iter(choice.offers)).design
    job = "inversion" if design.inverse_only else "extended GCD"
    rows = [_row(each, merits, target) for each, merits in choice.offers.items()]
    columns = [
        ["", *map(str, range(1, len(rows) + 1))],
        *(_aligned([title, *(row[title] for row in rows)]) for title in rows[0]),
    ]
    pad = len(columns[0][-1])
    return "\n".join(
        [
            f"Constant-time {job} of {design.width} bits on {target.name}",
            "",
            *(
                "  ".join([n.ljust(pad), *cells]).rstrip()
                for n, *cells in zip(*columns, strict=True)
            ),
            "",
            *(f"{n:<{pad}}  {_command(each)}" for n, each in enumerate(choice.offers, 1)),
            "",
            *(textwrap.fill(note, _COLUMNS) for note in _notes(choice, estimator)),
        ]
    )


def as_json(choice: Shortlist, estimator: Estimator) -> str:
    """The same as one object."""
    target = estimator.target
    designs = []
    for each, merits in choice.offers.items():
        size: dict[str, object] = {"area_mm2": round(each.area, 5)}
        if target.is_fpga:
            blocks = {"dsp_blocks": each.dsp_blocks, "block_rams": each.block_rams}
            size = {"logic_cells": round(each.area), **blocks, "part": each.ecp5}
        designs.append(
            {
                "command": _command(each),
                "design": {"engine": each.design.engine, **each.design.options},
                "preset": preset_name(each.design),
                "best_at": merits,
                "cycles": each.cycles,
                **size,
                "period_ns": round(each.period_ns, 3),
                "latency_us": round(each.latency_us, 4),
                "stage": each.stage,
                "extrapolated": each.extrapolated,
            }
        )
    error = {name: round(value, 3) for name, value in asdict(held_out_accuracy(estimator)).items()}
    return json.dumps(
        {"target": target.name, "fits": choice.fits, "designs": designs, "estimate_error": error}
    )


def shortfall(choice: Shortlist, target: Technology, allowance: Allowance) -> str:
    """Why the nearest design does not fit."""
    (nearest,) = choice.offers
    pairs = {
        target.area_unit: (nearest.area, allowance.area),
        "µs": (nearest.latency_us, allowance.latency_us),
    }
    misses = (
        f"{_rounded(need)} {unit}, against a limit of {limit:,.10g}"
        for unit, (need, limit) in pairs.items()
        if need > limit
    )
    return f"no design fits: the nearest takes about {', and '.join(misses)}"


def _command(forecast: Forecast) -> str:
    return f"xgcd generate {spelt_out(forecast.design)} -o xgcd.v"


def _rounded(value: float) -> str:
    """To three figures, which is more than an estimate is good for."""
    return format(Decimal(f"{value:.2e}"), ",f")


def _row(forecast: Forecast, merits: list[str], target: Technology) -> dict[str, str]:
    design = forecast.design
    name = ", ".join(filter(None, [design.engine, design.tuning]))
    row = {
        "design": name + " *" * forecast.extrapolated,
        "cycles": f"{forecast.cycles:,}",
        "latency, µs": _rounded(forecast.latency_us),
        target.area_unit if target.is_fpga else f"area, {target.area_unit}": _rounded(
            forecast.area
        ),
    }
    if forecast.ecp5:
        row |= {"DSPs": str(forecast.dsp_blocks), "block RAMs": str(forecast.block_rams)}
        row["part"] = forecast.ecp5
    return row | {"": ", ".join(merits)}


def _aligned(column: list[str]) -> list[str]:
    """Numbers go to the right, and words to the left."""
    justify = str.rjust if column[-1][:1].isdigit() else str.ljust
    return [justify(cell, max(map(len, column))) for cell in column]


def _notes(choice: Shortlist, estimator: Estimator) -> Iterator[str]:
    target, error = estimator.target, held_out_accuracy(estimator)
    yield (
        "The cycles are exact. The rest is estimated, from a fit to "
        f"{len(estimator.fitted)} designs measured after {target.stages[target.last_stage]}. "
        f"On {error.designs} more, of {error.least_width} to {error.most_width} bits, the area "
        f"was off by {error.area_mean:.0%} on average and {error.area_worst:.0%} at worst, "
        f"and the latency by {error.latency_mean:.0%} and {error.latency_worst:.0%}."
    )
    fits = {each.design.engine: estimator.fits[each.design.engine] for each in choice.offers}
    if unchecked := sorted(fits.keys() - {row.design.engine for row in estimator.held_out}):
        yield f"Those errors are of other engines than {listed(unchecked, 'and')}."
    if early := [name for name, fit in fits.items() if fit.stage != target.last_stage]:
        yield f"Some designs in the fit for {listed(early, 'and')} stopped at an earlier stage."
    beyond = sorted({each.design.engine for each in choice.offers if each.extrapolated})
    if beyond:
        spans = ", ".join(f"{name} at {span(fits[name].widths)} bits" for name in beyond)
        yield f"* Extrapolated: the fit has {spans}."
    designs = [each.design for each in choice.offers]
    if any(design.inverse_only and "modulus" in design.options for design in designs):
        yield "If your modulus never changes, add --modulus M to a jump command for a smaller core."
