"""g/f modulo a power of two, which with η decides a jump."""

from collections.abc import Callable

from amaranth.hdl import Cat, Module, Value

from ..lib.logic import wire
from ..lib.products import sum_of_products
from ..lib.table import table


def early_places(steps: int) -> int:
    """How many of a ratio's K places come from a table: all of the first 3, and at least half."""
    return max(min(steps, 3), -(-steps // 2))


def ratio(m: Module, f: Value, g: Value, early_f: Value, early_g: Value) -> Value:
    """g/f modulo ``2**len(f)``. The lowest bit of f is taken to be 1.

    Cut f into f₀ + f₁ above its early places, and g likewise. The ratio is then g₀/f₀ + g₁/f₀ −
    f₁·g₀/f₀². So the upper bits, which settle last, only meet factors that are ready for them.

    The ratio's early places come from ``early_f`` and ``early_g``, which must equal f₀ and g₀.
    """
    steps, cut = len(f), early_places(len(f))

    def looked_up(
        name: str, width: int, function: Callable[[int, int], int], f: Value = f, g: Value = g
    ) -> Value:
        """A ``function`` of g₀ and 1/f₀."""

        def entry(g0: int, half: int) -> int:
            return function(g0, pow(2 * half + 1, -1, 1 << steps)) % (1 << width)

        return wire(m, name, table(entry, [g[:cut], f[1:cut]]), width)

    places = [looked_up("early_ratio", cut, lambda g0, inverse: g0 * inverse, early_f, early_g)]
    if width := steps - cut:
        base = looked_up("base", width, lambda g0, inverse: g0 * inverse >> cut)
        for_g = looked_up("for_g", width, lambda _, inverse: inverse)
        for_f = looked_up("for_f", width, lambda g0, inverse: -g0 * inverse**2)
        products = [(g[cut:], for_g), (f[cut:], for_f)]
        places.append(sum_of_products(m, "late_ratio", width, products, [base]))
    return wire(m, "ratio", Cat(places))
