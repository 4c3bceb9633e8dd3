"""Finding signals in generated Verilog, so that a bench can reach them."""

from typing import Any, NamedTuple

from ...host.sim.declarations import declared, module_of


class Location(NamedTuple):
    """A signal, and the instances that lead to it from the top."""

    path: tuple[str, ...]
    name: str

    @property
    def module(self) -> str:
        """The module that declares it. The generator writes one for each instance."""
        return module_of(self.path)

    def within(self, dut: Any) -> Any:
        """Its cocotb handle, below the top's."""
        handle = dut
        for name in (*self.path, self.name):
            handle = handle[name]
        return handle


def registers(verilog: str) -> list[Location]:
    """Every signal that a clock edge assigns. The generator declares no other as a ``reg``."""
    return [Location(each.scope, each.name) for each in declared(verilog) if each.is_register]


def memories(verilog: str) -> list[Location]:
    """Every array that a clock edge writes a word of."""
    return [Location(each.scope, each.name) for each in declared(verilog) if each.words]


def with_spoilt_collisions(verilog: str) -> str:
    """``verilog`` with RAMs that give a wrong word for a read of the one being written.

    Their contract allows that, but a simulator would give the old word.
    """
    read = "words[read_address]"
    spoilt = f"write_enable && write_address == read_address ? ~({read} ^ write_data) : {read}"
    assert verilog.count(read) == len(memories(verilog))
    return verilog.replace(read, spoilt)
