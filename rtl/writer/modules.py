"""One module as Verilog text."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from textwrap import fill, indent

from . import docstrings
from .assignments import Priority
from .drivers import Clocked, Logic
from .expressions import TRUE, Bits, Compound, Expression, joined, whole
from .hierarchy import Scope
from .identifiers import Names
from .signals import Memory, Wire
from .text import COLUMNS, Group, Printer, literal, span, statement

# The comments on ports start no further right than this, unless they must, and are this wide.
_COMMENT_COLUMN, _COMMENT_WIDTH = 56, 72


def module_name(scope: Scope) -> str:
    """The top's name, and then those of the instances that lead to ``scope``."""
    return "__".join(unit.name for unit in scope.unit.lineage)


def comment(text: str) -> str:
    """``text`` as lines of comment."""
    return "".join(f"// {line}".rstrip() + "\n" for line in docstrings.plain(text).splitlines())


class ModuleWriter:
    """Writes declarations, assignments, clocked blocks, instances and then the unused bits."""

    def __init__(self, scope: Scope) -> None:
        self._scope, self._names = scope, scope.names
        self._print = Printer(scope.names.__getitem__, scope.is_signed)
        self._spare_names = Names([*scope.names.values(), *(u.name for u in scope.unit.lineage)])
        # The names that take the low bits of a sum, and their widths.
        self._dropped: dict[str, int] = {}

    def text(self) -> str:
        """The module, after its component's docstring."""
        scope, drivers = self._scope, self._scope.drivers.items()
        body = [
            "\n".join(self._assign(w, d) for w, d in drivers if isinstance(d, Logic)),
            *(self._block(each, d) for each, d in drivers if isinstance(d, Clocked)),
            *map(self._instance, scope.children),
        ]
        # These follow from what the body has read.
        unused = "\n".join(self._unused())
        head = [*map("\n".join, (self._labels(), self._declarations())), *self._tables()]
        return (
            comment(docstrings.module_comment(scope.unit.fragment.origins or ()))
            + f"module {module_name(scope)}(\n{self._ports()});\n"
            + "\n\n".join(part for part in (*head, *body, unused) if part)
            + "\nendmodule\n"
        )

    def _ports(self) -> str:
        ports = self._scope.ports
        lines = [
            f"  {self._declared(wire, 'output ' if is_output else 'input  ')},"
            for wire, is_output in ports.items()
        ]
        lines[-1] = lines[-1].removesuffix(",")
        column = min(max(map(len, lines)), _COMMENT_COLUMN)
        text = ""
        for line, wire in zip(lines, ports, strict=True):
            remark = comment(fill(docstrings.plain(wire.comment), _COMMENT_WIDTH))
            remark = indent(remark, " " * (column + 2)).lstrip()
            text += f"{line:{column}}  {remark}".rstrip() + "\n"
        return text

    def _declared(self, wire: Wire, direction: str = "") -> str:
        is_register = isinstance(self._scope.drivers.get(wire), Clocked)
        others = {name: value for name, value in wire.attributes.items() if name != "keep"}
        attributes = _attributes(others) if is_register else ""
        kind = ("reg  " if is_register else "wire ") + "signed " * self._scope.is_signed(wire)
        return f"{attributes}{direction}{kind}{span(wire.width)}{self._names[wire]}"

    def _nets(self) -> dict[str, Wire]:
        """A wire of each name: the ports, and then the others."""
        found: dict[str, Wire] = {}
        for each, name in self._names.items():
            if isinstance(each, Wire):
                found.setdefault(name, each)
        return found

    def _labels(self) -> Iterator[str]:
        for label, value in self._print.labels.items():
            number = literal(value.width, value.value)
            yield f"  localparam [{value.width - 1}:0] {label} = {number};"

    def _declarations(self) -> Iterator[str]:
        for each in self._scope.drivers:
            if isinstance(each, Memory):
                data, attributes = each.instance._data, _attributes(each.instance._attrs)
                words = f"{self._names[each]} [0:{data.depth - 1}]"
                yield f"  {attributes}reg  {span(data.shape)}{words};"
        for wire in self._nets().values():
            if wire not in self._scope.ports:
                yield f"  {self._declared(wire)};"
        for name, width in self._dropped.items():
            yield f"  wire {span(width)}{name};"

    def _tables(self) -> Iterator[str]:
        """A table is a case statement, as ASIC tools ignore a memory's initial contents.

        They make logic of it, and FPGA tools make a block RAM of it.
        """
        for memory in (each for each in self._scope.unit.memories if each.is_table):
            data, name = memory.instance._data, self._names[memory]
            bits, index = (data.depth - 1).bit_length(), self._spare_names.take("index")
            cases = [(literal(bits, at), entry) for at, entry in enumerate(data.init) if entry]
            yield (
                f"  function {span(data.shape)}{name}(input {span(bits)}{index});\n"
                f"    case ({index})\n"
                + "".join(
                    f"      {case}: {name} = {literal(data.shape, entry)};\n"
                    for case, entry in (*cases, ("default", 0))
                )
                + "    endcase\n  endfunction"
            )

    def _assign(self, wire: Wire | Memory, logic: Logic) -> str:
        assert isinstance(wire, Wire)
        target, value = self._names[wire], self._print(logic.value)
        if logic.dropped:
            name = self._spare_names.take(f"unused_below_{target}")
            self._dropped[name], target = logic.dropped, f"{{{target}, {name}}}"
        elif self._scope.is_signed(wire):
            value = Group("$signed(", [value], ")")
        return statement(2, f"assign {target} =", value)

    def _block(self, each: Wire | Memory, block: Clocked) -> str:
        events = f"posedge {self._print(block.clock)}"
        match block.reset:
            case Compound(_, "~", (line,)):
                events += f" or negedge {self._print(line)}"
            case Bits() as line:
                events += f" or posedge {self._print(line)}"
        # Yosys looks for this on the block. On the register it would only keep the unused bits.
        keep = "(* keep *) " * (isinstance(each, Wire) and "keep" in each.attributes)

        (target, shared), *runs = block.targets
        lines = self._chain(target, shared)
        if runs:
            lines += ["    else begin" if shared else "    begin"]
            lines += [indent(line, "  ") for run in runs for line in self._chain(*run)]
            lines += ["    end"]
        return "\n".join([f"  {keep}always @({events})", *lines])

    def _chain(self, target: Expression, choices: Priority) -> list[str]:
        """``if`` and ``else if`` for each of ``choices``."""
        lines, start = [], f"{self._print.target(target)} <="
        for index, (condition, value) in enumerate(choices):
            guard, text = "else " * bool(index), self._print(value)
            if condition != TRUE:
                guard = Group(f"{guard}if (", [self._condition(condition)], ") ").at(4)
            if len(f"    {guard}{start} {text};") <= COLUMNS or not guard:
                lines.append(statement(4, guard + start, text))
            else:
                lines += [f"    {guard.rstrip()}", statement(6, start, text)]
        return lines

    def _condition(self, condition: Expression) -> str | Group:
        match condition:
            case Compound(_, "~", (Bits() as line,)):
                return f"!{self._print(line)}"
        return self._print(condition)

    def _instance(self, child: Scope) -> str:
        pins = []
        for wire, is_output in child.ports.items():
            tied = self._scope.ties.get(wire, whole(wire))
            text = self._names[wire] if is_output else self._print(tied, cast=False)
            pins.append("    " + Group(f".{child.names[wire]}(", [text], ")").at(4))
        return f"  {module_name(child)} {self._names[child.unit]} (\n" + ",\n".join(pins) + "\n  );"

    def _unused(self) -> Iterator[str]:
        """A wire for the bits of each net that nothing reads. Linters know it by its name."""
        for name, wire in self._nets().items():
            read = self._print.read.get(name, 0)
            if not self._scope.ports.get(wire) and read.bit_count() < wire.width:
                bits, place = [], 0
                for level, run in groupby(f"{read:0{wire.width}b}"[::-1]):
                    width = len(list(run))
                    bits += [Bits(width, wire, place)] if level == "0" else []
                    place += width
                idle, spare = joined(bits), self._spare_names.take(f"unused_{name}")
                yield statement(2, f"wire {span(idle.width)}{spare} =", self._print(idle))


def _attributes(attributes: Mapping[str, object]) -> str:
    words = (
        f'{name} = "{v}"' if isinstance(v, str) else f"{name} = {v}"
        for name, v in attributes.items()
    )
    return f"(* {', '.join(words)} *)\n  " if attributes else ""
