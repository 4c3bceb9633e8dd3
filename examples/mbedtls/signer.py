"""Building firmware/sign.c with Mbed TLS, and running it on the RISC-V system of driver/soc."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from board import Board
from system import Outcome, SimulatedSoc

from xgcd.host import ToolError
from xgcd.model import Design

HERE = Path(__file__).resolve().parent
FIRMWARE = HERE / "firmware"

_MAX_CYCLES = 500_000_000
_MODULES = (
    *("bignum", "bignum_core", "constant_time", "ecdsa", "ecp", "ecp_curves", "hmac_drbg", "md"),
    *("memory_buffer_alloc", "platform", "platform_util", "sha256"),
)


class Inverter(Enum):
    """What inverts. Each value is the ``xgcd_path`` that the firmware must then report."""

    MBEDTLS = 0
    SOFTWARE = 1
    PERIPHERAL = 2


@dataclass(frozen=True)
class Signing:
    """A signature, the CPU cycles that it took, and the inversions among them."""

    r: int
    s: int
    cycles: int
    inversions: list[Outcome]

    @property
    def inversion_cycles(self) -> int:
        """The CPU cycles of all the inversions."""
        return sum(inversion.cycles for inversion in self.inversions)


class Signer:
    """The system with a core of ``design``, and the Mbed TLS whose source is in ``mbedtls``."""

    def __init__(
        self, design: Design, folder: Path, mbedtls: Path, build_board: Callable[[Design], Board]
    ) -> None:
        mbedtls = mbedtls.resolve()
        self.version = _version(mbedtls)
        self._system = system = SimulatedSoc(design, folder, build_board=build_board)
        self.folder = system.folder
        flags = [f'-DMBEDTLS_CONFIG_FILE="{FIRMWARE / "config.h"}"', "-ffunction-sections"]
        for headers in (FIRMWARE / "libc", mbedtls / "include", mbedtls / "library"):
            flags += ["-isystem", str(headers)]
        self._flags = [*flags, f"-I{HERE}", f"-I{FIRMWARE}"]

        # These are not freestanding, or each memcpy of four bytes would become a call.
        sources = (mbedtls / "library" / f"{module}.c" for module in _MODULES)
        modules = system.compile_foreign(*sources, flags=[*flags, "-fdata-sections"])
        own = HERE / "xgcd_mbedtls.c", FIRMWARE / "meter.c", FIRMWARE / "libc" / "string.c"
        glue, meter, string = system.compile(*own, flags=self._flags)
        self._without_glue = [*modules, meter, "--wrap=mbedtls_mpi_gcd_modinv_odd", string]
        self._glue = [glue, "--wrap=mbedtls_mpi_core_gcd_modinv_odd"]

    def sign(self, inverter: Inverter) -> Signing:
        """Boots the firmware. For ``Inverter.MBEDTLS`` it is linked without the glue."""
        link = [*self._without_glue, *(() if inverter is Inverter.MBEDTLS else self._glue)]
        device = "&polled_device" if inverter is Inverter.PERIPHERAL else "NULL"
        program = self.folder / f"sign_{inverter.name.lower()}.c"
        program.write_text(f'#define DEVICE {device}\n#include "sign.c"\n', encoding="ascii")
        *inversions, r, s = self._system.run(program, _MAX_CYCLES, flags=self._flags, link=link)
        return Signing(r.result, s.result, s.cycles, inversions)


def _version(mbedtls: Path) -> str:
    """Its name and number. Raises ``ToolError`` unless it is a source that the glue takes."""
    header = mbedtls / "include" / "mbedtls" / "build_info.h"
    text = header.read_text(encoding="utf-8") if header.is_file() else ""
    found = re.search(r'"(Mbed TLS 3\.6\.(\d+))', text)
    if not (found and int(found[2]) >= 5 and (mbedtls / "library").is_dir()):
        raise ToolError(
            f"{mbedtls} is not the source of Mbed TLS 3.6.5 or a later 3.6: --source names one"
        )
    return found[1]
