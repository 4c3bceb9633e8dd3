"""The plot of area against latency. Only this needs matplotlib and textalloc."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import textalloc
from matplotlib import style, ticker
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ...model import Design
from .names import modulus_words, traits, tuning
from .point import Point, pareto_front, plotted_stages
from .references import Reference
from .space import SWEPT_ENGINES

_Cost = tuple[float, float]

# The figure paints its own background, so it reads the same on a light page and a dark one.
_PAPER, _INK, _FAINT, _GRID = "#ffffff", "#1f2328", "#6b737c", "#e6e9ec"
# Engines differ in shape too, and the colours stay distinct under colour blindness.
_MARKS = [("#0072b2", "s"), ("#d55e00", "o"), ("#008560", "D"), ("#b0548a", "^")]
_LOOKS = dict(zip(SWEPT_ENGINES, itertools.cycle(_MARKS)))
_STYLE = {
    "font.size": 10,
    "text.color": _INK,
    "text.parse_math": False,
    "text.hinting": "no_hinting",  # A label then has the same size at every resolution.
    "figure.constrained_layout.w_pad": 0.15,
    "figure.constrained_layout.h_pad": 0.1,
    "legend.columnspacing": 1.2,
    "axes.edgecolor": _FAINT,
    "axes.labelcolor": _INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.color": _FAINT,
    "ytick.color": _FAINT,
    "svg.hashsalt": "xgcd",  # The same points then give the same file.
}
# The distances are shares of the frame's size.
_LABELS: dict[str, Any] = {
    "textsize": 9,
    "linewidth": 0.6,
    "margin": 0.004,
    "min_distance": 0.012,
    "max_distance": 0.12,
    "nbr_candidates": 600,
    "draw_all": False,
    "avoid_label_lines_overlap": True,
    "avoid_crossing_label_lines": True,
}
_MARKER_RADIUS = 4
_STAGES = {
    "synthesis": "after synthesis, no wires",
    "placed": "placed, no timing repair",
    "repaired": "placed, with timing repair",
}
#: Among more points than this, only presets and those on a front get a label.
_MOST_LABELS = 40
#: An axis is logarithmic if its values span more than this factor.
_LINEAR_SPAN = 4


@dataclass(frozen=True)
class _Label:
    """Text for the point at ``cost``. Those of a lower ``rank`` choose their places first."""

    text: str
    cost: _Cost
    colour: str
    rank: int
    bold: bool = False


def write_plot(
    points: Sequence[Point], references: Sequence[Reference], file: Path, *, format: str
) -> None:
    """Draw those of ``points`` that have an area and a latency, as ``"svg"`` or ``"png"``."""
    with style.context(["default", _STYLE]):
        figure = draw([point for point in points if point.cost], references)
        undated = {"Date": None, "Creator": None} if format == "svg" else {"Software": None}
        figure.savefig(file, format=format, dpi=144, metadata=undated)


def draw(points: Sequence[Point], references: Sequence[Reference]) -> Figure:
    """The figure for ``points``, all of which have a cost."""
    # At 72 dots an inch, a length on the canvas is in points, as the labels' sizes are.
    figure = Figure(figsize=(9, 6), dpi=72, layout="constrained", facecolor=_PAPER)
    FigureCanvasAgg(figure)
    axes = figure.add_subplot()
    front = pareto_front(points)
    corners = _draw_fronts(axes, front)
    labels = _draw_points(axes, points, front)
    for reference in references:
        cost = (reference.latency_us, reference.area_mm2)
        axes.plot(*cost, marker="*", markersize=13, color=_INK, linestyle="none")
        labels.append(_Label(reference.label, cost, _INK, rank=0, bold=True))

    _frame(axes, [label.cost for label in labels], points)
    _legend(figure, points)
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    _draw_labels(axes, sorted(labels, key=lambda label: label.rank), corners)
    return figure


def _draw_fronts(axes: Axes, front: Sequence[Point]) -> list[list[_Cost]]:
    """A staircase through each task's best points. Returns the corners of each."""
    staircases = []
    for task in dict.fromkeys(point.task for point in front):
        best = [point for point in front if point.task == task]
        costs = sorted(point.cost for point in best if point.cost)
        corners = costs[:1]
        for (_, area), cost in itertools.pairwise(costs):
            corners += [(cost[0], area), cost]
        dashes = _dashes(best[0].design)
        axes.plot(*zip(*corners, strict=True), dashes, color=_FAINT, linewidth=1.2, gid="front")
        staircases.append(corners)
    return staircases


def _dashes(design: Design) -> str:
    """The line of the front that ``design`` competes for."""
    return ":" if design.modulus else "-" if design.inverse_only else "--"


