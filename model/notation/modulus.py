"""The one spelling of a modulus that is built into a core."""

from ..contract import MAX_WIDTH
from ..moduli import MODULI
from ..options import DesignError
from .expressions import NotationError
from .integers import UnmarkedHexError, abridge, read_integer

_NAMES = {modulus: name for name, modulus in MODULI.items()}
_DECIMAL_BITS = 64


def spell_modulus(given: object) -> str:
    """A modulus's name, or else its digits: decimal if they are few, and otherwise hex.

    Only letters, digits and hyphens come back, so the result is safe in a comment or a command.

    Raises:
        DesignError: ``given`` is no ``int`` or text for a modulus that a core can have.
    """
    if isinstance(given, str):
        try:
            modulus = read_integer(given)
        except NotationError as error:
            reason = error.without_flag if isinstance(error, UnmarkedHexError) else error
            raise DesignError(f"the modulus {abridge(given.strip())!r} {reason}") from None
    elif isinstance(given, int) and not isinstance(given, bool):
        modulus = int(given)
    else:
        raise DesignError(f"the modulus must be a name or an integer, not {abridge(repr(given))}")

    bits = modulus.bit_length()
    spelling = str(modulus) if bits <= _DECIMAL_BITS else hex(modulus)
    if modulus < 3 or modulus % 2 == 0:
        raise DesignError(f"a built-in modulus must be odd and at least 3, not {abridge(spelling)}")
    if bits > MAX_WIDTH:
        raise DesignError(f"a built-in modulus may have at most {MAX_WIDTH} bits, not {bits}")
    return _NAMES.get(modulus, spelling)


def modulus_value(spelling: str) -> int:
    """The modulus that :func:`spell_modulus` spelt so."""
    return MODULI.get(spelling) or int(spelling, 0)
