"""Which names Verilog takes, for a user's module and for what is inside it."""

import re
from collections import Counter
from collections.abc import Collection, Iterable

from ...model import DesignError

MAX_NAME_LENGTH = 64

# IEEE 1800-2017, annex B, and the classes of its built-in package. Many tools read every file as
# SystemVerilog, and these include Verilog's own keywords.
_RESERVED = """
    accept_on alias always always_comb always_ff always_latch and assert assign assume automatic
    before begin bind bins binsof bit break buf bufif0 bufif1 byte case casex casez cell chandle
    checker class clocking cmos config const constraint context continue cover covergroup
    coverpoint cross deassign default defparam design disable dist do edge else end endcase
    endchecker endclass endclocking endconfig endfunction endgenerate endgroup endinterface
    endmodule endpackage endprimitive endprogram endproperty endsequence endspecify endtable
    endtask enum event eventually expect export extends extern final first_match for force foreach
    forever fork forkjoin function generate genvar global highz0 highz1 if iff ifnone ignore_bins
    illegal_bins implements implies import incdir include initial inout input inside instance int
    integer interconnect interface intersect join join_any join_none large let liblist library
    local localparam logic longint macromodule mailbox matches medium modport module nand negedge
    nettype new nexttime nmos nor noshowcancelled not notif0 notif1 null or output package packed
    parameter pmos posedge primitive priority process program property protected pull0 pull1
    pulldown pullup pulsestyle_ondetect pulsestyle_onevent pure rand randc randcase randsequence
    rcmos real realtime ref reg reject_on release repeat restrict return rnmos rpmos rtran rtranif0
    rtranif1 s_always s_eventually s_nexttime s_until s_until_with scalared semaphore sequence
    shortint shortreal showcancelled signed small soft solve specify specparam static std string
    strong strong0 strong1 struct super supply0 supply1 sync_accept_on sync_reject_on table tagged
    task this throughout time timeprecision timeunit tran tranif0 tranif1 tri tri0 tri1 triand trior
    trireg type typedef union unique unique0 unsigned until until_with untyped use uwire var
    vectored virtual void wait wait_order wand weak weak0 weak1 while wildcard wire with within wor
    xnor xor
"""
# Verilator keeps the first for itself, and Icarus the others.
_KEYWORDS = frozenset([*_RESERVED.split(), "TOP", "bool", "wone", "wreal"])


class Names:
    """Hands out the names in one module, each once. None is a keyword, or among ``taken``."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = set(taken)
        self._tries = Counter[str]()

    def take(self, wanted: str) -> str:
        """``wanted``, or the nearest name that is free."""
        stem = name = re.sub(r"\W", "_", wanted, flags=re.ASCII) + "_" * (wanted in _KEYWORDS)
        while name in self._taken:
            self._tries[stem] += 1
            name = f"{stem}_{self._tries[stem] + 1}"
        self._taken.add(name)
        return name


def check_module_name(name: str, ports: Collection[str]) -> None:
    """Raises :class:`DesignError` unless every tool takes ``name`` for a module with ``ports``."""
    if len(name) > MAX_NAME_LENGTH:
        raise DesignError(
            f"the top name has {len(name)} characters; the limit is {MAX_NAME_LENGTH}"
        )
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
        raise DesignError(
            f"the top name {name!r} must be ASCII letters, digits and _, and not start with a digit"
        )
    if name in _KEYWORDS:
        raise DesignError(f"the top name {name!r} is a reserved word in Verilog or its simulators")
    if name in ports:
        raise DesignError(f"the top name {name!r} is also the name of one of its ports")
