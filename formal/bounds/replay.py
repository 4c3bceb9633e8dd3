"""Comparing the model's ``start``, ``step`` and ``divstep`` with what the proofs take them to be.

The proofs call ``choose``, ``multiple`` and ``start`` on every pattern of low bits, with δ = −1
and 0, and assume that nothing else matters to them. This tests that assumption on seeded samples.
"""

from itertools import chain
from random import Random

from xgcd.model import MAX_WIDTH, pm, reference

from ..lib.errors import require
from .loops import OPERAND_PARITIES, half_delta_divsteps, plus_minus, residues, weights

_BITS = 96


def replay(even: int, odd: int) -> int:
    """Take steps from wide states at every δ that a run can reach, and return their number."""
    rng = Random(f"{even} {odd}")
    deltas = list(chain(range(-MAX_WIDTH - 1, MAX_WIDTH + 1), *[range(-16, 16)] * 64))
    for delta in deltas:
        A_low, B_low = rng.choice(OPERAND_PARITIES)
        A, B = 2 * _magnitude(rng) + A_low, 2 * _magnitude(rng) + B_low
        _compare_start(A, B)
        compare_step(_state(rng, A, B, delta), A, B, even, odd)
    return len(deltas)


def replay_divsteps() -> int:
    """The same for half-delta divsteps: each step of the model must be one of the loop's moves."""
    rng, loop = Random("divsteps"), half_delta_divsteps()
    deltas = list(chain(range(-MAX_WIDTH, MAX_WIDTH + 1), *[range(-16, 16)] * 64))
    for delta in deltas:
        f, g = (_magnitude(rng) - _magnitude(rng)) | 1, _magnitude(rng) - _magnitude(rng)
        twice_delta, next_f, next_g, _, _ = reference.divstep(2 * delta + 1, f, g, 0, 0)
        earlier = loop.predecessors([(next_f, next_g, twice_delta // 2)])
        require((f, g, delta) in earlier, f"the model steps otherwise from {(f, g, delta)}")
    return len(deltas)


def _magnitude(rng: Random) -> int:
    return rng.getrandbits(rng.randrange(_BITS))


def _state(rng: Random, A: int, B: int, delta: int) -> pm.PmState:
    """Exact rows, with coefficients of either sign and values that are not both even."""
    while True:
        u, m, y, n = (_magnitude(rng) - _magnitude(rng) for _ in range(4))
        state = pm.PmState(a=u * A + m * B, u=u, m=m, b=y * A + n * B, y=y, n=n, delta=delta)
        if state.a % 2 or state.b % 2:
            return state


def _compare_start(A: int, B: int) -> None:
    low = pm.start(A % 2, B % 2)
    a, b = low.u * A + low.m * B, low.y * A + low.n * B
    expected = pm.PmState(a=a, u=low.u, m=low.m, b=b, y=low.y, n=low.n, delta=0)
    require(pm.start(A, B) == expected, f"the model starts otherwise for A = {A}, B = {B}")


def compare_step(state: pm.PmState, A: int, B: int, even: int, odd: int) -> None:
    """Require that the model's ``step`` from ``state`` is the one that its low bits choose."""
    complaint = f"the model steps otherwise from {state}, with A = {A}, B = {B}"
    size = len(residues(even, odd))
    branch = pm.choose(state.a % size, state.b % size, -1 if state.delta < 0 else 0, even, odd)
    divisor, (p, q) = 2**branch.shift, weights(branch)
    rows = [(state.a, state.u, state.m), (state.b, state.y, state.n)]
    value, u, m = (p * first + q * second for first, second in zip(*rows, strict=True))
    k = pm.multiple(u % divisor, m % divisor, A % divisor, B % divisor, branch.shift)
    rows[branch.into_b] = value // divisor, (u - k * B) // divisor, (m + k * A) // divisor

    after = pm.step(state, A, B, even, odd)
    require([(after.a, after.u, after.m), (after.b, after.y, after.n)] == rows, complaint)
    earlier = plus_minus(even, odd).predecessors([(after.a, after.b, after.delta)])
    require((state.a, state.b, state.delta) in earlier, complaint)
