"""The facts about the plain engine's registers that its proofs need."""

from amaranth.hdl import Value

from ..lib.harness import Copy
from ..ports.lemmas import Lemmas


class PlainLemmas(Lemmas):
    def settling(self) -> int:
        return 1

    def one_copy(self, core: Copy, busy: Value) -> dict[str, Value]:
        return {"started": core["engine.started"] == busy}


LEMMAS = PlainLemmas
