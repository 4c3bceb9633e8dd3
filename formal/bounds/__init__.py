"""The checker of :mod:`xgcd.model.bounds`. ``python -m xgcd.formal.bounds`` runs all of it."""

from ..lib.errors import NotProvedError
from .claims import Check, checks
from .counts import RefutedError

__all__ = ["Check", "NotProvedError", "RefutedError", "checks"]
