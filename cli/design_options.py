"""The options that describe a design, shared by every command that takes one."""

import shlex
from argparse import SUPPRESS, ArgumentTypeError, Namespace
from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any

from ..model import PRESETS, Design, DesignError
from ..model.design import adjusted
from ..model.engines import DEFAULT_IN_COMMANDS, ENGINES, OPTIONS, engines_for, owners, whose
from ..model.jobs import JobKind
from ..model.options import COMMON_OPTIONS, flag, flags, listed, span
from ..model.presets import preset_key
from ..model.top_level import BUS_NAMES
from .arguments import Parser, UsageError, count, positive


def add_design_options(parser: Parser, job: JobKind[Any, Any] | None = None) -> None:
    """Add an option for each field of a design. One that is not given is ``None``.

    With a ``job`` the help leaves out the engines for other jobs. Their options are still read, so
    that the error can name the command that runs them.
    """
    shown = engines_for(job) if job else list(ENGINES)
    summaries = "; ".join(f"{name} {ENGINES[name].summary}" for name in shown)
    widths: dict[range, list[str]] = {}
    for name in shown:
        if allowed := ENGINES[name].widths:
            widths.setdefault(allowed, []).append(name)
    limits = "; ".join(f"{span(each)} for {listed(names, 'and')}" for each, names in widths.items())

    group = parser.add_argument_group("design")
    group.add_argument("--preset", metavar="NAME", help="a design from `xgcd presets`")
    group.add_argument(
        "--engine",
        choices=ENGINES,
        metavar="{" + ",".join(shown) + "}",
        help=f"{summaries} (default {DEFAULT_IN_COMMANDS})",
    )
    group.add_argument("--width", type=count, metavar="N", help=f"the operands' bits: {limits}")
    for name in OPTIONS:
        if name != "width":
            add_option(group.add_argument, name, hidden=not set(owners(name)) & set(shown))


def add_option(add_argument: Callable[..., object], name: str, *, hidden: bool = False) -> None:
    """Add the flag for one of the engines' options."""
    option = OPTIONS[name]
    purpose = option.help if name in COMMON_OPTIONS else f"{', '.join(owners(name))}: {option.help}"
    reading: dict[str, Any] = {"type": count, "metavar": "N"}
    if option.is_switch:
        reading = {"action": "store_const", "const": not option.default}
    elif option.parse:
        reading = {"type": _argument_type(option.parse), "metavar": option.metavar}
    elif isinstance(option.values, range):
        purpose += f", {span(option.values)}"
    elif option.values:
        reading = {"type": count, "choices": option.values}
    else:
        reading["type"] = positive
    word = flag(name, reading.get("const"))
    add_argument(word, dest=name, help=SUPPRESS if hidden else purpose, **reading)


def _argument_type(parse: Callable[[str], str]) -> Callable[[str], str]:
    def parsed(text: str) -> str:
        try:
            return parse(text)
        except ValueError as error:
            raise ArgumentTypeError(str(error)) from None

    return parsed


def add_bus_option(add_argument: Callable[..., object], default: str | None) -> None:
    """Add ``--bus``."""
    add_argument(
        "--bus",
        choices=["none", *BUS_NAMES],
        default=default,
        help="put registers on this bus (none: plain valid/ready streams)",
    )


def given_options(args: Namespace) -> dict[str, Any]:
    """The fields of a design that the command line sets."""
    options = {name: getattr(args, name, None) for name in ("engine", *OPTIONS)}
    return {name: value for name, value in options.items() if value is not None}


def chosen_engine(options: Mapping[str, Any], default: str = DEFAULT_IN_COMMANDS) -> str:
    """The engine that ``options`` name, or else one that has such options, or the ``default``."""
    telling = [name for name in options if name != "engine" and name not in COMMON_OPTIONS]
    engine: str = options.get("engine", default)
    reason = ""
    if telling and "engine" not in options:
        first = min(telling, key=lambda name: len(owners(name)))
        engine = default if default in owners(first) else owners(first)[0]
        reason = f", which {flag(first, options[first])} calls for"
    for name in telling:
        if engine not in owners(name):
            given = flag(name, options[name])
            raise UsageError(f"{given} is an option of {whose(name)}, not of {engine}{reason}")
    return engine


def named_design(args: Namespace) -> Design | None:
    """The design that a preset, a width, a modulus or a ring names, or ``None`` without any."""
    options = given_options(args)
    if args.preset is None:
        if not options.keys() & {"modulus", *(each.size_option for each in ENGINES.values())}:
            return None
        engine = chosen_engine(options)
        if "width" in options and not ENGINES[engine].widths:
            size = _size_words(engine)
            raise UsageError(f"the {engine} engine has no --width: its size follows from {size}")
        options["engine"] = engine
        return Design(**options)
    preset = PRESETS.get(preset_key(args.preset))
    if preset is None:
        raise UsageError(f"there is no preset {args.preset!r}: choose from {', '.join(PRESETS)}")
    try:
        _check_fits(options, preset, args.preset)
        return adjusted(asdict(preset), options)
    except (UsageError, DesignError) as error:
        raise UsageError(f"{error}; {_without_preset(preset, options, error)}") from None


def required_design(args: Namespace, plea: str) -> Design:
    """The design that is named. Without one, the error is ``plea`` and the ways to name one."""
    if design := named_design(args):
        return design
    engine = chosen_engine(given_options(args))
    has_preset = any(preset.engine == engine for preset in PRESETS.values())
    raise UsageError(f"{plea}, with {'--preset NAME or ' * has_preset}{_size_words(engine)}")


def spelt_out(design: Design) -> str:
    """The options that name ``design``, with each number of its engine."""
    return shlex.join(flags({"engine": design.engine, **design.named_options}))


def _size_words(engine: str) -> str:
    name = ENGINES[engine].size_option
    return f"{flag(name)} {'NAME' if OPTIONS[name].parse else 'N'}"


def _check_fits(options: Mapping[str, Any], preset: Design, name: str) -> None:
    """A preset's engine and numbers make it what it is. A switch only adds or leaves out a part.

    A modulus takes the place of the preset's own, and of its width.
    """
    free = ("modulus", "width") if "modulus" in options else ()
    for field, fixed in {"engine": preset.engine, **preset.options}.items():
        if not isinstance(fixed, bool) and field not in free and options.get(field, fixed) != fixed:
            given = f"{flag(field)} {options[field]}"
            raise UsageError(
                f"{given} contradicts --preset {name}, which has {flag(field)} {fixed}"
            )
    chosen_engine({"engine": preset.engine, **options})


def _without_preset(preset: Design, options: Mapping[str, Any], error: Exception) -> str:
    """The options for a design like ``preset`` with ``options``, or else for the preset alone.

    If there is no such design, and ``error`` has not said why, that comes first.
    """
    try:
        engine = chosen_engine(options, preset.engine)
        own = ENGINES[engine].options
        base = {n: v for n, v in asdict(preset).items() if n in own or n in COMMON_OPTIONS}
        if "ring" in options:
            base = {n: v for n, v in base.items() if n not in own}  # Its numbers follow the ring.
        changed = adjusted(base, {**options, "engine": engine})
    except (UsageError, DesignError) as cause:
        is_foreign = not options.keys() <= {"engine", *COMMON_OPTIONS, *preset.options}
        reason = "" if is_foreign or str(cause) == str(error) else f"{cause}; "
        return f"{reason}the preset stands for: {spelt_out(preset)}"
    return f"without the preset, give: {spelt_out(changed)}"
