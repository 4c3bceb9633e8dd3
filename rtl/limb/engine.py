# amaranth: UnusedElaboratable=no
"""The ``limb`` engine's two streams and two RAMs, around its loop."""

from amaranth.hdl import Cat, Module, Mux, ShapeLike, Signal
from amaranth.lib import data

from ...model import Design, Status
from ...model.limb import schedule
from ...model.limb.schedule import ARRANGEMENTS, FETCHED, LIMB_BITS
from ..gcd.engine import ITERATION_BITS, drive_status
from ..interface import Engine
from ..lib.eraser import Eraser
from ..lib.logic import delayed_by
from ..lib.ram import Ram
from .loader import LimbLoader
from .loop import LimbLoop
from .reciprocal import LimbReciprocal
from .sequencer import LimbSequencer
from .unloader import LimbUnloader


class LimbEngine(Engine):
    """Inverts a number in constant time. It keeps its numbers in RAM, as limbs of 16 bits.

    A job is one request for each limb, the lowest first, and its answer is as many results. The
    wipe that follows them, or a reset, makes the engine zero the RAM that it has used.

    Ports:
        request.a: A limb of the number to invert, which may be larger than b.
        request.b: That limb of the modulus, which must be odd.
        request.operand_bits: With the first transfer, 0 for the full width, or a width that both
            operands fit. It alone sets the job's cycles, and may not exceed the core's width.
        request.scale: That limb of a number that multiplies the inverse. It may not exceed b. Send
            1, not 0, for none.
        request.last: High with the request's last transfer. Any higher limbs count as zeros.
        result.status: The same in all of a job's transfers. 0 OK. 1 NO_INVERSE: the GCD is above
            1. 2 BAD_OPERANDS: the request breaks a rule of its fields. 3 NOT_CONVERGED: the loop
            ran out of iterations.
        result.x: A limb of the inverse of a times any scale, in [0, b), or 0 unless the status is
            OK. There are as many as the request had, but no more than the core's width has.
        result.iterations: The passes of 16 divsteps that the job's width has called for.
        result.last: High with the highest limb. The core then clears itself for the next job, and
            takes no request until it has.
    """

    TITLE = "a modular inversion"

    def __init__(self, design: Design) -> None:
        super().__init__(design)
        self.max_cycles = schedule.cycles(design, design.worst_case())

    @staticmethod
    def request_layout(design: Design) -> data.StructLayout:
        fields: dict[str, ShapeLike] = {"a": LIMB_BITS, "b": LIMB_BITS}
        fields["operand_bits"] = range(design.width + 1)
        if design.with_scale:
            fields["scale"] = LIMB_BITS
        return data.StructLayout({**fields, "last": 1})

    @staticmethod
    def result_layout(design: Design) -> data.StructLayout:
        fields = {"status": Status, "x": LIMB_BITS, "iterations": ITERATION_BITS, "last": 1}
        return data.StructLayout(fields)

    def latency_lines(self) -> list[str]:
        design = self.design
        widths = [bits for bits in (256, 384, 521, 1024, 2048, 3072) if bits < design.width]
        return [
            "From the request's last transfer to the result's first, by the job's width alone:",
            *(
                f"  {schedule.cycles(design, design.worst_case(bits), bits)} at {bits} bits"
                for bits in (*widths, design.width)
            ),
        ]

    def cycles(self, iterations: int) -> range:
        """Those of a job at the full width."""
        return self.cycles_at(iterations, 0)

    def cycles_at(self, iterations: int, operand_bits: int) -> range:
        count = schedule.cycles(self.design, iterations, operand_bits)
        return range(count, count + 1)

    def build(self, m: Module) -> None:
        design, request, result = self.design, self.request, self.result
        shape = ARRANGEMENTS[design.multipliers]
        depth = shape.depth(design.width)
        m.submodules.loader = loader = LimbLoader(design, self.request_layout(design))
        m.submodules.reciprocal = reciprocal = LimbReciprocal()
        m.submodules.sequencer = sequencer = LimbSequencer(design)
        m.submodules.loop = loop = LimbLoop(design)
        m.submodules.unloader = unloader = LimbUnloader(design)
        m.submodules.eraser = eraser = Eraser(depth)
        m.submodules.number_ram = numbers = Ram(width=loop.numbers.shape().size, depth=depth)
        m.submodules.modulus_ram = modulus = Ram(width=len(loop.modulus), depth=depth)

        # Loading, the passes and unloading follow each other, and each gives zeros when idle.
        eraser.write(m, numbers, eraser.writing, Cat(loader.numbers) | Cat(loop.numbers))
        eraser.write(m, modulus, loader.writing, loader.numbers.f[: len(loop.modulus)])
        m.d.comb += [
            eraser.writing.eq(loader.writing | loop.writing),
            eraser.address.eq(Mux(loader.writing, loader.address, loop.address)),
            numbers.read_address.eq(sequencer.address | unloader.address),
            modulus.read_address.eq(
                delayed_by(m, "line", sequencer.address, shape.summed - FETCHED)
            ),
        ]

        m.d.comb += [
            request.ready.eq(~eraser.busy & ~loader.loaded),
            loader.taken.eq(request.valid & request.ready),
            loader.operands.eq(self.operands),
            reciprocal.load.eq(loader.is_lowest),
            reciprocal.limb.eq(loader.lowest_modulus),
            sequencer.start.eq(loader.start),
            sequencer.bits.eq(loader.bits),
            loop.slot.eq(sequencer.slot),
            loop.stored.eq(numbers.read_data),
            loop.modulus.eq(modulus.read_data),
            loop.reciprocal.eq(reciprocal.reciprocal),
        ]

        status = Signal(Status)
        drive_status(m, status, loader.bad, loop.unfinished, loop.no_inverse, "sync")
        m.d.comb += [
            unloader.start.eq(loop.finished),
            unloader.last_limb.eq(loader.last_limb),
            unloader.stored.eq(numbers.read_data),
            unloader.takes_e.eq(loop.takes_e),
            unloader.is_ok.eq(status == Status.OK),
            unloader.ready.eq(result.ready),
            result.valid.eq(unloader.valid),
            self.answer.status.eq(status),
            self.answer.x.eq(unloader.limb),
            self.answer.iterations.eq(sequencer.iterations),
            self.answer.last.eq(unloader.last),
        ]
