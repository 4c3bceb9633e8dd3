"""A build for an FPGA: its folder, its report, and its stages in turn."""

import os
from collections.abc import Callable

from ..host.flows.folder import open_folder
from ..host.flows.report import Report, command_line, worst_cycles
from ..model import Design, DesignError
from .ecp5.stages import PRODUCTS, Ecp5Build
from .ecp5.targets import OnBoard, Target
from .ecp5.toolchain import Ecp5Tools

DEFAULT_SEED = 1
MAX_SEED = 2**31 - 1


def build(
    design: Design,
    target: Target,
    folder: str | os.PathLike[str],
    *,
    seed: int = DEFAULT_SEED,
    notify: Callable[[str], None] = lambda text: None,
) -> Report:
    """Builds ``design`` in ``folder``, telling ``notify`` of each stage as it starts.

    The folder has an up-to-date ``report.json`` after each stage. It has a bitstream only if the
    whole build succeeds.

    Raises:
        DesignError: The seed is out of range.
        InputError: The folder cannot be written, is in use, or has a user's file in the way.
        ToolError: A tool is missing or failed, the design does not fit, or it misses its clock.
    """
    if not 1 <= seed <= MAX_SEED:
        raise DesignError(f"the seed must be from 1 to {MAX_SEED}, not {seed}")
    tools = Ecp5Tools(target.programs, target.packages)
    report = Report(
        flow="ecp5",
        command=command_line("fpga", design, {**target.options, "seed": seed}),
        design=design,
        target=str(target),
        cycles=worst_cycles(design),
    )
    if target.clock_hz:
        report.clock_ns = round(1e9 / target.clock_hz, 4)
        report.figures["clock_mhz"] = round(target.clock_hz / 1e6, 6)
    if isinstance(target, OnBoard):
        report.figures["baud"] = target.baud

    with open_folder(folder, PRODUCTS) as output:
        for name in PRODUCTS:
            output.claim(name)
        stages = Ecp5Build(target, tools, output.path, report, seed).stages()
        with report.recording(output.path):
            for number, (name, stage) in enumerate(stages.items(), 1):
                notify(f"{name}, stage {number} of {len(stages)}")
                stage()
                report.stage = name
                report.write(output.path)
    return report
