"""The options of ``xgcd sweep`` that say which designs to compare."""

import re
from argparse import ArgumentTypeError, Namespace
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from ..asic.sweep import space
from ..asic.sweep.names import SWITCHES
from ..host.notation.numbers import quote
from ..model import PRESETS, Design, DesignError
from ..model.engines import ENGINES, owners, whose
from ..model.notation.modulus import spell_modulus
from ..model.options import COMMON_OPTIONS, flag, listed
from ..model.presets import preset_key
from .arguments import Parser, UsageError, count
from .console import say


def add_design_lists(parser: Parser) -> None:
    """An option for each field of a design, which takes a list or is a switch."""
    group = parser.add_argument_group("designs")

    def add_list(name: str, item: Callable[[str], list[Any]], purpose: str) -> None:
        group.add_argument(
            flag(name),
            action="extend",
            type=lambda text: [value for word in text.split(",") for value in item(word.strip())],
            metavar="LIST",
            help=purpose,
        )

    add_list("preset", _one_of(list(PRESETS), preset_key), "designs from `xgcd presets`")
    engines = ", ".join(space.SWEPT_ENGINES)
    add_list("engine", _one_of(list(ENGINES)), f"of {engines} (all that the options fit)")
    add_list("width", _numbers, f"operand bits ({space.DEFAULT_WIDTH})")
    add_list("modulus", _modulus, f"names or numbers to build into {whose('modulus')}, or `none`")
    for name in space.SWEPT_OPTIONS:
        if name not in (*COMMON_OPTIONS, *SWITCHES, "modulus"):
            add_list(name, _numbers, f"for {whose(name)}")
    for name, default in SWITCHES.items():
        owner = "every" if name in COMMON_OPTIONS else f"each {listed(owners(name))}"
        group.add_argument(
            flag(name, not default),
            dest=name,
            action="store_const",
            const=[not default],
            help=f"for {owner} design",
        )
    switches = [name.replace("_", "-") for name in SWITCHES]
    add_list("vary", _one_of(switches), "switches to try both on and off, such as late-selects")


def given_axes(args: Namespace) -> dict[str, list[Any]]:
    """The values that the command line gives to each field of a design."""
    given = {name: getattr(args, name) for name in ("engine", *space.SWEPT_OPTIONS)}
    axes = {name: list(dict.fromkeys(values)) for name, values in given.items() if values}
    for switch in dict.fromkeys(args.vary or ()):
        name = switch.replace("-", "_")
        if name in axes:
            raise UsageError(f"--vary {switch} contradicts the option that fixes it")
        axes[name] = [SWITCHES[name], not SWITCHES[name]]
    return axes


def chosen_designs(args: Namespace) -> list[Design]:
    """Every combination that can be built. Standard error tells of the others."""
    designs, refusals = space.designs(
        given_axes(args), [PRESETS[name] for name in args.preset or ()]
    )
    if args.mode == "constant":
        refusals += [design.no_bound for design in designs if design.no_bound]
        designs = [design for design in designs if design.has_bound]
        if not designs:
            raise UsageError(refusals[-1])
    elif args.mode == "variable" and all(design.constant_time for design in designs):
        raise UsageError("--mode variable contradicts a sweep of constant-time designs")
    for reason, number in Counter(refusals).items():
        say(f"leaving out {number} of the combinations: {reason}")
    return designs


def _one_of(
    known: Sequence[str], key: Callable[[str], str] = str.lower
) -> Callable[[str], list[str]]:
    def parse(word: str) -> list[str]:
        if key(word) not in known:
            raise ArgumentTypeError(f"{quote(word)} is not one of {', '.join(known)}")
        return [key(word)]

    return parse


def _modulus(word: str) -> list[str]:
    try:
        return ["" if word.lower() == "none" else spell_modulus(word)]
    except DesignError as error:
        raise ArgumentTypeError(str(error)) from None


def _numbers(word: str) -> list[int]:
    if re.search(r".[-\N{EN DASH};\s]", re.sub(r"\s*\.\.\s*", "..", word)):
        raise ArgumentTypeError(
            f"{quote(word)} may be several numbers: write a list or a range as in 64,128 or 1..4"
        )
    first, is_range, last = word.partition("..")
    least, most = count(first), count(last if is_range else first)
    if not 0 <= most - least < space.MAX_DESIGNS:
        raise ArgumentTypeError(f"the range {quote(word)} is empty or far too long")
    return list(range(least, most + 1))
