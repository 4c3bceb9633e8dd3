"""The fast backend: a core compiled by Verilator with ``harness.cpp``, and spoken to by pipe."""

import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from ...model.signed import to_signed
from ..errors import InputError, ToolError
from ..tools.files import cannot_write
from ..tools.harness_build import compile_harness
from ..tools.processes import describe_exit, keep_log
from .backend import Backend, Progress, Waveform, no_answer
from .netlist import Netlist, PayloadField

_HARNESS = Path(__file__).with_name("harness.cpp")
_REPORT = re.compile(rb"progress ([0-9a-f]+)\n")
_UNWRITABLE = re.compile(rb"^unwritable ([0-9a-f]+)\n", re.MULTILINE)
#: A job of up to this many cycles is left to end after an interrupt, for its waveform's sake.
_BRIEF_CYCLES = 1 << 17


class _Harness(Backend):
    """The compiled core, as a child process. ``harness.cpp`` describes the lines they exchange."""

    def __init__(
        self, netlist: Netlist, command: list[str], waveform: Waveform | None, errors: IO[bytes]
    ) -> None:
        self._netlist = netlist
        self._waveform = waveform
        self._unwritable: InputError | None = None
        self._errors = errors
        self._abandoned = False
        self.request_widths = {field.name: field.width for field in netlist.request}
        self.max_cycles = netlist.max_cycles
        try:
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors
            )
        except OSError as error:
            raise ToolError(f"cannot start the simulator {command[0]}: {error.strerror}") from None
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout

    def exchange_many(
        self, requests: Sequence[Mapping[str, int]], results: int, progress: Progress | None = None
    ) -> tuple[list[dict[str, int]], int]:
        lines = [self._line(request, 0) for request in requests[:-1]]
        with suppress(BrokenPipeError):
            self._input.write(b"".join([*lines, self._line(requests[-1], results)]))
            self._input.flush()
        first, cycles = self._transfer(progress)
        return [first, *[self._transfer(progress)[0] for _ in range(results - 1)]], cycles

    def finish(self) -> None:
        """Let the harness end, which completes its waveform."""
        if self._abandoned:
            raise ToolError("the simulator was stopped in the middle of a request and its waveform")
        output = self._drain()
        if self._process.returncode:
            raise self._failure(output)

    def kill(self) -> None:
        """End the harness, if it still runs."""
        self._process.kill()
        self._drain()
        self._output.close()

    def _line(self, request: Mapping[str, int], results: int) -> bytes:
        words = [_encode(request[field.name], field) for field in self._netlist.request]
        return b"%x %s\n" % (results, b" ".join(words))

    def _transfer(self, progress: Progress | None) -> tuple[dict[str, int], int]:
        """The fields of the next result transfer, and the cycles that it was waited for."""
        line = self._next_line(progress)
        if line == b"timeout\n":
            raise no_answer(self.max_cycles)
        try:
            # A line without its end was cut short, perhaps within a number.
            cycles, *values = (int(word, 16) for word in line[: line.index(b"\n")].split())
            fields = zip(self._netlist.result, values, strict=True)
            return {field.name: _decode(value, field) for field, value in fields}, cycles
        except ValueError:
            raise self._failure(line + self._drain()) from None

    def _next_line(self, progress: Progress | None) -> bytes:
        """The first one that is not a report of progress."""
        try:
            while report := _REPORT.fullmatch(line := self._output.readline()):
                if progress:
                    progress(int(report[1], 16))
        except BaseException:
            if self._netlist.has_progress or self.max_cycles > _BRIEF_CYCLES:
                self._abandoned = True
                self._process.kill()
            raise
        return line

    def _drain(self) -> bytes:
        with suppress(BrokenPipeError):
            self._input.close()
        output = self._output.read()
        self._process.wait()
        return output

    def _failure(self, output: bytes) -> InputError | ToolError:
        if self._waveform and (report := _UNWRITABLE.search(output)):
            code = int(report[1], 16)
            self._unwritable = cannot_write(self._waveform.name, OSError(code, os.strerror(code)))
        if self._unwritable:
            return self._unwritable
        self._errors.seek(0)
        log = keep_log(output + self._errors.read())
        ending = describe_exit(self._process.returncode)
        return ToolError(f"the simulator failed: it {ending}", log)


def _encode(value: int, field: PayloadField) -> bytes:
    return b"%0*x" % (8 * -(-field.width // 32), value & (1 << field.width) - 1)


def _decode(value: int, field: PayloadField) -> int:
    return to_signed(value, field.width) if field.signed else value


def _fields_header(netlist: Netlist) -> str:
    counter = "&(core).progress" if netlist.has_progress else "nullptr"
    lines = [f"#define PROGRESS_PORT(core) {counter}\n"]
    for stream, fields in (("request", netlist.request), ("result", netlist.result)):
        ports = " ".join(f"X({stream}_{field.name})" for field in fields)
        lines.append(f"#define {stream.upper()}_FIELDS(X) {ports}\n")
    return "".join(lines)


def verilate(netlist: Netlist, *, trace: bool, notify: Callable[[str], None]) -> Path:
    """The harness for ``netlist``. With ``trace`` it writes a waveform, and is slower."""
    sources = {
        "core.v": netlist.verilog,
        "fields.h": _fields_header(netlist),
        "harness.cpp": _HARNESS.read_text(encoding="utf-8"),
    }
    return compile_harness(sources, title=netlist.title, trace=trace, notify=notify)


@contextmanager
def open_verilator(
    netlist: Netlist, waveform: Waveform | None, notify: Callable[[str], None]
) -> Iterator[Backend]:
    """Simulate ``netlist``, writing a VCD file to ``waveform`` if there is one."""
    program = verilate(netlist, trace=waveform is not None, notify=notify)
    command = [str(program), str(netlist.max_cycles)]
    command += [str(waveform.draft)] if waveform else []
    with tempfile.TemporaryFile() as errors:
        harness = _Harness(netlist, command, waveform, errors)
        try:
            yield harness
            if waveform:
                harness.finish()
        finally:
            harness.kill()
