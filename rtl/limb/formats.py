"""The shapes of what the engine's parts pass to each other."""

from amaranth.hdl import Shape, signed
from amaranth.lib import data

from ...model.limb.schedule import LIMB_BITS, Arrangement

#: What a number's last line has beyond its limbs: d and e need a bit more than m, and a sign.
SPARE_BITS = 2
#: An entry of a matrix, or a multiple of the modulus.
FACTOR = signed(LIMB_BITS + 2)
#: (f, g) becomes (u·f + v·g, q·f + r·g) / 2^16.
MATRIX = data.StructLayout(dict.fromkeys("uvqr", FACTOR))


def line_shape(shape: Arrangement) -> Shape:
    """A line of one number. Its spare bits are zero unless it is the number's last."""
    return signed(LIMB_BITS * shape.lanes + SPARE_BITS)


def numbers_layout(shape: Arrangement) -> data.StructLayout:
    """A word of the loop's RAM: a line of each number."""
    return data.StructLayout(dict.fromkeys("fgde", line_shape(shape)))


#: What the pipeline knows of the line that one of its stages holds.
SLOT = data.StructLayout(
    {
        "valid": 1,
        "turn": range(4),
        # The pass's first line, and its last.
        "first": 1,
        "last": 1,
        # The last pass that takes divsteps, and the one after it.
        "final": 1,
        "closing": 1,
    }
)
