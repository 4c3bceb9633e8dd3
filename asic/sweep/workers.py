"""Measuring each design in a process of its own, so that no failure takes the others with it."""

import multiprocessing
import os
import signal
import sys
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import NoReturn

from ...host import CoreError, InputError, ToolError
from ...host.tools.processes import STOP_SIGNALS, describe_exit, keep_log
from ...model import Design
from .measure import SweepSettings, measure
from .point import Point

_TICK_SECONDS = 1


@dataclass
class _Worker:
    """A running process, with the latest point and the latest step that it has sent."""

    process: BaseProcess
    point: Point
    step: str = "starting"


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
    if not hasattr(os, "fork"):
        raise ToolError("a sweep needs fork, which this system lacks: on Windows, run it in WSL")
    waiting = list(reversed(designs))
    running: dict[Connection, _Worker] = {}
    points: dict[Design, Point] = {}
    try:
        while waiting or running:
            while waiting and len(running) < parallel:
                _start(waiting.pop(), settings, running)
            ready = wait(list(running), timeout=_TICK_SECONDS)
            for pipe in [pipe for pipe in running if pipe in ready]:
                if point := _receive(pipe, running[pipe]):
                    del running[pipe]
                    points[point.design] = point
                    finished(point)
            working([(worker.point.design, worker.step) for worker in running.values()])
    finally:
        for worker in running.values():
            worker.process.terminate()
        for worker in running.values():
            worker.process.join()
    return [points[design] for design in designs]


def _start(design: Design, settings: SweepSettings, running: dict[Connection, _Worker]) -> None:
    context = multiprocessing.get_context("fork")
    pipe, far_end = context.Pipe(duplex=False)
    process = context.Process(target=_work, args=(design, settings, far_end, [pipe, *running]))
    # Signals wait until the new process is on record here, and has its own handlers.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    try:
        process.start()
        running[pipe] = _Worker(process, settings.blank(design))
    finally:
        far_end.close()
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _receive(pipe: Connection, worker: _Worker) -> Point | None:
    """Take one message. Returns the final point, once the worker has ended."""
    try:
        message = pipe.recv()
    except (EOFError, OSError):
        pipe.close()
        worker.process.join()
        if status := worker.process.exitcode:
            return replace(worker.point, error=f"its process {describe_exit(status)}")
        return worker.point
    if isinstance(message, Point):
        worker.point = message
    else:
        worker.step = message
    return None


def _work(
    design: Design, settings: SweepSettings, pipe: Connection, others: list[Connection]
) -> None:
    """The whole of a worker's life. If the sweep has been killed, it ends at its next message."""
    for other in others:
        other.close()
    for number in STOP_SIGNALS:
        if number == signal.SIGTERM or signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, _leave)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)

    point = settings.blank(design)
    try:
        for point in measure(design, settings, pipe.send):
            pipe.send(point)
    except BrokenPipeError:
        return
    except Exception as error:  # noqa: BLE001 (a defect in one design's code ends only its point)
        with suppress(BrokenPipeError):
            pipe.send(replace(point, error=_describe(error)))


def _leave(number: int, frame: object) -> NoReturn:
    """Stop the tools and remove their files, which a second signal must not cut short."""
    for each in STOP_SIGNALS:
        signal.signal(each, lambda number, frame: None)
    sys.exit(128 + number)


def _describe(error: Exception) -> str:
    if isinstance(error, CoreError | InputError | ToolError | OSError):
        return str(error)
    log = keep_log("".join(traceback.format_exception(error)).encode())
    return str(ToolError(f"{type(error).__name__}: {error}", log))
