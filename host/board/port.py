"""A serial port, with a plain message for each way that it can fail."""

import errno
import os
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError, ToolError

if TYPE_CHECKING:
    from serial import Serial

# What configuring a terminal raises. It is no OSError, and Windows lacks its module.
_TERMINAL_ERRORS: tuple[type[Exception], ...] = ()
with suppress(ImportError):
    import termios

    _TERMINAL_ERRORS = (termios.error,)

MIN_BAUD, MAX_BAUD = 300, 100_000_000
#: With its start and stop bits.
_BITS_PER_BYTE = 10
#: Changing a read's time-out would configure the port anew, so a wait is many short reads.
_POLL_SECONDS = 0.02
#: The system's buffer takes a request at once. A write blocks only on a port that does not drain.
_WRITE_SECONDS = 30


class SerialPort:
    """An open serial ``device``, which other runs cannot open until :meth:`close`.

    Raises:
        InputError: ``device`` is no serial port that this user can open at ``baud``.
        ToolError: pyserial is missing, or the port is in use.
    """

    def __init__(self, device: str | os.PathLike[str], baud: int) -> None:
        self.device, self.baud = os.fspath(device), baud
        if type(baud) is not int or not MIN_BAUD <= baud <= MAX_BAUD:
            raise InputError(f"the baud rate must be from {MIN_BAUD} to {MAX_BAUD}, not {baud!r}")
        _check_device(self.device)
        self._serial = _open(self.device, baud)

    def seconds_for(self, length: int) -> float:
        """The time that ``length`` bytes spend on the wire."""
        return length * _BITS_PER_BYTE / self.baud

    def send(self, data: bytes) -> None:
        """Hand ``data`` to the system, without waiting for it to leave."""
        with self._connected():
            self._serial.write(data)

    def listen(self, seconds: float) -> Iterator[bytes]:
        """The bytes that arrive within ``seconds``, as they come."""
        deadline = time.monotonic() + seconds
        expired = False
        while not expired:
            # Looking at the clock first means that a stall of this process loses nothing.
            expired = time.monotonic() > deadline
            with self._connected():
                data = self._serial.read(self._serial.in_waiting or 1)
            yield data

    def close(self) -> None:
        """Release the device, even if it has gone."""
        with suppress(OSError):
            self._serial.close()

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            yield
        except OSError:  # which pyserial's own exceptions are too
            raise ToolError(f"lost {self.device}: was the board unplugged?") from None


def _check_device(device: str) -> None:
    """Refuse what is plainly no port, before opening it can have any effect."""
    if "://" in device or "\0" in device or not device:
        raise InputError(f"the port must be a device's path or a COM name, not {device!r}")
    if sys.platform == "win32":
        return
    try:
        mode = Path(device).stat().st_mode
    except OSError as error:
        raise _refusal(device, error) from None
    if not stat.S_ISCHR(mode):
        raise InputError(f"{device} is not a serial port")


def _open(device: str, baud: int) -> "Serial":
    try:
        from serial import Serial
    except ImportError:
        raise ToolError(
            "a board needs pyserial: install it with `pip install pyserial`, "
            "or `pip install '.[fpga]'` in xgcd's folder"
        ) from None
    refused_rate: tuple[type[Exception], ...] = (ValueError, NotImplementedError, *_TERMINAL_ERRORS)
    try:
        return Serial(
            device, baud, timeout=_POLL_SECONDS, write_timeout=_WRITE_SECONDS, exclusive=True
        )
    except OSError as error:
        raise _refusal(device, error) from None
    except refused_rate:
        raise InputError(f"{device} cannot be set to {baud} baud") from None


def _refusal(device: str, error: OSError) -> Exception:
    if error.errno in (errno.ENOENT, errno.ENOTDIR, errno.ENODEV, errno.ENXIO):
        return InputError(f"there is no device {device}: is the board plugged in?")
    if error.errno in (errno.EACCES, errno.EPERM):
        return InputError(
            f"no permission to open {device}: join the group that owns it, often dialout"
        )
    if error.errno in (errno.EBUSY, errno.EAGAIN):
        return ToolError(f"{device} is in use by another program")
    if isinstance(error.__context__, _TERMINAL_ERRORS):
        return InputError(f"{device} is not a serial port")
    return InputError(f"cannot open {device}: {os.strerror(error.errno) if error.errno else error}")
