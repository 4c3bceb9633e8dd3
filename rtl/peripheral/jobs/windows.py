"""A job whose numbers lie whole in the registers' windows."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import ClassVar

from amaranth.hdl import Module, Mux, Value

from ..control import JobControl
from ..register_file import RegisterFile
from .binding import JobBinding, show_verdict


class WindowBinding(JobBinding):
    """The job of an engine whose request and result are one transfer each.

    The result is not taken until the next start, so it needs no copy.
    """

    #: The register of each field of the result, where their names differ. One that is named after
    #: an output of the engine shows that instead, and does so while the job runs.
    RESULTS: ClassVar[Mapping[str, str]] = {}

    def window_bits(self) -> dict[str, int]:
        bits = {name: field.width for name, field in self.engine.request_layout(self.design)}
        results = self.engine.result_layout(self.design)
        return bits | {self.RESULTS.get(name, name): field.width for name, field in results}

    @abstractmethod
    def request(self, m: Module, registers: RegisterFile) -> Mapping[str, Value]:
        """The fields of the engine's request. Each window has the name of the field that it fills.

        The registers hold whole words, and so can hold more than the engine's ports do. The request
        must then be one that the engine flags, unless :meth:`result` sees to that.
        """

    def result(
        self, m: Module, registers: RegisterFile, control: JobControl
    ) -> Mapping[str, Value]:
        """The fields of the result that the registers show."""
        payload = self.engine.result.payload
        return {name: payload[name] for name, _ in payload.shape()}

    def connect_handshakes(self, m: Module, registers: RegisterFile, control: JobControl) -> None:
        engine = self.engine
        m.d.comb += [
            control.request_ready.eq(engine.request.ready),
            control.result_valid.eq(engine.result.valid),
            engine.request.valid.eq(control.starting),
            engine.result.ready.eq(control.starting),
        ]

    def connect_data(self, m: Module, registers: RegisterFile, control: JobControl) -> None:
        fields, request = self.request(m, registers), self.engine.request.payload
        m.d.comb += [request[name].eq(fields[name]) for name, _ in request.shape()]

        # The result shows until the next start, which the engine does not see if it is refused.
        result, answered = self.result(m, registers, control), control.answered
        # Until the engine has taken the request, its outputs are the last job's.
        begun = answered | (control.busy & ~control.starting)
        for name in result:
            if name == "status":
                continue
            register = self.RESULTS.get(name, name)
            if register in self.engine.OUTPUTS:
                shown = Mux(begun, getattr(self.engine, register), 0)
            else:
                shown = Mux(answered, result[name], 0)
            m.d.comb += getattr(registers, register).eq(shown)
        show_verdict(m, registers, control, result["status"])
