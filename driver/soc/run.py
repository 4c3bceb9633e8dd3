"""Boot a RISC-V system with the xgcd peripheral in Verilator, and time the C library on it."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from calls import check_design
from example import run_example
from system import DRIVER, SYSTEMS, RunError, SimulatedSoc
from timing import run_timing

from xgcd.host import ToolError
from xgcd.model.presets import PRESETS


def main(arguments: list[str] | None = None) -> int:
    """Returns 0 if all is right, 1 for a wrong or unfinished run, and 3 if a tool failed."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--preset",
        default="inverse255-fast",
        choices=PRESETS,
        metavar="NAME",
        help="the core (%(default)s)",
    )
    parser.add_argument("--self-check", action="store_true", help="give that core the self-check")
    parser.add_argument(
        "--system",
        default="picorv32",
        choices=SYSTEMS,
        help="PicoRV32 in soc.v, or VexRiscv in a system that LiteX generates (%(default)s)",
    )
    parser.add_argument(
        "--timing",
        action="store_true",
        help="also check that each constant-time call takes the same cycles for different operands",
    )
    parser.add_argument(
        "--build",
        type=Path,
        default=DRIVER.parent / "build" / "soc",
        metavar="FOLDER",
        help="where the firmware and its console output go (build/soc)",
    )
    args = parser.parse_args(arguments)
    try:
        design = PRESETS[args.preset]
        design = replace(design, self_check=True) if args.self_check else design
        check_design(design)
    except ValueError as error:
        parser.error(str(error))

    board = SYSTEMS[args.system]
    print(f"{board.TITLE}, with {args.preset}: {design}", flush=True)
    try:
        system = SimulatedSoc(design, args.build, build_board=board.build)
        for step in (run_example, run_timing) if args.timing else (run_example,):
            print("", *step(system), sep="\n", flush=True)
    except (RunError, ToolError, OSError) as error:
        print(f"soc: {error}", file=sys.stderr)
        return 1 if isinstance(error, RunError) else 3
    print("\nEvery result matches the host's, and every call took the expected path.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
