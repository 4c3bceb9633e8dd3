"""A design's options. Each is declared once, and its flag, parameter and sweep axis follow."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any


class DesignError(ValueError):
    """The options describe no core that can be built."""


class Automatic(int):
    """A default that the engine may replace, and can tell from the same number given on purpose."""


@dataclass(frozen=True)
class Option:
    """A switch, a number or a text, as its default shows.

    Attributes:
        help: What its flag does. A switch's flag gives the value that is not the default.
        values: The numbers that it takes, unless the engine checks them itself.
        noun: What a message calls a number, or a design's description a switch that is thrown.
        unit: What follows a number in a message.
        sweep: The values that a sweep tries when it is given none.
        parse: Gives a text its one spelling, or raises ``ValueError``.
        metavar: What stands for a text in the command line's help.
    """

    default: Any
    help: str
    values: Sequence[int] = ()
    noun: str = ""
    unit: str = ""
    sweep: Sequence[int] = ()
    parse: Callable[[str], str] | None = None
    metavar: str = "NAME"

    @property
    def is_switch(self) -> bool:
        """Whether it is on or off."""
        return isinstance(self.default, bool)

    def check(self, name: str, value: object) -> None:
        """Raises :class:`DesignError` unless the option ``name`` can have ``value``."""
        if self.is_switch and type(value) is not bool:
            raise DesignError(f"{name} must be True or False, not {value!r}")
        if self.values:
            check_number(self.noun or name.replace("_", " "), value, self.values, self.unit)


def option(default: Any, help: str, **details: Any) -> Any:
    """A field of a dataclass of options. The arguments are those of :class:`Option`."""
    return field(default=default, metadata={"option": Option(default, help, **details)})


def options_of(*groups: type) -> dict[str, Option]:
    """The options in these dataclasses, by name."""
    return {each.name: each.metadata["option"] for group in groups for each in fields(group)}


def flag(name: str, value: object = True) -> str:
    """The command line's word for giving ``value`` to the option ``name``."""
    return ("--no-" if value is False else "--") + name.replace("_", "-")


def flags(options: Mapping[str, object]) -> Iterator[str]:
    """The command line's words for all these ``options``."""
    for name, value in options.items():
        yield from [flag(name, value)] if isinstance(value, bool) else [flag(name), str(value)]


def check_number(noun: str, value: object, values: Sequence[int], unit: str = "") -> None:
    """Raises :class:`DesignError` unless ``value`` is an integer among ``values``."""
    if type(value) not in (int, Automatic) or value not in values:
        allowed = f"from {span(values)}" if isinstance(values, range) else listed(values)
        raise DesignError(f"{noun} must be {allowed}{unit}, not {value!r}")


def span(values: range) -> str:
    """As in "1 to 8"."""
    return f"{values[0]} to {values[-1]}"


def listed(items: Iterable[object], conjunction: str = "or") -> str:
    """As in "2, 4 or 8"."""
    *others, last = map(str, items)
    return f"{', '.join(others)} {conjunction} {last}" if others else last


@dataclass(frozen=True, kw_only=True)
class Width:
    """The size of a core whose operands are numbers. Each engine has its own limits."""

    width: int = option(0, "the operands' bits")


@dataclass(frozen=True, kw_only=True)
class GcdOptions:
    """What every integer engine offers. An inverse-only core needs an odd second operand."""

    constant_time: bool = option(False, "build no early exit")
    inverse_only: bool = option(False, "keep one coefficient: smaller, but gives no GCD")


@dataclass(frozen=True, kw_only=True)
class Scaling:
    """What an engine offers whose coefficients can start at any number."""

    with_scale: bool = option(False, "a request can scale the inverse", noun="with a scale")


#: The options that say nothing of which engine is meant.
COMMON_OPTIONS = options_of(Width, GcdOptions)
