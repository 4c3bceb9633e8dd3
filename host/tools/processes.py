"""Running an external tool to its end."""

import errno
import os
import shlex
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from ..errors import ToolError
from .programs import stand_in_for_tmpdir, tool_environment

#: The signals that ask a program to end. Windows has no SIGHUP.
STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]

# The seconds that a tool has to clean up once it is told to stop.
_GRACE = 10


def run_process(
    command: Sequence[str | Path],
    *,
    cwd: Path | None = None,
    environment: Mapping[str, str] | None = None,
    output: TextIO | int | None = subprocess.PIPE,
    time_limit: float | None = None,
) -> subprocess.CompletedProcess[str]:
    """Run ``command``, by default in the tools' environment. An interrupt stops all it started.

    Its two streams are returned, unless ``output`` is a file, or ``None`` for this process's own.

    Raises:
        OSError: It did not start.
        TimeoutExpired: It was stopped after ``time_limit`` seconds.
    """
    with subprocess.Popen(
        command,
        cwd=cwd,
        env=environment or tool_environment(),
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=output,
        encoding="utf-8",
        errors="replace",
    ) as process:
        try:
            streams = process.communicate(timeout=time_limit)
        finally:
            if process.poll() is None:
                _stop(process)
    return subprocess.CompletedProcess(command, process.returncode, *streams)


def run_tool(
    command: Sequence[str | Path],
    *,
    purpose: str,
    cwd: Path,
    log: Path,
    variables: Mapping[str, str] | None = None,
    time_limit: float | None = None,
) -> None:
    """Run ``command`` in the tools' environment plus ``variables``, adding its output to ``log``.

    Raises:
        ToolError: It did not start or did not succeed. The message begins "cannot ``purpose``".
        OSError: The disk that holds ``log`` is full.
        TimeoutExpired: It was stopped after ``time_limit`` seconds.
    """
    name = Path(command[0]).name
    environment = {**tool_environment(), **(variables or {})}
    with log.open("a", encoding="utf-8") as output:
        print("$", shlex.join(map(str, command)), file=output, flush=True)
        try:
            status = run_process(
                command, cwd=cwd, environment=environment, output=output, time_limit=time_limit
            ).returncode
        except OSError as error:
            raise ToolError(f"cannot {purpose}: {name}: {error.strerror}", log) from None
    if status:
        if not shutil.disk_usage(log.parent).free:  # Then the tool could not say so.
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(log.parent))
        raise ToolError(f"cannot {purpose}: {name} {describe_exit(status)}", log)


@contextmanager
def scratch_folder(files: Mapping[str, str | bytes | Path]) -> Iterator[Path]:
    """A temporary folder whose path any tool can take, with these texts and copies of files.

    They are not links, since the WebAssembly Yosys follows no link out of its folder.
    """
    with tempfile.TemporaryDirectory(
        prefix="xgcd-", dir=stand_in_for_tmpdir(), ignore_cleanup_errors=True
    ) as folder:
        for name, source in files.items():
            data = source.read_bytes() if isinstance(source, Path) else source
            Path(folder, name).write_bytes(data.encode() if isinstance(data, str) else data)
        yield Path(folder)


def keep_log(output: bytes) -> Path:
    """A new temporary file with a failed tool's ``output``, which stays for the user to read."""
    with tempfile.NamedTemporaryFile(prefix="xgcd-", suffix=".log", delete=False) as log:
        log.write(output)
    return Path(log.name)


def describe_exit(status: int) -> str:
    """How a process with this return code ended, to follow its name in a message."""
    return f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"


def _stop(process: subprocess.Popen[str]) -> None:
    """End a tool and what it started. Yosys, for one, would leave ABC running."""
    import psutil  # slow to import, and seldom needed

    tool = psutil.Process(process.pid)
    for each in [tool, *tool.children(recursive=True)]:
        # SIGTERM lets make remove its half-written files, which SIGKILL would not.
        with suppress(psutil.Error):
            each.terminate()
    with suppress(subprocess.TimeoutExpired):
        process.wait(_GRACE)
    process.kill()
