"""Chia's own library, as an oracle for discriminants of up to 1024 bits."""

import chiavdf

from xgcd.model.vdf import Form

_FORM_BYTES = 100
_GENERATOR = b"\x08".ljust(_FORM_BYTES, b"\0")


def discriminant(seed, bits):
    return int(chiavdf.create_discriminant(seed, bits), 16)


def deserialize(D, data):
    """The form that Chia's 100 bytes stand for. Each number comes as a sign, then a magnitude."""
    a, b = (
        (-1) ** part[0] * int.from_bytes(part[1:], "big")
        for part in chiavdf.bqfc_deserialize(str(D), data)
    )
    return Form.from_ab(D, a, b)


def squared(seed, bits, iterations):
    """The form (2, 1, c) of the seed's discriminant, squared ``iterations`` times."""
    output = chiavdf.prove(seed, _GENERATOR, bits, iterations, "")
    return deserialize(discriminant(seed, bits), output[:_FORM_BYTES])
