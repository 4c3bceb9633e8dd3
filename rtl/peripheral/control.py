"""The life of a job, as the registers show it."""

from amaranth.hdl import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out


class JobControl(wiring.Component):
    """Takes a job from ``start`` through the engine's two handshakes to ``done``.

    A ``streamed`` job is ``starting`` for as long as software takes to write its request. Since
    that may never end, another start replaces it. Only the debug mode pauses a job.

    Ports:
        start: Starts a job. It is ignored while busy, unless a streamed job is still starting.
        acknowledge: Clears the interrupt.
        resume: Ends a pause, and clears its interrupt.
        unsupported: High if the registers ask for what the engine lacks. A start then never
            reaches the engine, and ends as refused.
        ignored_write: Marks a write that the registers have held off.
        request_ready: While starting, says that the engine takes the last of the request.
        result_valid: High when the engine offers its result, or the last of it.
        collecting: High between the first and the last transfer of a result. ``cycles`` stops.
        stop: In the debug mode, the job pauses once ``cycles`` reaches this count.
        busy: High from a start until the engine answers.
        done: High while the job is answered or refused.
        paused: High from when ``cycles`` reaches ``stop``, until ``resume``.
        interrupt: Rises when a job is answered, refused or paused. It falls at an acknowledge, a
            resume, or the next job's start.
        answered: High from the engine's result until the next start.
        refused: High from an unsupported start until the next start.
        ignored: Remembers an ignored write or start, until a start that counts.
        starting: High from a start until the engine has the whole request.
        begins: Marks each start that counts.
        cycles: The cycles that the job has run since its request was taken, without pauses.
    """

    def __init__(self, max_cycles: int, *, debug: bool, streamed: bool) -> None:
        self.debug, self.streamed = debug, streamed
        inputs = ("start", "acknowledge", "resume", "unsupported", "ignored_write")
        outputs = ("busy", "done", "paused", "interrupt", "answered", "refused", "ignored")
        super().__init__(
            {
                **{name: In(1) for name in (*inputs, "request_ready", "result_valid")},
                "collecting": In(1),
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
            with m.If(~self.collecting):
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
