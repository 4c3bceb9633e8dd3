"""The parts of ``xgcd choose``'s page that follow from the stored measurements."""

import io
import re
import shlex
from collections.abc import Iterable, Sequence
from contextlib import redirect_stdout
from pathlib import Path

from xgcd import cli
from xgcd.host.choice.accuracy import Accuracy, errors
from xgcd.host.choice.estimator import Estimator
from xgcd.host.choice.measurements import read_measurements
from xgcd.host.choice.targets import TARGETS
from xgcd.model.notation.markdown import markdown_table

PAGE = Path(__file__).parents[2] / "docs/getting-started/choose.md"


def _estimators() -> list[Estimator]:
    return [Estimator(target, read_measurements()) for target in TARGETS.values()]


def _table(titles: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return markdown_table([titles, *rows])


def _span(least: int, most: int) -> str:
    return f"{least} to {most}" if least < most else str(least)


def each_error() -> str:
    """A row for each design that is held out."""
    return _table(
        ["Target", "Stage", "Design", "Area", "Latency"],
        (
            [row.target, row.stage, row.design, *(f"{e:+.1%}" for e in errors(estimator, row))]
            for estimator in _estimators()
            for row in estimator.held_out
        ),
    )


def error_table() -> str:
    """A row for each target and stage, and then one for each engine at the last stage."""
    lines = []
    for estimator in _estimators():
        *earlier, last = estimator.target.stages
        groups = [(last, None), *((last, e) for e in estimator.fits), *((s, None) for s in earlier)]
        for stage, engine in groups:
            rows = [
                row
                for row in estimator.held_out
                if row.stage == stage and engine in (None, row.design.engine)
            ]
            if rows:
                found = Accuracy.of(estimator, rows)
                names = sorted({f"`{row.design.engine}`" for row in rows})
                shares = found.area_mean, found.area_worst, found.latency_mean, found.latency_worst
                lines.append(
                    [
                        *(estimator.target.name, stage),
                        "**All**" if (stage, engine) == groups[0] else ", ".join(names),
                        *(found.designs, _span(found.least_width, found.most_width)),
                        *(f"{share:.0%}" for share in shares),
                    ]
                )
    titles = ["Area, mean", "Area, worst", "Latency, mean", "Latency, worst"]
    return _table(["Target", "Stage", "Engine", "Held out", "Widths", *titles], lines)


def fit_table() -> str:
    """What each fit rests on."""
    return _table(
        ["Target", "Engine", "Designs in the fit", "Widths", "Earliest stage"],
        (
            [
                *(estimator.target.name, f"`{engine}`"),
                sum(row.design.engine == engine for row in estimator.fitted),
                *(_span(fit.widths[0], fit.widths[-1]), fit.stage),
            ]
            for estimator in _estimators()
            for engine, fit in estimator.fits.items()
        ),
    )


def _output(arguments: str) -> str:
    with redirect_stdout(io.StringIO()) as printed:
        cli.run(shlex.split(arguments))
    return printed.getvalue()


def updated(page: str) -> str:
    """``page``, with today's tables, and today's output under each example of the command."""
    tables = {"errors": error_table, "fits": fit_table}
    page = re.sub(
        r"(?m)^(<!-- choose: (\w+) -->\n\n)(?:\|.*\n)*", lambda at: at[1] + tables[at[2]](), page
    )
    return re.sub(
        r"(?ms)^(\$ xgcd (choose .*?)\n).*?(?=^```)", lambda at: at[1] + _output(at[2]), page
    )
