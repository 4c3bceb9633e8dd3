"""What the integer engines have in common: their ports, and how their latency is stated."""

from amaranth.hdl import Module, ShapeLike, Value, signed, unsigned
from amaranth.lib import data

from ...model import Design, Status
from ..one_shot import OneShotEngine

#: Wide enough for any engine's count, so that a tighter bound changes no port.
ITERATION_BITS = 16


class GcdEngine(OneShotEngine):
    """An engine that finds an extended GCD, or just an inverse.

    Ports:
        request.a: The first operand, unsigned: the number to invert. It may be larger than b.
        request.b: The second operand, unsigned: the modulus. One of the two must be odd, and on
            an inverse-only core b must be.
        request.constant_time: 1 to run the worst-case count of iterations, whatever a and b are.
        request.operand_bits: 0 for the full width, or a width that both operands fit. It sets the
            worst-case count, and may not exceed the core's width.
        request.scale: Multiplies the coefficients. At most max(b, 1). Send 1, not 0, for none.
        request.iterations: The exact count of iterations to run, or 0 for the usual one.
        request.montgomery: 1 for the inverse times 2^(the job's width), modulo b.
        result.status: 0 OK: the GCD is 1. 1 NO_INVERSE: it is above 1. 2 BAD_OPERANDS: the request
            breaks a rule of its fields. 3 NOT_CONVERGED: the loop ran out of iterations.
        result.gcd: The greatest common divisor of a and b, or 0 if the status is 2 or 3.
        result.x: The coefficient of a, in [0, b). With OK it is the inverse of a modulo b, times
            any scale. If b is 0, it is 1 or the scale. It is 0 if the status is 2 or 3, and on an
            inverse-only core unless the status is OK.
        result.y: The coefficient of b, signed: a·x + b·y is the GCD, times any scale. It is 0 if
            the status is 2 or 3.
        result.iterations: The iterations until a value was zero, or else the fixed count: the
            worst case in constant time, or the request's own.
        result.raw_f: The loop's odd value, signed. The raw fields hold after a fixed count on
            good operands, even if the loop has not converged. Otherwise they are 0.
        result.raw_g: The loop's other value, signed, which is 0 once it has converged.
        result.raw_d: A signed number with d·a = scale·f, modulo b. It is not reduced.
        result.raw_e: A signed number with e·a = scale·g, modulo b. It is not reduced.
    """

    TITLE = "an extended GCD"

    @staticmethod
    def request_layout(design: Design) -> data.StructLayout:
        """The fields of :class:`xgcd.model.Request` that the core has."""
        fields: dict[str, ShapeLike] = {"a": unsigned(design.width), "b": unsigned(design.width)}
        if design.has_mode:
            fields["constant_time"] = unsigned(1)
        fields["operand_bits"] = range(design.width + 1)
        if design.built_in_modulus:
            del fields["b"], fields["operand_bits"]
        if design.with_scale:
            fields["scale"] = unsigned(design.width)
        if design.with_step_count:
            fields["iterations"] = unsigned(ITERATION_BITS)
        if design.has_montgomery:
            fields["montgomery"] = unsigned(1)
        return data.StructLayout(fields)

    @staticmethod
    def result_layout(design: Design) -> data.StructLayout:
        """The fields of :class:`xgcd.model.Result` that the core has."""
        fields = {
            "status": Status,
            "gcd": unsigned(design.width),
            "x": unsigned(design.width),
            "y": signed(design.width + 1),
            "iterations": unsigned(ITERATION_BITS),
        }
        assert design.worst_case() < 1 << ITERATION_BITS
        if design.inverse_only:
            del fields["gcd"], fields["y"]
        if design.with_raw_state:
            fields |= {f"raw_{name}": signed(design.width + 1) for name in "fg"}
            fields |= {f"raw_{name}": signed(design.width + 2) for name in "de"}
        return data.StructLayout(fields)

    @property
    def constant_cycles(self) -> int:
        return self.cycles(self.design.worst_case())[0]

    def latency_lines(self) -> list[str]:
        design = self.design
        count = design.worst_case()
        full = self.cycles(count)
        rate = full[0] - self.cycles(count - 1)[0]
        times = f"{rate} * " if rate != 1 else ""
        overheads = {self.cycles(n)[0] - rate * n for n in range(count + 1)}
        if not design.has_bound:
            least, most = min(overheads), self.max_cycles
            return [f"{times}result_iterations + at least {least}, and at most {most} in all."]

        spread = " to ".join(map(str, sorted({min(overheads), max(overheads)})))
        rest = full[0] - rate * count
        lines = [
            f"{times}result_iterations + {spread}.",
            f"In constant time at full width, always {times}{count} + {rest} = {full[0]}.",
        ]
        if design.has_montgomery:
            each = (full[-1] - full[0]) // design.width
            lines.append(f"request_montgomery adds {each} for each operand bit, making {full[-1]}.")
        if design.with_step_count:
            lines.append(f"With request_iterations, at most {self.max_cycles}.")
        return lines


def drive_status(
    m: Module, status: Value, bad: Value, unfinished: Value, no_inverse: Value, domain: str = "comb"
) -> None:
    """Gives ``status`` the first of these three faults that holds, or else OK."""
    with m.If(bad):
        m.d[domain] += status.eq(Status.BAD_OPERANDS)
    with m.Elif(unfinished):
        m.d[domain] += status.eq(Status.NOT_CONVERGED)
    with m.Elif(no_inverse):
        m.d[domain] += status.eq(Status.NO_INVERSE)
    with m.Else():
        m.d[domain] += status.eq(Status.OK)
