"""Following a limb engine's requests from its ports."""

from amaranth.hdl import Mux, Signal, Value

from ...host.sim.netlist import netlist
from ...model import Design
from ...model.limb.schedule import ARRANGEMENTS, limbs
from ..lib.harness import Copy, Harness
from ..ports.contract import job_bits

RAMS = ("engine.number_ram", "engine.modulus_ram")


def row_paths(design: Design) -> list[str]:
    """The modules that multiply. A claim that is not about numbers holds whatever they give."""
    return [f"engine.loop.row_{name}" for name in ARRANGEMENTS[design.multipliers].rows]


def control_harness(design: Design, *, induction: int, whole_job: bool) -> Harness:
    """A harness with neither arithmetic nor RAM. Its covers can reach a ``whole_job``.

    Without that they only reach the clearing, which in a wide core is already too long to search.
    """
    ports = netlist(design)
    clearing = ARRANGEMENTS[design.multipliers].depth(design.width) + 2
    reach = 4 + (clearing + ports.max_cycles) * whole_job
    return Harness(ports.verilog, induction=induction, reach=reach, cut=[*row_paths(design), *RAMS])


class RequestMonitor:
    """Watches the requests of one copy of the engine, and states the lemmas about its loader.

    Attributes:
        reset_seen: There has been a reset since power-up, or with ``any_wipe`` a job's end. Until
            then nothing is claimed.
        taken: The next edge takes a transfer of a request.
        waits: One is on offer, and is not taken.
        ends: The next edge ends any job, by a reset or by taking the last transfer of its result.
        sent: The transfers of this job's request so far, or one more than the core has limbs.
        busy: That request's last transfer has been taken.
        asked: The ``operand_bits`` of its first.
        bits: The job's width.
        last_limb: The place of the limb with which the result must end.
    """

    def __init__(self, h: Harness, design: Design, core: Copy, *, any_wipe: bool = False) -> None:
        m, room = h.m, limbs(design.width)
        self._h = h
        self.reset_seen, self.busy = Signal(name="reset_seen"), Signal(name="busy")
        self.sent = Signal(range(room + 2), name="sent")
        self.asked = Signal.like(core["request_operand_bits"], name="asked")
        self.taken = core["request_valid"] & core["request_ready"]
        self.waits = core["request_valid"] & ~core["request_ready"]
        self.ends = core["rst"] | core["result_valid"] & core["result_ready"] & core["result_last"]
        self.bits = job_bits(design, {"operand_bits": self.asked})
        self.last_limb = Mux(self.sent > room, room - 1, self.sent - self.sent.any())

        m.d.sync += self.reset_seen.eq(self.reset_seen | (self.ends if any_wipe else core["rst"]))
        self.keep(self.busy, core["request_last"], self.taken)
        self.keep(self.sent, self.sent + (self.sent <= room), self.taken)
        self.keep(self.asked, core["request_operand_bits"], self.taken & (self.sent == 0))
        self.lemmas(
            sent=(self.sent <= room + 1) & (self.sent.any() | ~(self.busy | self.asked.any())),
            loaded=core["engine.loader.loaded"] == self.busy,
            begun=core["engine.loader.begun"] == self.sent.any(),
            asked=core["engine.loader.asked_bits"] == self.asked,
            last_limb=core["engine.loader.last_limb"] == self.earlier(self.last_limb, 1),
            erased=~core["engine.eraser.erasing"] | core["engine.eraser.busy"],
            erased_first=~core["engine.eraser.busy"] | (self.sent == 0),
        )

    def keep(self, register: Signal, value: Value, when: Value | int = 1) -> None:
        """Makes ``register`` take ``value`` at each edge with ``when``, until the job ends."""
        with self._h.m.If(self.ends):
            self._h.m.d.sync += register.eq(register.init)
        with self._h.m.Elif(when):
            self._h.m.d.sync += register.eq(value)

    def earlier(self, value: Value, cycles: int) -> Value:
        """``value`` that many cycles ago, or 0 if a job has ended since."""
        for _ in range(cycles):
            self.keep(held := Signal(value.shape(), name="earlier"), value)
            value = held
        return value

    def assume(self, **facts: Value) -> None:
        """States what another proof shows to hold after the first reset."""
        with self._h.m.If(self.reset_seen):
            for name, fact in facts.items():
                self._h.assume(name, fact)

    def lemmas(self, **facts: Value) -> None:
        """States what holds after the first reset."""
        with self._h.m.If(self.reset_seen):
            for name, fact in facts.items():
                self._h.lemma(name, fact)
