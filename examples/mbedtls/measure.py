"""Sign with Mbed TLS on a simulated RISC-V system, and count the cycles that libxgcd saves."""

import argparse
import sys
from pathlib import Path

from checks import INVERSIONS, check
from signer import HERE, Inverter, Signer, Signing
from system import SYSTEMS, RunError

from xgcd.host import ToolError
from xgcd.model.presets import PRESETS

_PRESET = "p256"
_TITLES = {
    Inverter.MBEDTLS: "Mbed TLS unchanged",
    Inverter.SOFTWARE: "libxgcd in software",
    Inverter.PERIPHERAL: "libxgcd with the peripheral",
}


def main(arguments: list[str] | None = None) -> int:
    """Returns 0 if all is right, 1 for a wrong or unfinished run, and 3 if a tool failed."""
    args = _parser().parse_args(arguments)
    board = SYSTEMS[args.system]
    try:
        signer = Signer(PRESETS[_PRESET], args.build / args.system, args.source, board.build)
        print(f"{signer.version} on {board.TITLE}, with {_PRESET}\n")
        print(f"{'CPU cycles':<28}{'signature':>12}{'inversions':>12}{'share':>8}{'saved':>8}")
        signings = {}
        for inverter, title in _TITLES.items():
            signings[inverter] = signing = signer.sign(inverter)
            check(signing, inverter, signer.folder)
            print(f"{title:<28}{_figures(signing, signings[Inverter.MBEDTLS])}", flush=True)
    except (RunError, ToolError, OSError) as error:
        print(f"mbedtls: {error}", file=sys.stderr)
        return 1 if isinstance(error, RunError) else 3
    print(f"\nEach signature made {INVERSIONS} inversions, all on the expected path.")
    print("Each equals RFC 6979's. OpenSSL accepts it, and rejects it with one bit changed.")
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--source",
        type=Path,
        default=Path(sys.prefix, "mbedtls"),
        metavar="FOLDER",
        help="the source of Mbed TLS 3.6.5 or a later 3.6 (the one from `make setup-c`)",
    )
    parser.add_argument(
        "--system", default="picorv32", choices=SYSTEMS, help="as for `make soc` (%(default)s)"
    )
    parser.add_argument(
        "--build",
        type=Path,
        default=HERE.parents[1] / "build" / "mbedtls",
        metavar="FOLDER",
        help="where each system's firmware and signature go (build/mbedtls)",
    )
    return parser


def _figures(signing: Signing, unchanged: Signing) -> str:
    share = signing.inversion_cycles / signing.cycles
    saved = 1 - signing.cycles / unchanged.cycles
    return f"{signing.cycles:>12,}{signing.inversion_cycles:>12,}{share:>8.2%}{saved:>8.1%}"


if __name__ == "__main__":
    sys.exit(main())
