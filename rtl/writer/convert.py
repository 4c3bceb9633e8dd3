"""From an Amaranth design to Verilog.

Amaranth's own output goes through a netlist of single bits, which loses the ports, the conditions
and most names, and takes minutes on a wide core. This writes from the statements themselves, and
``formal/equivalence.py`` proves that the two agree.
"""

from collections.abc import Sequence

from amaranth.hdl import Elaboratable, Fragment, Signal

from .hierarchy import Scope, hierarchy
from .modules import ModuleWriter, comment, module_name


def to_verilog(design: Elaboratable | Fragment, top: str, ports: Sequence[Signal]) -> str:
    """The module ``top`` and those below it, whose names all start with ``top``.

    Raises:
        NotImplementedError: The design has a construct that no engine has needed, such as ``//``.
    """
    return "\n".join(_module(scope, top) for scope in hierarchy(design, top, ports).walk())


def _module(scope: Scope, top: str) -> str:
    text = ModuleWriter(scope).text()
    if not scope.path or all(memory.is_table for memory in scope.unit.memories):
        return text
    # This leaves out the RAMs' modules, so that a user's own can take their names.
    macro = f"{top}__EXTERNAL_RAM"
    advice = comment(f"Define {macro} to supply {module_name(scope)} yourself.")
    return f"{advice}`ifndef {macro}\n{text}`endif\n"
