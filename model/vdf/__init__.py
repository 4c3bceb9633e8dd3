"""Class groups of binary quadratic forms, what the ``vdf`` engine does with them, and proofs."""

from .contract import VdfRequest, VdfResult
from .discriminant import derive_discriminant
from .encoding import decode_form, encode_form
from .forms import Form
from .nudupl import nudupl
from .wesolowski import verify_proof

__all__ = [
    "Form",
    "VdfRequest",
    "VdfResult",
    "decode_form",
    "derive_discriminant",
    "encode_form",
    "nudupl",
    "verify_proof",
]
