"""Measuring each design of a sweep in a process of its own."""

import traceback
from collections.abc import Callable, Sequence
from dataclasses import replace

from ...host import CoreError, InputError, ToolError
from ...host.tools.processes import keep_log
from ...host.tools.workers import Send, run_apart
from ...model import Design
from .measure import SweepSettings, measure
from .point import Point


def run_sweep(
    designs: Sequence[Design],
    settings: SweepSettings,
    *,
    parallel: int = 1,
    finished: Callable[[Point], None] = lambda point: None,
    working: Callable[[list[tuple[Design, str]]], None] = lambda steps: None,
) -> list[Point]:
    """A point for each design, in their order. One that failed has an ``error``.

    Args:
        designs: What to measure. No two are the same.
        settings: How to measure them.
        parallel: The most to measure at once.
        finished: Gets each point as soon as it is final.
        working: Gets the designs in hand, each with its step, at least once a second.

    Raises:
        ToolError: This system cannot fork a process.
    """
    points = {design: settings.blank(design) for design in designs}
    steps = dict.fromkeys(designs, "starting")

    def work(design: Design, send: Send) -> None:
        point = points[design]
        try:
            for point in measure(design, settings, send):
                send(point)
        except BrokenPipeError:
            raise
        except Exception as error:  # noqa: BLE001 (a defect in one design ends only its point)
            send(replace(point, error=_describe(error)))

    def received(design: Design, message: Point | str) -> None:
        if isinstance(message, Point):
            points[design] = message
        else:
            steps[design] = message

    def ended(design: Design, death: str) -> None:
        if death:
            points[design] = replace(points[design], error=death)
        finished(points[design])

    run_apart(
        designs,
        work,
        parallel=parallel,
        received=received,
        ended=ended,
        working=lambda in_hand: working([(design, steps[design]) for design in in_hand]),
    )
    return list(points.values())


def _describe(error: Exception) -> str:
    if isinstance(error, CoreError | InputError | ToolError | OSError):
        return str(error)
    log = keep_log("".join(traceback.format_exception(error)).encode())
    return str(ToolError(f"{type(error).__name__}: {error}", log))
