"""SystemRDL and CMSIS-SVD as other people's readers understand them, in one form."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from cmsis_svd.parser import SVDParser
from lxml import etree
from systemrdl import RDLCompiler, warnings
from systemrdl.messages import MessagePrinter


@dataclass
class Word:
    """One address. ``fields`` has each field's mask, and ``reset`` holds in the ``known`` bits."""

    name: str
    fields: dict
    is_readable: bool
    is_writable: bool
    consumes: bool
    pulses: int
    reset: int
    known: int

    @property
    def mask(self):
        return sum(self.fields.values())


class _Strict(MessagePrinter):
    def print_message(self, severity, text, src_ref):
        raise AssertionError(f"{severity.name}: {text}")


def compile_rdl(text):
    """The top address map. Any warning, even one that is off by default, fails the test."""
    compiler = RDLCompiler(message_printer=_Strict(), warning_flags=warnings.ALL)
    with TemporaryDirectory() as folder:
        path = Path(folder, "map.rdl")
        path.write_text(text, encoding="utf-8")
        compiler.compile_file(str(path))
        return compiler.elaborate().top


def parse_svd(text):
    """The only peripheral. The text must fit the schema that it names."""
    tree = etree.fromstring(text.encode()).getroottree()
    (peripheral,) = SVDParser(tree).get_device(xml_validation=True).get_peripherals()
    return peripheral


def rdl_mask(field):
    return (1 << field.width) - 1 << field.lsb


def rdl_words(top):
    """Each word, by its offset."""
    words = {}
    for register in top.registers(unroll=True):
        assert register.get_property("regwidth") == 32
        fields = register.fields()
        resets = {field.lsb: field.get_property("reset") for field in fields}
        words[register.absolute_address] = Word(
            name=register.get_path_segment(),
            fields={field.inst_name: rdl_mask(field) for field in fields},
            is_readable=register.has_sw_readable,
            is_writable=register.has_sw_writable,
            consumes=all(field.get_property("onread") for field in fields),
            pulses=sum(rdl_mask(field) for field in fields if field.get_property("singlepulse")),
            reset=sum((reset or 0) << place for place, reset in resets.items()),
            known=0xFFFFFFFF - sum(rdl_mask(f) for f in fields if resets[f.lsb] is None),
        )
    return words


def svd_words(peripheral):
    """Each word, by its offset."""
    words = {}
    for register in peripheral.get_registers():
        fields = register.get_fields()
        masks = {field.name: (1 << field.bit_width) - 1 << field.bit_offset for field in fields}
        assert register.size == 32 and register.address_offset not in words
        assert {(f.access, f.read_action) for f in fields} == {
            (register.access, register.read_action)
        }
        words[register.address_offset] = Word(
            name=register.name,
            fields=masks,
            is_readable="read" in register.access.value,
            is_writable="write" in register.access.value,
            consumes=register.read_action is not None,
            pulses=sum(masks[field.name] for field in fields if field.modified_write_values),
            reset=register.reset_value,
            known=register.reset_mask,
        )
    return words
