"""Reading the signals out of generated Verilog, for the benches and the proofs to reach."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ...model.top_level import TOP

_MODULE = re.compile(r"(?ms)^module (\w+)(.*?)^endmodule")
_SIGNAL = re.compile(
    r"(?m)^  (input|output|) *(wire|reg) +(signed )?(?:\[(\d+):0\] )?(\w+)(?: \[0:(\d+)\])?"
)


@dataclass(frozen=True)
class Declaration:
    """A signal or a RAM.

    Attributes:
        scope: The instances that lead to it from the top.
        direction: ``input`` or ``output``, or empty if it is no port.
        is_register: A clock edge assigns all of it. A RAM is not one.
        width: In bits. For a RAM, that of each word.
        words: How many a RAM has, or else 0.
    """

    scope: tuple[str, ...]
    name: str
    direction: str
    is_register: bool
    width: int
    signed: bool
    words: int

    @property
    def path(self) -> str:
        """Its scope and name, such as ``engine.counter.count``."""
        return ".".join([*self.scope, self.name])


@dataclass(frozen=True)
class VerilogModule:
    """One module's text, and what it declares. The generator writes one for each instance."""

    scope: tuple[str, ...]
    body: str
    declarations: tuple[Declaration, ...]


def module_of(scope: Iterable[str]) -> str:
    """The writer's name for the module that these instances lead to from the top."""
    return "__".join([TOP, *scope])


def modules(verilog: str) -> Iterator[VerilogModule]:
    """Each module of a generated file."""
    for module, body in _MODULE.findall(verilog):
        scope = tuple(module.split("__")[1:])
        found = (
            Declaration(
                scope,
                name,
                direction,
                is_register=kind == "reg" and not last_word,
                width=int(top_bit or 0) + 1,
                signed=bool(signed),
                words=int(last_word or -1) + 1,
            )
            for direction, kind, signed, top_bit, name, last_word in _SIGNAL.findall(body)
        )
        yield VerilogModule(scope, body, tuple(found))


def declared(verilog: str) -> Iterator[Declaration]:
    """What all of its modules declare."""
    return (each for module in modules(verilog) for each in module.declarations)
