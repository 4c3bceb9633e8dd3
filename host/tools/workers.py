"""Doing each task in a process of its own, so that no failure takes the others with it.

A library's pool would not do: its workers outlive a parent that is killed outright.
"""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, NoReturn, TypeVar

from ..errors import ToolError
from .processes import STOP_SIGNALS, describe_exit

_Task = TypeVar("_Task")

#: Takes a message from a worker to the process that started it.
Send = Callable[[Any], None]

_TICK_SECONDS = 1


def run_apart(
    tasks: Sequence[_Task],
    work: Callable[[_Task, Send], None],
    *,
    parallel: int,
    received: Callable[[_Task, Any], None],
    ended: Callable[[_Task, str], None],
    working: Callable[[list[_Task]], None],
) -> None:
    """Run ``work`` on each task, in their order. If this is interrupted, it stops the workers.

    Args:
        parallel: The most to run at once.
        received: Gets each message that a worker sends.
        ended: Gets each task as its worker ends, with how that died, or else an empty text.
        working: Gets the tasks in hand, at least once a second.

    Raises:
        ToolError: This system cannot fork a process.
    """
    if not hasattr(os, "fork"):
        raise ToolError("this needs fork, which this system lacks: on Windows, run it in WSL")
    waiting = list(reversed(tasks))
    running: dict[Connection, tuple[_Task, BaseProcess]] = {}
    try:
        while waiting or running:
            while waiting and len(running) < parallel:
                _start(waiting.pop(), work, running)
            ready = wait(list(running), timeout=_TICK_SECONDS)
            for pipe in [pipe for pipe in running if pipe in ready]:
                task, process = running[pipe]
                try:
                    message = pipe.recv()
                except (EOFError, OSError):
                    pipe.close()
                    process.join()
                    del running[pipe]
                    status = process.exitcode
                    ended(task, f"its process {describe_exit(status)}" if status else "")
                else:
                    received(task, message)
            working([task for task, _ in running.values()])
    finally:
        for _, process in running.values():
            process.terminate()
        for _, process in running.values():
            process.join()


def _start(
    task: _Task,
    work: Callable[[_Task, Send], None],
    running: dict[Connection, tuple[_Task, BaseProcess]],
) -> None:
    context = multiprocessing.get_context("fork")
    pipe, far_end = context.Pipe(duplex=False)
    process = context.Process(target=_live, args=(task, work, far_end, [pipe, *running]))
    # Signals wait until the new process is on record here, and has its own handlers.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    try:
        process.start()
        running[pipe] = task, process
    finally:
        far_end.close()
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _live(
    task: _Task, work: Callable[[_Task, Send], None], pipe: Connection, others: list[Connection]
) -> None:
    """The whole of a worker's life. If its starter has been killed, it ends at its next message."""
    for other in others:
        other.close()
    for number in STOP_SIGNALS:
        if number == signal.SIGTERM or signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, _leave)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
    with suppress(BrokenPipeError):
        work(task, pipe.send)


def _leave(number: int, frame: object) -> NoReturn:
    """Stop the tools and remove their files, which a second signal must not cut short."""
    for each in STOP_SIGNALS:
        signal.signal(each, lambda number, frame: None)
    sys.exit(128 + number)
