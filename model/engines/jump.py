"""The ``jump`` engine: several half-delta divsteps per clock."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from .. import bounds, jump
from ..contract import MIN_WIDTH, WIDTHS
from ..notation.modulus import modulus_value, spell_modulus
from ..options import Automatic, DesignError, GcdOptions, Scaling, Width, check_number, option
from .description import GcdDescription, Tuning, never

if TYPE_CHECKING:
    from ..design import Design

MAX_STEPS = 8


@dataclass(frozen=True, kw_only=True)
class JumpOptions:
    """Neither the spacing nor carry chains change a result."""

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


@dataclass(frozen=True, kw_only=True)
class JumpChecks:
    """What guards a core against faults. It changes no result of a job that has none."""

    self_check: bool = option(
        False, "notice a flipped flip-flop, and void the job", noun="with a self-check"
    )


@dataclass(frozen=True, kw_only=True)
class JumpModulus:
    """A core with a modulus only inverts, and only modulo that. A design keeps it as text."""

    modulus: str | int = option(
        "",
        "build in this odd modulus: a name like p25519, or a number",
        parse=spell_modulus,
        metavar="NAME|NUMBER",
    )


def _settle_modulus(design: Design) -> dict[str, object]:
    """Gives the modulus its one spelling, and a design with no width the least that holds it."""
    if design.modulus == "":
        return {}
    spelling = spell_modulus(design.modulus)
    widths = range(max(modulus_value(spelling).bit_length(), MIN_WIDTH), WIDTHS.stop)
    width = widths[0] if type(design.width) is int and design.width == 0 else design.width
    check_number("width", width, widths, " bits for this modulus")
    return {"modulus": spelling, "width": width, "inverse_only": True}


def _settle_spacing(design: Design) -> dict[str, object]:
    is_plain = not design.carry_chains and design.modulus == ""
    if isinstance(design.carry_spacing, Automatic) and design.steps == 3 and is_plain:
        return {"carry_spacing": 8}  # Here a digit's adder sets the period.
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
    groups=(Width, GcdOptions, JumpOptions, Scaling, JumpPorts, JumpModulus, JumpChecks),
    settle=lambda d: _settle_spacing(d) | _settle_modulus(d),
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
