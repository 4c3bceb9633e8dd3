"""Following an engine's jobs from its ports."""

from collections.abc import Sequence

from amaranth.hdl import Const, Signal, Value

from ...host.sim.netlist import netlist
from ...model import Design
from ...rtl.lib.logic import all_equal
from ..lib.harness import Copy, Harness
from .lemmas import lemmas_for


class JobMonitor:
    """Watches one copy of an engine, and states the lemmas about its sequencing.

    Attributes:
        lemmas: The engine's.
        reset_seen: There has been a reset since power-up. Until then nothing is claimed.
        busy: A request has been accepted, and neither its result nor a reset has ended the job.
        started: Both of those.
        request: The fields of that request, with constants for those that a modulus fixes.
        age: The clock edges from that request until its result is offered, the first included.
    """

    def __init__(self, h: Harness, design: Design, core: Copy) -> None:
        m, ports = h.m, netlist(design)
        self.reset_seen = Signal(name=f"{core.name}_reset_seen")
        self.busy = Signal(name=f"{core.name}_busy")
        self.started = self.reset_seen & self.busy
        self.age = Signal(range(ports.max_cycles + 2), name=f"{core.name}_age")
        held = {
            field.name: Signal(field.width, name=f"{core.name}_held_{field.name}")
            for field in ports.request
        }
        self.request: dict[str, Value] = {**held}
        if modulus := design.built_in_modulus:
            self.request |= {"b": Const(modulus, design.width), "operand_bits": Const(design.width)}

        with m.If(core["rst"]):
            m.d.sync += [self.reset_seen.eq(1), self.busy.eq(0)]
        with m.Elif(core["result_valid"] & core["result_ready"]):
            m.d.sync += self.busy.eq(0)
        with m.Elif(core["request_valid"] & core["request_ready"]):
            m.d.sync += [self.busy.eq(1), self.age.eq(1)]
            m.d.sync += [field.eq(core[f"request_{name}"]) for name, field in held.items()]
        with m.Elif(self.busy & ~core["result_valid"]):
            m.d.sync += self.age.eq(self.age + 1)

        self._h, self._core, self.lemmas = h, core, lemmas_for(design)
        self._state({"ready": core["request_ready"] == ~self.busy})
        self._state({"showing": core["engine.offering_copy1"] == core["result_valid"]})
        self._state(self.lemmas.one_copy(core, self.busy))

    def follow_age(self) -> None:
        """Also states the lemmas that a claim about ``age`` needs."""
        self._state(self.lemmas.on_time(self._core, self.age))

    def _state(self, facts: dict[str, Value]) -> None:
        with self._h.m.If(self.reset_seen):
            for name, fact in facts.items():
                self._h.lemma(f"{self._core.name}_{name}", fact)


def copies_agree(core: Copy) -> Value:
    """Whether all copies of a one-shot engine's two flags agree. The wipe's copies read them."""
    busy, offering = (core.matching(rf"engine\.{flag}_copy\d+") for flag in ("busy", "offering"))
    return all_equal(busy) & all_equal(offering)


def one_core(
    design: Design, induction: int | None = None, reach: int | None = None, cut: Sequence[str] = ()
) -> tuple[Harness, Copy, JobMonitor]:
    """A harness with one watched core. The engine's lemmas give any depth that is left out."""
    lemmas = lemmas_for(design)
    induction = lemmas.settling() if induction is None else induction
    reach = lemmas.reach() if reach is None else reach
    h = Harness(netlist(design).verilog, induction=induction, reach=reach, cut=cut)
    core = h.place("core")
    return h, core, JobMonitor(h, design, core)
