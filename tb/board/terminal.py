"""A pseudo-terminal that stands in for a USB serial adapter."""

import os
import re
import select
import subprocess
import termios
import tty
from collections.abc import Callable, Iterator

from ...host.board.port import SerialPort
from ...model.serial_protocol import Mark

#: A time-out that only a hang reaches.
FOREVER = 600

_RATES = {
    code: int(name[1:]) for name, code in vars(termios).items() if re.fullmatch(r"B\d+", name)
}
_real_listen = SerialPort.listen


class Terminal:
    """The host opens ``path``, and each request that it writes there gets ``respond``'s bytes.

    Attributes:
        requests: All that the host has sent.
    """

    def __init__(self, respond: Callable[[bytes], bytes]) -> None:
        self.respond = respond
        self.requests: list[bytes] = []
        master, self._slave = os.openpty()
        self._master = os.fdopen(master, "r+b", buffering=0)
        tty.setraw(self._slave)
        self.path = os.ttyname(self._slave)

    @property
    def baud(self) -> int:
        """The rate that the host has set, which must be a standard one."""
        return _RATES[termios.tcgetattr(self._slave)[5]]

    def take(self) -> bytes:
        """The host's next request."""
        request = b""
        while not request.endswith(bytes([Mark.END])):
            assert _readable(self._master.fileno(), FOREVER), "the host sent no request"
            request += self._master.read(1)
        self.requests.append(request)
        return request

    def serve(self) -> bool:
        """Answer the next request. Returns whether there is anything for the host to notice."""
        answer = self.respond(self.take())
        return self._master.closed or bool(self._master.write(answer))

    def serve_until_exit(self, host: subprocess.Popen[str]) -> None:
        """Answer the requests of another process."""
        while host.poll() is None:
            if _readable(self._master.fileno(), 0.05):
                self.serve()

    def listen(self, port: SerialPort) -> Iterator[bytes]:
        """``listen`` for a host in this process. It times out once the answer is used up."""
        if self.serve():
            for data in _real_listen(port, FOREVER):
                yield data
                if data and not _readable(self._slave, 0):
                    return

    def unplug(self) -> None:
        """Take the device away from the host."""
        self._master.close()

    def close(self) -> None:
        """Remove the device."""
        self._master.close()
        os.close(self._slave)


def _readable(descriptor: int, seconds: float) -> bool:
    return bool(select.select([descriptor], [], [], seconds)[0])
