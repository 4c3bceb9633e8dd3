"""The plain engine, apart from the code under test."""

from ...model import Design, Request
from ..lib.facts import Modes, Timeline

NUMBER = 15


def loop_numbers(design: Design) -> str:
    return "fgde"


def modes(design: Design) -> Modes:
    return Modes(constant_time=True, variable_time=False, montgomery=False)


def timeline(design: Design, request: Request, iterations: int) -> Timeline:
    b, eta, shown = request.b, 0, {}
    f, g, d, e = b, request.a, 0, 1 % b
    for cycle in range(1, iterations + 1):
        if g % 2 and eta >= 0:
            eta, f, g, d, e = -eta - 1, g, -f, e, -d
        eta, g, e = eta + 1, (g + g % 2 * f) // 2, (e + g % 2 * d) * (b + 1) // 2 % b
        shown[cycle] = {"f": f, "g": g, "d": d, "e": e}
    return shown
