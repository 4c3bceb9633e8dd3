"""What to harden, how, and how far."""

from dataclasses import dataclass, fields

from ...host import InputError
from ...model import Design
from ...model.options import flag

STAGES = ("synthesis", "placement", "global-routing", "routing", "gds")

#: The least and the most for each number, and its unit.
_RANGES = {
    "period": (1, 1000, "ns"),
    "utilisation": (10, 95, "%"),
    "die": (50, 20_000, "µm a side"),
    "hold_margin": (0, 2, "ns"),
    "simulate": (1, 1_000_000, "jobs"),
}


@dataclass(frozen=True, kw_only=True)
class Plan:
    """All that decides a build's result. Each field but the design is an option of ``xgcd asic``.

    Attributes:
        period: The clock's period in ns. Without one, the flow chooses it from what it measures.
        utilisation: The share of the core that the synthesised cells fill, in percent.
        die: The width and height in µm, in place of a utilisation.
        hold_margin: The hold slack in ns that repair leaves for the routes to use up.
        stop_after: One of ``STAGES``.
        simulate: How many jobs to run through the last stage's netlist, against the model.
    """

    design: Design
    bus: str = "none"
    top: str = "xgcd"
    period: float | None = None
    utilisation: int | None = None
    die: tuple[int, int] | None = None
    hold_margin: float | None = None
    stop_after: str = STAGES[-1]
    simulate: int | None = None

    def __post_init__(self) -> None:
        for name, (least, most, unit) in _RANGES.items():
            given = getattr(self, name)
            for value in given if isinstance(given, tuple) else [given]:
                if value is not None and not least <= value <= most:
                    raise InputError(
                        f"{flag(name)} must be from {least} to {most} {unit}, not {value}"
                    )
        if self.stop_after not in STAGES:
            raise InputError(f"the stages are {', '.join(STAGES)}, not {self.stop_after!r}")
        if self.die and self.utilisation:
            raise InputError("give either --die or --utilisation: each follows from the other")
        if self.simulate and self.bus != "none":
            raise InputError(f"--simulate drives a core's own streams, not the {self.bus} bus")

    @property
    def options(self) -> dict[str, object]:
        """Those that are not at their defaults, as on the command line."""
        values = {**vars(self), "die": self.die and "x".join(map(str, self.die))}
        defaults = {each.name: each.default for each in fields(self) if each.name != "design"}
        return {name: values[name] for name in defaults if values[name] != defaults[name]}
