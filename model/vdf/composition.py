"""The class group's operation on primitive forms of one discriminant, and powers of a form."""

import math

from .forms import Form


def identity(discriminant: int) -> Form:
    """The reduced form of the neutral class."""
    return Form.from_ab(discriminant, 1, discriminant % 2)


def compose(first: Form, second: Form) -> Form:
    """The reduced form of the product of two classes, by Dirichlet's formula."""
    if first.a == 1 or second.a == 1:
        return (second if first.a == 1 else first).reduced()
    mean = (first.b + second.b) // 2
    shared = math.gcd(first.a, second.a)
    d = math.gcd(shared, mean)
    # These give v·second.a + w·mean ≡ d (mod first.a).
    w = pow(mean // d, -1, shared // d)
    v = (d - w * mean) // shared * pow(second.a // shared, -1, first.a // shared)
    m, n = first.a // d, second.a // d
    k = (v * (mean - second.b) - w * second.c) % m
    product = Form.from_ab(first.discriminant, m * n, second.b + 2 * n * k)
    return _shortened(product, m, k).reduced()


def power(form: Form, exponent: int) -> Form:
    """The reduced form of a class to the power of ``exponent``, which is at least 0."""
    result = identity(form.discriminant)
    for bit in f"{exponent:b}":
        result = compose(result, result)
        if bit == "1":
            result = compose(result, form)
    return result


def _shortened(form: Form, m: int, k: int) -> Form:
    """An equivalent form that is nearly reduced, if b/2a is close to k/m.

    As in Shanks's NUCOMP, half of Euclid's algorithm on these shorter numbers does most of the
    reduction. It finds two points (x, y) at which both y and m·x + k·y are small.
    """
    a, b, c = form.a, form.b, form.c
    bound = math.isqrt(math.isqrt(-form.discriminant) * m * m // (2 * a))
    (f, y), (g, v) = (m, 0), (k, 1)
    while g > bound:
        q = f // g
        (f, y), (g, v) = (g, v), (f - q * g, y - q * v)
    x, u = (f - k * y) // m, (g - k * v) // m
    # A basis of the other orientation would give the inverse class.
    if x * v < u * y:
        u, v = -u, -v
    return Form(
        a * x * x + b * x * y + c * y * y,
        2 * a * x * u + b * (x * v + u * y) + 2 * c * y * v,
        a * u * u + b * u * v + c * v * v,
    )
