"""One peripheral's registers in SystemRDL 2.0, from which tools make UVM models and documents."""

from collections.abc import Iterable, Iterator

from ....model.registers import WORD_BITS, WORD_BYTES, Access, Field
from ..block import Peripheral
from .mapped import MappedRegister, mapped_registers, summary

_PREAMBLE = "// `xgcd registers` writes this file, so do not edit it."
# The keywords and reserved words that Verilog lacks, and that can therefore name a module.
_KEYWORDS = """
    abstract accesstype addressingtype addrmap all alternate boolean bothedge compact component
    componentwidth encode external false field fullalign hw internal level mem na nonsticky number
    onreadtype onwritetype precedencetype r rclr regalign regfile rset ruser rw rw1 signal sw true
    w w1 wclr woclr woset wot wr wset wuser wzc wzs wzt
"""
# With swwel, the hardware can hold off a write. With swmod, it is told of each one.
_PROPERTIES = {
    Access.READ: ("sw = r", "hw = w"),
    Access.COMMAND: ("sw = w", "hw = r"),
    Access.ALWAYS: ("sw = rw", "hw = r"),
    Access.IDLE: ("sw = rw", "hw = r", "swwel"),
    Access.STOPPED: ("sw = rw", "hw = r", "swwel"),
    Access.PUSH: ("sw = w", "hw = r", "swmod"),
    Access.POP: ("sw = r", "hw = w", "onread = ruser"),
}
_STREAMS = (Access.PUSH, Access.POP)


def systemrdl(peripheral: Peripheral, name: str) -> str:
    """An address map, for a system's own to instantiate. ``name`` is that of a Verilog module."""
    properties = [
        f"name = {_string(name)}",
        f"desc = {_string(summary(peripheral))}",
        "littleendian",
        f"default regwidth = {WORD_BITS}",
    ]
    body = _statements(properties)
    for register in mapped_registers(peripheral):
        for instance, reset in _instances(register):
            body += ["", *_register(register, instance, reset)]
    body += ["", "STATUS.INTERRUPT->enable = INTERRUPT.ENABLE;"]
    escape = "\\" * (name in _KEYWORDS.split())
    return "\n".join([_PREAMBLE, *_block(f"addrmap {escape}{name}", body), ""])


def _instances(register: MappedRegister) -> Iterator[tuple[str, int]]:
    """The name and place of each instance, and its reset value.

    An array has one reset value, so words that differ in theirs are an instance each.
    """
    name, resets = register.name, register.resets
    if len(set(resets)) > 1:
        for place, reset in enumerate(resets):
            yield f"{name}_{place} @ 0x{register.offset + WORD_BYTES * place:04X}", reset
    elif register.is_array:
        yield f"{name}[{len(resets)}] @ 0x{register.offset:04X} += {WORD_BYTES}", resets[0]
    else:
        yield f"{name} @ 0x{register.offset:04X}", resets[0]


def _register(register: MappedRegister, instance: str, reset: int) -> list[str]:
    properties = [f"desc = {_string(register.description)}"]
    if register.access in (Access.COMMAND, *_STREAMS):
        properties.append("donttest")  # A test of its bits would start, feed or drain a job.
    body = _statements(properties)
    for field in register.fields:
        body += _field(field, register, reset)
    return _block("external reg" if register.access in _STREAMS else "reg", body, f" {instance}")


def _field(field: Field, register: MappedRegister, reset: int) -> list[str]:
    access = ("sw = r", "hw = na") if register.is_constant else _PROPERTIES[register.access]
    properties = [f"desc = {_string(field.meaning)}", *access]
    if register.access is Access.COMMAND:
        properties.append("singlepulse" if field.width == 1 else "swmod")
    if (register.name, field.name) == ("STATUS", "INTERRUPT"):
        properties.append("nonsticky intr")
    instance = f" {field.name}[{field.offset + field.width - 1}:{field.offset}]"
    if not field.mask & register.unsettled:
        instance += f" = 0x{(reset & field.mask) >> field.offset:X}"
    return _block("field", _statements(properties), instance)


def _block(head: str, body: list[str], instance: str = "") -> list[str]:
    return [f"{head} {{", *(line and f"    {line}" for line in body), f"}}{instance};"]


def _statements(properties: Iterable[str]) -> list[str]:
    return [f"{each};" for each in properties]


def _string(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
