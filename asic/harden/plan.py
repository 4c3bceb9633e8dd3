"""What to harden, how, and how far."""

from dataclasses import dataclass, fields

from ...host import InputError
from ...model import Design
from ...model.jobs import GCD
from ...model.options import flag
from ...model.top_level import TOP
from ..tiny_tapeout.tiles import TILES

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
        period: The clock's period in ns. Without one, the flow finds the shortest that it can.
        utilisation: The share of the core that the synthesised cells fill, in percent.
        die: The width and height in µm, in place of a utilisation.
        tiles: A size of Tiny Tapeout's, in place of both. The macro is then that project's top
            module, on SPI.
        hold_margin: The hold slack in ns that repair leaves for the routes to use up.
        stop_after: One of ``STAGES``.
        simulate: How many jobs to run through the last stage's netlist, against the model.
    """

    design: Design
    bus: str = "none"
    top: str = TOP
    period: float | None = None
    utilisation: int | None = None
    die: tuple[int, int] | None = None
    tiles: str | None = None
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
        if self.tiles is not None and self.tiles not in TILES:
            raise InputError(f"the sizes of --tiles are {', '.join(TILES)}, not {self.tiles!r}")
        if self.tiles and (self.die or self.utilisation):
            raise InputError("--tiles sets the die, so it takes no --die or --utilisation")
        if self.tiles and self.bus not in ("none", "spi"):
            raise InputError(f"--tiles hardens a Tiny Tapeout project, on SPI and not {self.bus}")
        if self.simulate and not self.runs_jobs:
            raise InputError(
                f"--simulate drives the {self.design.engine} engine bare, and not on a bus"
            )

    @property
    def runs_jobs(self) -> bool:
        """Whether the flow can run jobs through the macro's pins, and so measure their power."""
        is_bare = self.bus == "none" and not self.tiles
        return is_bare or self.design.job is GCD

    @property
    def module(self) -> str:
        """The macro's name, which for a Tiny Tapeout project has their prefix."""
        from ..tiny_tapeout.top import top_name  # Amaranth is slow to import

        return top_name(self.top) if self.tiles else self.top

    @property
    def options(self) -> dict[str, object]:
        """Those that are not at their defaults, as on the command line."""
        values = {**vars(self), "die": self.die and "x".join(map(str, self.die))}
        defaults = {each.name: each.default for each in fields(self) if each.name != "design"}
        return {name: values[name] for name in defaults if values[name] != defaults[name]}
