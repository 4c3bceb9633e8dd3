"""The backend that needs no compiler: Amaranth's own simulator."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, nullcontext

from amaranth.hdl import Const, Shape
from amaranth.lib.data import Layout
from amaranth.lib.wiring import Component
from amaranth.sim import Simulator, SimulatorContext

from ..tools.files import cannot_write
from .backend import Backend, Progress, Waveform, no_answer

_PERIOD = 10e-9
#: How often a core without a ``progress`` port has its cycles reported.
_REPORT_CYCLES = 64


class _Bench(Backend):
    """A test bench that idles until it is given a job, and is advanced until it answers."""

    def __init__(self, engine: Component, waveform: Waveform | None) -> None:
        self._engine = engine
        self._waveform = waveform
        self._unwritable: OSError | None = None
        self._counter = getattr(engine, "progress", Const(0))
        self._reports_cycles = not hasattr(engine, "progress")
        self._unreported: int | None = None
        self._job: tuple[Sequence[Mapping[str, int]], int] | None = None
        self._answer: tuple[list[dict[str, int]], int] | None = None
        self.request_widths = {name: field.width for name, field in engine.request.payload.shape()}
        self.max_cycles = engine.max_cycles
        self.simulator = Simulator(engine)
        self.simulator.add_clock(_PERIOD)
        self.simulator.add_testbench(self._serve)

    def exchange_many(
        self, requests: Sequence[Mapping[str, int]], results: int, progress: Progress | None = None
    ) -> tuple[list[dict[str, int]], int]:
        self._job = requests, results
        while self._job is not None:
            self.advance()
            count, self._unreported = self._unreported, None
            if progress and count is not None:
                progress(count)
        if self._answer is None:
            raise no_answer(self.max_cycles)
        return self._answer

    def advance(self) -> None:
        """Let time pass, up to the next event."""
        with self.writing():
            self.simulator.advance()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A block that may add to the waveform. Once one has failed to, every later one fails."""
        try:
            yield
        except OSError as error:
            if not self._waveform:
                raise
            self._unwritable = error
        if self._waveform and self._unwritable:
            raise cannot_write(self._waveform.name, self._unwritable)

    async def _serve(self, ctx: SimulatorContext) -> None:
        ctx.set(self._engine.result.ready, 1)
        while True:
            if self._job is not None:
                self._answer = await self._transact(ctx, *self._job)
                self._job = None
            await ctx.tick()

    async def _transact(
        self, ctx: SimulatorContext, requests: Sequence[Mapping[str, int]], results: int
    ) -> tuple[list[dict[str, int]], int] | None:
        for fields in requests:
            if not await self._send(ctx, fields):
                return None
        transfers = []
        for _ in range(results):
            if (transfer := await self._receive(ctx)) is None:
                return None
            transfers.append(transfer)
        return [fields for fields, _ in transfers], transfers[0][1]

    async def _send(self, ctx: SimulatorContext, fields: Mapping[str, int]) -> bool:
        """Whether the core took this request transfer in time."""
        request = self._engine.request
        ctx.set(request.payload, dict(fields))
        ctx.set(request.valid, 1)
        for _ in range(self.max_cycles):
            *_, accepted = await ctx.tick().sample(request.ready)
            if accepted:
                ctx.set(request.valid, 0)
                ctx.set(request.payload.as_value(), 0)
                return True
        return False

    async def _receive(self, ctx: SimulatorContext) -> tuple[dict[str, int], int] | None:
        """The next result transfer, if it comes in time, and the cycles that it was waited for."""
        result, allowed = self._engine.result, self.max_cycles
        cycles, deadline, seen = 0, allowed, ctx.get(self._counter)
        watched = (result.valid, result.payload.as_value(), self._counter)
        while cycles < deadline:
            *_, valid, payload, count = await ctx.tick().sample(*watched)
            cycles += 1
            if valid:
                return _unpack(result.payload.shape(), payload), cycles
            if count != seen:
                self._unreported = seen = count
                deadline = cycles + allowed
            elif self._reports_cycles and cycles % _REPORT_CYCLES == 0:
                self._unreported = cycles
        return None


def _unpack(layout: Layout, bits: int) -> dict[str, int]:
    """Each field as a plain number, even where its shape is an enumeration."""
    return {
        name: Const(bits >> field.offset, Shape.cast(field.shape)).value for name, field in layout
    }


@contextmanager
def _recording(bench: _Bench, waveform: Waveform) -> Iterator[None]:
    """Write ``waveform`` during the block. Only its own errors, not the block's, are its fault."""
    stack = ExitStack()
    try:
        with bench.writing():
            file = stack.enter_context(waveform.draft.open("w", encoding="utf-8"))
            stack.enter_context(bench.simulator.write_vcd(file))
        yield
    finally:
        with bench.writing():
            stack.close()


@contextmanager
def open_amaranth(engine: Component, waveform: Waveform | None) -> Iterator[Backend]:
    """Simulate ``engine``, writing a VCD file to ``waveform`` if there is one."""
    bench = _Bench(engine, waveform)
    with _recording(bench, waveform) if waveform else nullcontext():
        bench.advance()  # Python warns of a bench that was never started.
        yield bench
