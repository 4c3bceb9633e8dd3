"""The one description of a design, shared by the model, the generator and the tools."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from typing import Any

from .bounds import Budget
from .engines import DEFAULT_IN_PYTHON, ENGINES, OPTIONS, AllOptions, whose
from .engines.description import Description, GcdDescription
from .jobs import JobKind
from .notation.modulus import modulus_value
from .options import Automatic, DesignError, check_number, listed


@dataclass(frozen=True, kw_only=True)
class _EngineName:
    engine: str = DEFAULT_IN_PYTHON


@dataclass(frozen=True, kw_only=True)
class Design(AllOptions, _EngineName):
    """An ``engine`` and its options, which that engine's module in ``model/engines`` declares.

    Another engine's options must keep their defaults.

    Raises:
        DesignError: There is no such core.
    """

    def __post_init__(self) -> None:
        if self.engine not in list(ENGINES):
            raise DesignError(f"engine must be {listed(ENGINES)}, not {self.engine!r}")
        engine = self.description
        for name, option in OPTIONS.items():
            option.check(name, getattr(self, name))
        settled = engine.settle(self)
        for name, option in OPTIONS.items():
            value = settled.get(name, getattr(self, name))
            if value != option.default and name not in engine.options and name not in settled:
                raise DesignError(f"{name} is an option of {whose(name)}, not of {self.engine}")
            object.__setattr__(self, name, int(value) if isinstance(value, Automatic) else value)
        if engine.widths:
            check_number("width", self.width, engine.widths, " bits")
        if self.constant_time and self.no_bound:
            raise DesignError(self.no_bound)

    @property
    def description(self) -> Description:
        """What its engine says about itself."""
        return ENGINES[self.engine]

    @property
    def job(self) -> JobKind[Any, Any]:
        """The kind of job that it does."""
        return self.description.job

    @property
    def options(self) -> dict[str, Any]:
        """Its engine's options and their values, in the order of the fields."""
        return {name: getattr(self, name) for name in OPTIONS if name in self.description.options}

    @property
    def changes(self) -> list[str]:
        """The names of the fields that are not at their defaults."""
        return [field.name for field in fields(self) if getattr(self, field.name) != field.default]

    @property
    def named_options(self) -> dict[str, Any]:
        """Those that name it: the thrown switches, and every number, since defaults can move."""
        return {
            name: value
            for name, value in self.options.items()
            if name in self.changes or (value and not isinstance(value, bool))
        }

    @property
    def built_in_modulus(self) -> int | None:
        """The one modulus that the core works with, or ``None`` if each request brings its own."""
        return modulus_value(str(self.modulus)) if self.modulus else None

    @property
    def no_bound(self) -> str | None:
        """Why no worst-case iteration count is proved, if none is."""
        gap = self.description.no_bound
        return gap.reason if gap and gap.options.items() <= vars(self).items() else None

    @property
    def has_bound(self) -> bool:
        """Whether constant time is possible."""
        return self.no_bound is None

    @property
    def has_mode(self) -> bool:
        """Whether each request chooses between constant and variable time."""
        return self.has_bound and not self.constant_time

    @property
    def has_montgomery(self) -> bool:
        """Whether each request chooses between a plain inverse and one in Montgomery form."""
        engine = self.description
        return isinstance(engine, GcdDescription) and engine.has_montgomery(self)

    @property
    def has_ram(self) -> bool:
        """Whether it has memories, which it overwrites itself after a wipe."""
        return self.description.has_ram(self)

    @property
    def has_debug(self) -> bool:
        """Whether its peripheral can have the debug mode, which shows numbers in registers."""
        return "debug_stop" in self.job.registers.registers and not self.has_ram

    @property
    def budget(self) -> Budget:
        """The iterations that an integer engine allows a job."""
        if not isinstance(engine := self.description, GcdDescription):
            raise ValueError(f"the {self.engine} engine has no budget of iterations")
        return engine.budget(self)

    @property
    def timing(self) -> str:
        """The kinds of time that a job can take, in words."""
        if self.has_mode:
            return "constant or variable"
        return "constant" if self.constant_time else "variable"

    @property
    def tuning(self) -> str:
        """The engine's own numbers, in words. It is empty for an engine that has none."""
        return tuning.words(self) if (tuning := self.description.tuning) else ""

    def worst_case(self, operand_bits: int = 0) -> int:
        """The iterations that the budget allows a job with these ``operand_bits``, good or bad."""
        is_narrowed = 0 < operand_bits < self.width and not self.modulus
        return self.budget.iterations(operand_bits if is_narrowed else self.width)

    def model(self, request: Any) -> Any:
        """What the golden model answers to a request of its kind of job."""
        return self.description.model(self, request)

    def describe(self, *, tuning: bool = True, shown: Callable[[str], str] = str) -> str:
        """The design in words.

        Args:
            tuning: Include the engine's own numbers.
            shown: What its ring or its modulus is passed through.
        """
        traits = (each for each in self.job.traits(self, shown) if tuning or each != self.tuning)
        thrown = (OPTIONS[name].noun for name in self.changes if type(vars(self)[name]) is bool)
        return ", ".join(filter(None, [f"{self.engine} engine", *traits, *thrown]))

    def __str__(self) -> str:
        return self.describe()


def adjusted(base: Mapping[str, Any], options: Mapping[str, Any]) -> Design:
    """The fields ``base`` with ``options``. An automatic number that no longer fits is dropped.

    So is the width, if ``options`` have a modulus for it to follow.
    """
    if options.get("modulus"):
        base = {name: value for name, value in base.items() if name != "width"}
    try:
        return Design(**{**base, **options})
    except DesignError:
        automatic = {name for name, each in OPTIONS.items() if isinstance(each.default, Automatic)}
        return Design(**{**{n: v for n, v in base.items() if n not in automatic}, **options})
