"""What the buses' checkers share."""

from dataclasses import dataclass, replace

from amaranth.hdl import Cat, Mux, Signal, Value

from ...lib.harness import Harness


class Reset:
    """A synchronous reset, which may come at any time.

    Attributes:
        now: It is asserted.
        seen: It was asserted in some earlier cycle.
        over: It has been seen, and is not asserted. Only then does a bus transfer anything.
    """

    def __init__(self, h: Harness, now: Value) -> None:
        self.now = now
        self.seen = Signal(name="reset_seen")
        self.over = self.seen & ~now
        h.m.d.sync += self.seen.eq(self.seen | now)


@dataclass(frozen=True, eq=False, kw_only=True)
class Traffic:
    """The reads or the writes on a bus.

    Attributes:
        begins: High for one cycle of each transfer, in which the slave has all of ``request``.
        request: The address and, for a write, the data and then the strobes.
        offered: The slave is offering a response.
        error: That response is an error.
        data: The bus's read data, whether offered or not. Writes have none.
    """

    begins: Value
    request: Value
    offered: Value
    error: Value
    data: Value | None = None

    def split(self, writing: Value, payload: Value) -> tuple["Traffic", "Traffic"]:
        """The reads and the writes, on a bus where they share their lines and their address."""
        reads = replace(self, begins=self.begins & ~writing, offered=self.offered & ~writing)
        writes = replace(self, begins=self.begins & writing, offered=self.offered & writing)
        return reads, replace(writes, request=Cat(self.request, payload), data=None)


def claim_patience(h: Harness, name: str, reset: Reset, waiting: Value, patience: int) -> None:
    """Claims that ``waiting`` holds for at most ``patience`` cycles on end."""
    waited = Signal(range(patience + 2), name=f"{name}_waited")
    h.m.d.sync += waited.eq(Mux(reset.over & waiting, waited + 1, 0))
    h.claim(name, waited <= patience)
