"""Timing closure: the periods that the tools aim at, and the clock that the result meets.

Every slack moves one for one with the period, and hold does not depend on it. So the tools aim at
a period at the edge of their reach, and the clock is then set to what they did reach.
"""

from dataclasses import dataclass, replace
from typing import Self

from .plan import Plan

#: The time that the logic outside the macro gets at each port, as in ``constraints.sdc``.
OUTSIDE_NS = 2.0
# The tools work at the slow corner, where the cells take nearly twice as long as they typically do.
# Unless the outside's time grows with them, the ports end up setting the typical period.
_SLOW_OUTSIDE_NS = 4.3

# Synthesis needs some period before anything has been measured. Its result does not depend on it.
_FIRST_GUESS_NS = 20.0
_CLOCK_STEP_PS = 50

# The aims of placement and of repair. Without --period, each is a share of the least period that
# the stage before it found. With one, each leaves room for the wires and skew that it cannot see.
# A placement that aims beyond its reach spends a twelfth more area on buffers, and gains nothing.
_SHARES_OF_LAST = (1.17, 1.0)
_SHARES_OF_GIVEN = (0.85, 0.95)


@dataclass(frozen=True, kw_only=True)
class Timing:
    """The periods of a build, as far as its finished stages have settled them.

    Attributes:
        clock_ns: What each analysis is made at. The layout does not depend on it.
        placement_aim_ns: What placement works towards, with an ideal clock.
        repair_aim_ns: What timing repair works towards, once the clock has its tree.
        outside_aim_ns: The time that both leave to the logic outside.
        hold_margin_ns: The hold slack that repair leaves.
    """

    clock_ns: float
    placement_aim_ns: float
    repair_aim_ns: float
    outside_aim_ns: float
    hold_margin_ns: float = 0.1

    @classmethod
    def before_synthesis(cls, plan: Plan) -> Self:
        """The periods to start with."""
        clock_ns = plan.period or _FIRST_GUESS_NS
        placement, repair = (round(clock_ns * share, 2) for share in _SHARES_OF_GIVEN)
        return cls(
            clock_ns=clock_ns,
            placement_aim_ns=placement,
            repair_aim_ns=repair,
            outside_aim_ns=OUTSIDE_NS if plan.period else _SLOW_OUTSIDE_NS,
        )

    def after(self, stage: str, plan: Plan, least_ns: float) -> Self:
        """The periods once ``stage`` has found that every corner works at ``least_ns``."""
        changes = {}
        # The gds stage checks the clock, so it may not move it.
        if not plan.period and stage != "gds":
            steps = round(1000 * least_ns) // _CLOCK_STEP_PS + 1
            changes["clock_ns"] = steps * _CLOCK_STEP_PS / 1000
            if stage == "synthesis":
                changes["placement_aim_ns"] = round(least_ns * _SHARES_OF_LAST[0], 2)
            if stage == "placement":
                changes["repair_aim_ns"] = round(least_ns * _SHARES_OF_LAST[1], 2)
        # No sooner, so that a build with another margin resumes from the placement.
        if stage == "placement" and plan.hold_margin is not None:
            changes["hold_margin_ns"] = plan.hold_margin
        return replace(self, **changes)
