"""Chia's own library, as an oracle for discriminants of up to 1024 bits."""

import chiavdf

from xgcd.model.vdf import Form

_FORM_BYTES = 100
IDENTITY = b"\x04".ljust(_FORM_BYTES, b"\0")
GENERATOR = b"\x08".ljust(_FORM_BYTES, b"\0")


def discriminant(seed, bits):
    return int(chiavdf.create_discriminant(seed, bits), 16)


def deserialize(D, data):
    """The form that Chia's 100 bytes stand for. Each number comes as a sign, then a magnitude.

    chiavdf encodes the form again, and raises ``RuntimeError`` if that gives other bytes.
    """
    a, b = (
        (-1) ** part[0] * int.from_bytes(part[1:], "big")
        for part in chiavdf.bqfc_deserialize(str(D), data)
    )
    return Form.from_ab(D, a, b)


def squared(seed, bits, iterations):
    """The form (2, 1, c) of the seed's discriminant, squared ``iterations`` times."""
    return deserialize(discriminant(seed, bits), prove(seed, bits, iterations)[0])


def prove(seed, bits, iterations, start=GENERATOR):
    """The bytes of the result, and those of its proof."""
    output = chiavdf.prove(seed, start, bits, iterations, "")
    return output[:_FORM_BYTES], output[_FORM_BYTES:]


def verify(D, start, end, proof, iterations):
    return chiavdf.verify_wesolowski(str(D), start, end, proof, iterations)