def _draw_points(axes: Axes, points: Sequence[Point], front: Sequence[Point]) -> list[_Label]:
    designs = [point.design for point in points]
    labels = []
    for point in points:
        assert point.cost
        design = point.design
        colour, marker = _LOOKS[design.engine]
        best = point in front
        axes.plot(
            *point.cost,
            marker=marker,
            markersize=7.5 if best else 5.5,
            markeredgewidth=1.4,
            color=colour,
            markerfacecolor=colour if design.inverse_only else _PAPER,
            fillstyle="left" if design.modulus else "full",
            markerfacecoloralt=_PAPER,
            zorder=4 if best else 3,
        )
        # The marker's fill and the mode stand for the two switches, and a preset for its modulus.
        left_out = ["constant_time", "inverse_only", *["modulus"] * bool(point.preset)]
        words = [
            tuning(design) or design.engine,
            *traits(design, designs, leave_out=left_out),
            *[point.mode] * any(other.mode != point.mode for other in points),
            *[str(point.stage)] * any(other.stage != point.stage for other in points),
        ]
        text = ", ".join(words)
        if point.preset:
            name = point.preset if text == point.design.engine else f"{point.preset}: {text}"
            labels.append(_Label(name, point.cost, colour, rank=1, bold=True))
        else:
            wanted = best or len(points) <= _MOST_LABELS
            labels.append(_Label(text * wanted, point.cost, colour, rank=2 if best else 3))
    return labels


def _frame(axes: Axes, costs: Sequence[_Cost], points: Sequence[Point]) -> None:
    """The scales, the grid and the titles."""
    latencies, areas = zip(*costs, strict=True)
    _scale(axes.xaxis, axes.set_xscale, latencies, "Latency, µs (cycles × period)")
    _scale(axes.yaxis, axes.set_yscale, areas, "Cell area, mm²")
    axes.margins(0.12, 0.08)
    axes.grid(color=_GRID)
    axes.set_axisbelow(True)

    widths = sorted({point.design.width for point in points})
    span = f"{widths[0]}" if len(widths) == 1 else f"{widths[0]} to {widths[-1]}"
    modes = " and ".join(sorted({point.mode for point in points}))
    job = f"{span} bits, {modes} time"
    first = points[0].design
    if first.modulus and all(point.design.modulus == first.modulus for point in points):
        job += f", {modulus_words(first)}"
    stages = plotted_stages(points)
    flow = _STAGES[stages[0]] if len(stages) == 1 else "mixed stages, with a front for each"
    axes.set_title(job, loc="left", fontweight="bold", fontsize=12)
    axes.set_title(f"sky130, {flow}", loc="right", color=_FAINT, fontsize=10)


def _scale(
    axis: Axis, set_scale: Callable[[str], None], values: Sequence[float], title: str
) -> None:
    if (span := max(values) / min(values)) > _LINEAR_SPAN:
        set_scale("log")
        title += ", log scale"
        digits = (1, 1.5, 2, 3, 4, 5, 7) if span < 30 else (1, 2, 5) if span < 3000 else (1,)
        axis.set_major_locator(ticker.LogLocator(subs=digits, numticks=100))
        axis.set_minor_locator(ticker.NullLocator())
    axis.set_major_formatter(ticker.StrMethodFormatter("{x:g}"))
    axis.set_label_text(title)


def _legend(figure: Figure, points: Sequence[Point]) -> None:
    """The engines in one row, and what a marker's fill and a line mean in the next."""
    designs = [point.design for point in points]
    engines, fills = [], []
    for engine, (colour, marker) in _LOOKS.items():
        own = [design for design in designs if design.engine == engine]
        if own:
            numbers = own[0].description.tuning
            name = f"{engine}: {numbers.legend}" if numbers else engine
            fill = colour if any(design.inverse_only for design in own) else _PAPER
            engines.append(Line2D([], [], color=colour, marker=marker, mfc=fill, ls="", label=name))
    for inverse_only, fill, name in (
        (True, _FAINT, "filled: inverse only"),
        (False, _PAPER, "hollow: both coefficients"),
    ):
        if any(design.inverse_only == inverse_only and not design.modulus for design in designs):
            fills.append(Line2D([], [], color=_FAINT, marker="o", mfc=fill, ls="", label=name))
    if any(design.modulus for design in designs):
        half: dict[str, Any] = {"fillstyle": "left", "markerfacecoloralt": _PAPER}
        fills.append(
            Line2D([], [], color=_FAINT, marker="o", ls="", label="half: one modulus", **half)
        )
    dashes = min(map(_dashes, designs), key=("-", "--", ":").index)
    rest = [*fills, Line2D([], [], color=_FAINT, ls=dashes, label="Pareto front")]
    if len(engines) == 1:
        entries, columns = engines + rest, 1 + len(rest)
    else:
        pairs = list(itertools.zip_longest(engines, rest))
        entries, columns = [entry for pair in pairs for entry in pair if entry], len(pairs)
    figure.legend(
        handles=entries, loc="outside lower center", ncols=columns, frameon=False, handletextpad=0.4
    )


def _draw_labels(axes: Axes, labels: Sequence[_Label], staircases: list[list[_Cost]]) -> None:
    """A label covers no marker, line or other label. One that has no room is left out."""
    shown = [label for label in labels if label.text]
    colours = [label.colour for label in shown]
    radii: list[Any] = [_MARKER_RADIUS] * len(labels)
    axes.set_autoscale_on(False)
    textalloc.allocate(
        axes,
        [label.cost[0] for label in shown],
        [label.cost[1] for label in shown],
        [label.text for label in shown],
        x_scatter=[label.cost[0] for label in labels],
        y_scatter=[label.cost[1] for label in labels],
        scatter_sizes=radii,
        x_lines=[[latency for latency, _ in corners] for corners in staircases],
        y_lines=[[area for _, area in corners] for corners in staircases],
        fontweight=["bold" if label.bold else "normal" for label in shown],
        textcolor=colours,
        linecolor=colours,
        **_LABELS,
    )
