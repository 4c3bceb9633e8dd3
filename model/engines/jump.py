"""The ``jump`` engine: several half-delta divsteps per clock."""

from dataclasses import dataclass, replace

from .. import bounds, jump
from ..contract import WIDTHS
from ..options import Automatic, DesignError, GcdOptions, Scaling, Width, option
from .description import GcdDescription, Tuning, never

MAX_STEPS = 8


@dataclass(frozen=True, kw_only=True)
class JumpOptions:
    """Neither the spacing nor carry chains change a result or a cycle count."""

    steps: int = option(
        4, "divsteps per clock", values=range(1, MAX_STEPS + 1), sweep=(1, 2, 3, 4, 6)
    )
    carry_spacing: int = option(
        Automatic(12),
        "bits from one saved carry to the next",
        values=range(1, 33),
        unit=" bits",
        sweep=(8, 12),
    )
    carry_chains: bool = option(
        False, "adders that take fewer of an FPGA's cells", noun="on carry chains"
    )


@dataclass(frozen=True, kw_only=True)
class JumpPorts:
    """What opens the loop to its user."""

    with_step_count: bool = option(
        False, "a port that sets the iterations", noun="with a step count"
    )
    with_raw_state: bool = option(
        False, "ports for the last f, g, d and e", noun="with the raw state"
    )


def _settle(design: JumpOptions) -> dict[str, int]:
    # On carry chains, a digit needs a place for each bit of its correction and each adder's carry.
    least = 2 * design.steps + 3 if design.carry_chains else 1
    if design.carry_spacing < least and not isinstance(design.carry_spacing, Automatic):
        raise DesignError(
            f"carry chains need a carry spacing of at least 2·steps + 3 = {least}, "
            f"not {design.carry_spacing}: leave it out to get one that fits"
        )
    return {"carry_spacing": max(design.carry_spacing, least)}


DESCRIPTION = GcdDescription(
    summary="is the fastest",
    number=2,
    widths=WIDTHS,
    groups=(Width, GcdOptions, JumpOptions, Scaling, JumpPorts),
    settle=_settle,
    tuning=Tuning(
        lambda d: f"{d.steps} step{'s' * (d.steps > 1)}, spacing {d.carry_spacing}",
        "{steps}/{carry_spacing}",
        "steps/carry spacing",
    ),
    no_bound=None,
    budget=lambda d: replace(bounds.DIVSTEPS, cost=bounds.DIVSTEPS.cost * d.steps),
    model=jump.run,
    has_montgomery=never,
    has_ram=never,
    has_multipliers=never,
)
