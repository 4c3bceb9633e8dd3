"""The one description of a design, shared by the model, the generator and the tools."""

from dataclasses import dataclass

MIN_WIDTH = 8
MAX_WIDTH = 4096
ENGINES = ("pm",)
FACTORS = (2, 4, 8)

#: Why odd factor 2 has no constant-time mode, for every place that refuses one.
NO_BOUND = "constant time needs odd factor 4 or 8: no iteration bound is known for factor 2"


class DesignError(ValueError):
    """The options describe no core that can be built."""


@dataclass(frozen=True, kw_only=True)
class Design:
    """An engine, its width and its options.

    Attributes:
        engine: ``"pm"``, the plus-minus algorithm at one iteration per clock.
        width: The operands' width in bits.
        even: The largest power of two that one iteration divides out of an even value.
        odd: The largest power of two that it divides out of the sum or difference of odd ones.
        constant_time: Build no early exit. Otherwise each request chooses, if ``odd`` is not 2.
        inverse_only: Keep only the first operand's coefficient. The second operand must be odd.
        late_selects: Compute every branch, then choose. Off, the branches share one adder.
        precomputed_control: Choose each branch a cycle early, from a narrow copy of the datapath.
    """

    engine: str = "pm"
    width: int
    even: int = 4
    odd: int = 4
    constant_time: bool = False
    inverse_only: bool = False
    late_selects: bool = True
    precomputed_control: bool = True

    def __post_init__(self) -> None:
        if self.engine not in ENGINES:
            raise DesignError(f"engine must be {' or '.join(ENGINES)}, not {self.engine!r}")
        if type(self.width) is not int or not MIN_WIDTH <= self.width <= MAX_WIDTH:
            raise DesignError(
                f"width must be from {MIN_WIDTH} to {MAX_WIDTH} bits, not {self.width!r}"
            )
        for name in ("even", "odd"):
            factor = getattr(self, name)
            if type(factor) is not int or factor not in FACTORS:
                raise DesignError(f"the {name} factor must be 2, 4 or 8, not {factor!r}")
        for name in ("constant_time", "inverse_only", "late_selects", "precomputed_control"):
            if type(getattr(self, name)) is not bool:
                raise DesignError(f"{name} must be True or False, not {getattr(self, name)!r}")
        if self.constant_time and not self.has_bound:
            raise DesignError(NO_BOUND)

    @property
    def has_bound(self) -> bool:
        """Whether a worst-case iteration count is proved, so that constant time is possible."""
        return self.odd != 2

    @property
    def has_mode(self) -> bool:
        """Whether each request chooses between constant and variable time."""
        return self.has_bound and not self.constant_time

    @property
    def timing(self) -> str:
        """The kinds of time that a job can take, in words."""
        if self.has_mode:
            return "constant or variable"
        return "constant" if self.constant_time else "variable"

    def __str__(self) -> str:
        traits = [
            f"{self.engine} engine",
            f"{self.width} bits",
            f"factors ({self.even}, {self.odd})",
            f"{self.timing} time",
            "inverse only" if self.inverse_only else "both coefficients",
        ]
        if not self.late_selects:
            traits.append("no late selects")
        if not self.precomputed_control:
            traits.append("no precomputed control")
        return ", ".join(traits)
