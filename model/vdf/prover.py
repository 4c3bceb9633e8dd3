"""Building Wesolowski's proof x^⌊2^T/B⌋ from checkpoints, by his method of blocks.

The exponent is cut into digits of k bits, and a checkpoint is kept for every l digits: the i-th is
x^(2^(k·l·i)). A pass takes one of each checkpoint's l digits, and multiplies the checkpoint into a
bucket for that digit's value. Horner's rule joins the l passes.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from .composition import compose, identity, power
from .forms import Form


@dataclass(frozen=True)
class ProofPlan:
    """How to prove T ``iterations``: with k ``digit_bits``, in l ``passes``."""

    iterations: int
    digit_bits: int
    passes: int

    @classmethod
    def for_iterations(cls, iterations: int) -> "ProofPlan":
        """The plan with the least work, of those with at most √T + 1 checkpoints and buckets."""
        root = math.isqrt(iterations) + 1
        widths = range(1, max(2, root.bit_length()))
        plans = (cls(iterations, k, -(-root // k)) for k in widths)
        return min(plans, key=lambda plan: plan.compositions)

    @property
    def spacing(self) -> int:
        """The squarings from one checkpoint to the next."""
        return self.digit_bits * self.passes

    @property
    def compositions(self) -> int:
        """About how many the proof takes: one for each digit, and two for a bucket in each pass."""
        return self.iterations // self.digit_bits + self.passes * (2 << self.digit_bits)


def build_proof(
    plan: ProofPlan,
    checkpoints: Sequence[Form],
    prime: int,
    progress: Callable[[int], None] | None = None,
) -> Form:
    """The proof for the challenge ``prime``.

    Args:
        plan: T, and how to cut the exponent.
        checkpoints: The forms after 0 squarings, and after each ``plan.spacing`` more below T.
        prime: B, which is longer than a digit.
        progress: Gets about how many of the exponent's T bits are done, around each pass.
    """
    k, iterations = plan.digit_bits, plan.iterations
    report = progress or (lambda done: None)
    proof = neutral = identity(checkpoints[0].discriminant)
    for done, place in enumerate(reversed(range(plan.passes))):
        report(iterations * done // plan.passes)
        buckets = [neutral] * (1 << k)
        # A digit that ends at bit `top` is the next of a long division with T − top bits behind it.
        tops = range(k * (place + 1), iterations + 1, plan.spacing)
        for index, top in enumerate(tops):
            if digit := (pow(2, iterations - top, prime) << k) // prime:
                buckets[digit] = compose(buckets[digit], checkpoints[index])
        proof = compose(power(proof, 1 << k), _weighted_product(buckets))
    report(iterations)
    return proof


def _weighted_product(buckets: Sequence[Form]) -> Form:
    """The product of each bucket to the power of its index. The first is the identity."""
    product = tail = buckets[0]
    for bucket in reversed(buckets[1:]):
        tail = compose(tail, bucket)
        product = compose(product, tail)
    return product
