"""An argument parser whose errors are one line long, and that knows our negative numbers."""

import argparse
import re
from collections.abc import Iterable
from typing import Any, NoReturn

from ..host.errors import InputError
from ..host.notation.numbers import parse_integer, quote
from ..host.notation.rounding import check_argument
from ..model.moduli import FIELD_PRIMES, NAME_PATTERN
from ..model.notation.integers import abridge
from ..model.options import flag

#: How numbers are written, for a command's help.
NUMBERS_HELP = (
    "A number is decimal, 0x hex, bytes as in 00:c5:3b, a Verilog literal, or an expression such "
    f"as 2^255-19. These curves name their primes: {', '.join(FIELD_PRIMES)}. "
    "NAME-order is a curve's group order."
)


class UsageError(Exception):
    """The command line asks for something impossible."""


class Parser(argparse.ArgumentParser):
    """Takes no abbreviations, so that a new option never breaks a script."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, **options)
        # On its own, argparse takes -0x1f, -ff, -x^2 and -p256 for options.
        self._negative_number_matcher = re.compile(rf"-([0-9a-fx(']|{NAME_PATTERN})", re.IGNORECASE)

    def parse_known_args(
        self, args: Iterable[str] | None = None, namespace: Any = None
    ) -> tuple[Any, list[str]]:
        """A list of positional arguments goes on after any option that interrupts it."""
        namespace, rest = super().parse_known_args(None if args is None else list(args), namespace)
        for action in self._get_positional_actions():
            if action.nargs == "*" and rest:
                # parse_intermixed_args would do, but it takes no subcommands and drops a "--".
                others = Parser(add_help=False)
                others.add_argument("words", nargs="*")
                more, rest = argparse.ArgumentParser.parse_known_args(others, rest)
                setattr(namespace, action.dest, [*getattr(namespace, action.dest), *more.words])
        return namespace, rest

    def parse_args(self, args: Iterable[str] | None = None, namespace: Any = None) -> Any:
        """Words left over are often the rest of an operand that the shell has split."""
        namespace, rest = self.parse_known_args(args, namespace)
        if rest:
            is_option = re.match("--|-[a-z]$", rest[0])
            advice = "see --help" if is_option else "put quotes around an argument that has spaces"
            self.error(f"unrecognized arguments: {abridge(' '.join(rest))}; {advice}")
        return namespace

    def error(self, message: str) -> NoReturn:
        raise UsageError(message)


def given(args: argparse.Namespace, names: Iterable[str]) -> dict[str, Any]:
    """Those of the options ``names`` that the command line sets."""
    return {name: value for name in names if (value := getattr(args, name)) is not None}


def refuse(args: argparse.Namespace, names: Iterable[str], use: str) -> None:
    """Raises :class:`UsageError` if it sets any of them, since they are for another ``use``."""
    for name in given(args, names):
        raise UsageError(f"{flag(name)} is for {use}")


def add_hex_option(parser: Parser, numbers: str) -> None:
    """Add ``--hex``, which applies to ``numbers``."""
    parser.add_argument(
        "--hex", action="store_true", help=f"read {numbers} as hex, even without 0x"
    )


def operand(name: str, text: str, *, hexadecimal: bool) -> int:
    """The value of the argument ``name``. It is read after the options, as ``--hex`` may follow."""
    try:
        value = parse_integer(text, hexadecimal=hexadecimal)
    except InputError as error:
        raise InputError(f"{name} = {error}") from None
    if not hexadecimal:
        check_argument(name, text)
    return value


def integer(text: str) -> int:
    """The type of an option that takes an integer to which ``--hex`` does not apply."""
    try:
        return parse_integer(text)
    except InputError:
        raise argparse.ArgumentTypeError(
            f"{quote(text)} is not a whole number like 64, 0x40 or 2^6, with no leading zero"
        ) from None


def count(text: str) -> int:
    """The same for a small integer."""
    value = integer(text)
    if value.bit_length() > 64:
        raise argparse.ArgumentTypeError(f"{quote(text)} is far too large")
    return value


def positive(text: str) -> int:
    """The type of an option that takes a small integer from 1 up."""
    if (value := count(text)) < 1:
        raise argparse.ArgumentTypeError(f"{quote(text)} is less than 1")
    return value
