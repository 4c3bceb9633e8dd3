"""The fast backend: a core compiled by Verilator with ``harness.cpp``, and spoken to by pipe."""

import subprocess
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from .backend import Backend, no_answer
from .netlist import Field, Netlist
from .tools import ToolError, describe_exit, keep_log
from .verilate import verilate


class _Harness:
    """The compiled core, as a child process. ``harness.cpp`` describes the lines they exchange."""

    def __init__(self, netlist: Netlist, command: list[str], errors: IO[bytes]) -> None:
        self._netlist = netlist
        self._errors = errors
        self.request_widths = {field.name: field.width for field in netlist.request}
        try:
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors
            )
        except OSError as error:
            raise ToolError(f"cannot start the simulator {command[0]}: {error.strerror}") from None
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout

    def exchange(self, request: Mapping[str, int]) -> tuple[dict[str, int], int]:
        words = (_encode(request[field.name], field) for field in self._netlist.request)
        with suppress(BrokenPipeError):
            self._input.write(b" ".join(words) + b"\n")
            self._input.flush()
        line = self._output.readline()
        if line == b"timeout\n":
            raise no_answer(self._netlist.max_cycles)
        try:
            # A line without its end was cut short, perhaps within a number.
            cycles, *values = (int(word, 16) for word in line[: line.index(b"\n")].split())
            fields = zip(self._netlist.result, values, strict=True)
            return {field.name: _decode(value, field) for field, value in fields}, cycles
        except ValueError:
            raise self._failure(line + self._drain()) from None

    def finish(self) -> None:
        """Let the harness end, which completes its waveform."""
        output = self._drain()
        if self._process.returncode:
            raise self._failure(output)

    def kill(self) -> None:
        """End the harness, if it still runs."""
        self._process.kill()
        self._drain()
        self._output.close()

    def _drain(self) -> bytes:
        with suppress(BrokenPipeError):
            self._input.close()
        output = self._output.read()
        self._process.wait()
        return output

    def _failure(self, output: bytes) -> ToolError:
        self._errors.seek(0)
        log = keep_log(output + self._errors.read())
        ending = describe_exit(self._process.returncode)
        return ToolError(f"the simulator failed: it {ending}", log)


def _encode(value: int, field: Field) -> bytes:
    return b"%0*x" % (8 * -(-field.width // 32), value)


def _decode(value: int, field: Field) -> int:
    negative = field.signed and value >> (field.width - 1)
    return value - (1 << field.width) if negative else value


@contextmanager
def open_verilator(
    netlist: Netlist, waveform: Path | None, notify: Callable[[str], None]
) -> Iterator[Backend]:
    """Simulate ``netlist``, writing a VCD file to ``waveform`` if there is one."""
    program = verilate(netlist, trace=waveform is not None, notify=notify)
    command = [str(program), str(netlist.max_cycles), *([str(waveform)] if waveform else [])]
    with tempfile.TemporaryFile() as errors:
        harness = _Harness(netlist, command, errors)
        try:
            yield harness
            if waveform:
                harness.finish()
        finally:
            harness.kill()
