"""The life of a job, as the registers show it."""

from amaranth.hdl import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out


class JobControl(wiring.Component):
    """Takes a job from ``start`` through the engine's two handshakes to ``done``.

    The job is then ``answered`` until the next start. A start that is ``unsupported`` never reaches
    the engine, and ends as ``refused``. ``ignored`` remembers an ``ignored_write``, or a start
    while busy.

    A ``streamed`` job is ``starting`` for as long as software takes to write its request. Since
    that may never end, another start replaces it. ``begins`` marks each start that counts.

    With ``debug``, the job is ``paused`` once ``cycles`` reaches ``stop``, until ``resume``.
    """

    def __init__(self, max_cycles: int, *, debug: bool, streamed: bool) -> None:
        self.debug, self.streamed = debug, streamed
        inputs = ("start", "acknowledge", "resume", "unsupported", "ignored_write")
        outputs = ("busy", "done", "paused", "interrupt", "answered", "refused", "ignored")
        super().__init__(
            {
                **{name: In(1) for name in (*inputs, "request_ready", "result_valid")},
                **{name: Out(1) for name in (*outputs, "starting")},
                **({"begins": Out(1)} if streamed else {}),
                "stop": In(32),
                "cycles": Out(max_cycles.bit_length()),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        running = Signal()
        m.d.comb += [
            self.busy.eq(self.starting | running),
            self.done.eq(self.answered | self.refused),
        ]
        committed = running if self.streamed else self.busy
        begins = self.start & ~committed
        if self.streamed:
            m.d.comb += self.begins.eq(begins)
        with m.If(self.acknowledge):
            m.d.sync += self.interrupt.eq(0)
        with m.If(self.ignored_write | (self.start & committed)):
            m.d.sync += self.ignored.eq(1)

        with m.If(begins):
            m.d.sync += [
                self.starting.eq(~self.unsupported),
                self.refused.eq(self.unsupported),
                self.interrupt.eq(self.unsupported),
                self.answered.eq(0),
                self.ignored.eq(0),
                self.cycles.eq(0),
            ]
        with m.If(self.starting & self.request_ready):
            m.d.sync += [self.starting.eq(0), running.eq(1)]
        with m.If(running & ~self.paused):
            m.d.sync += self.cycles.eq(self.cycles + 1)
            with m.If(self.result_valid):
                m.d.sync += [running.eq(0), self.answered.eq(1), self.interrupt.eq(1)]
            if self.debug:
                with m.Elif(self.cycles + 1 == self.stop):
                    m.d.sync += [self.paused.eq(1), self.interrupt.eq(1)]
        if self.debug:
            with m.If(self.paused & self.resume):
                m.d.sync += [self.paused.eq(0), self.interrupt.eq(0)]
        return m
