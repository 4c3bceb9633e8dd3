"""The library's polynomial inversion on a Verilated peripheral, checked against FLINT."""

from ctypes import Structure, byref, c_int16, c_size_t, c_uint16, c_uint32

from device_bench import Bench
from device_library import Outcome, Path, Report, Status

from xgcd.model import Design
from xgcd.model.poly import Ring
from xgcd.model.registers import POLY_MAP
from xgcd.tb.poly.jobs import expected

RINGS = {
    "paged": ("7:x^5-x-1", 1),  # It has the longest clearing, and gaps in its result.
    "flat": ("3:x^4-x-1", 8),
    "binary": ("2:x^5-x-1", 10),
    # Each differs from x^p - x - 1 in one field of MODULUS.
    "other constant": ("3:x^4-x+1", 8),
    "other linear": ("3:x^4+x-1", 8),
    "other terms": ("3:x^4+x^2-x-1", 8),
    # Its MODULUS reads as that of x^4 - x - 1 modulo 2 would.
    "other prime": ("3:x^4+x+1", 8),
}
INVERTERS = {name: Design(engine="poly", ring=r, lanes=n) for name, (r, n) in RINGS.items()}
CLEARING = POLY_MAP.registers["status"]["clearing"].mask

# Outputs start as this value, and more of it follows them.
_FILL, _GUARD = -0x5A5B, 8


class CRing(Structure):
    _fields_ = (("degree", c_uint16), ("prime", c_uint16))


def ntru_ring(prime, degree):
    return Ring.parse(f"{prime}:x^{degree}-x-1")


class Inverter(Bench):
    """An inverter and the library. Polynomials have the constant term first.

    Attributes:
        ring: The one that calls ask for, which has the core's prime and degree.
    """

    MAP, PROBE = POLY_MAP, "xgcd_poly_probe"

    def __init__(self, library, cores, name, **options):
        ring = Ring.parse(cores.designs[name].ring)
        self.ring = ntru_ring(ring.prime, ring.degree)
        super().__init__(library, cores, name, **options)

    def invert(self, operand, ring=None, *, wiped=True):
        """Calls ``xgcd_poly_invert``, and checks its answer, its report and any ``wiped``."""
        ring = ring or self.ring
        outcome = invert(self, operand, ring)
        residues = [c % ring.prime for c in operand] + [0] * (ring.degree - len(operand))
        status, inverse = expected(ring, residues)
        assert outcome[:2] == (Status[status.name], list(map(ring.centred, inverse))), operand
        if outcome.reason is Status.OK:
            assert (outcome.path, outcome.cycles) == (Path.HARDWARE, self.device.max_cycles)
        else:
            assert (outcome.path, outcome.cycles) == (Path.SOFTWARE, 0)
        assert wiped is None or self.is_wiped() == wiped
        return outcome

    def run(self, residues):
        """The status, the residues and the mask from ``xgcd_poly_device_run`` itself."""
        array, mask, cycles = (c_int16 * len(residues))(*residues), c_uint32(7), c_uint32()
        ring = CRing(self.ring.degree, self.ring.prime)
        arguments = byref(self.device), byref(ring), array, byref(mask), byref(cycles)
        status = self.enter(self.library.c.xgcd_poly_device_run, *arguments)
        return Status(status), list(array), mask.value

    def is_wiped(self):
        """Whether it looks as it does once a reset's clearing is over."""
        return not any(self._registers()) and not self.master.irq()

    def _registers(self):
        return [self.direct.read(name) for name in ("status", "error", "cycles", "interrupt")]


def invert(bench, operand, ring):
    """``xgcd_poly_invert`` on the device of any ``bench``."""
    out, report = (c_int16 * (ring.degree + _GUARD))(*[_FILL] * (ring.degree + _GUARD)), Report()
    status = bench.enter(
        bench.library.c.xgcd_poly_invert,
        *(byref(bench.device), out, (c_int16 * len(operand))(*operand), c_size_t(len(operand))),
        *(byref(CRing(ring.degree, ring.prime)), byref(report)),
    )
    assert out[ring.degree :] == [_FILL] * _GUARD, "the call wrote past its output"
    path, reason = Path(report.path), Status(report.device)
    return Outcome(Status(status), out[: ring.degree], path, reason, report.cycles)
