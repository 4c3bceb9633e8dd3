"""The checker of :mod:`xgcd.model.bounds`. ``python -m xgcd.formal.bounds`` runs all of it."""

from .claims import Check, checks
from .errors import NotProvedError, RefutedError

__all__ = ["Check", "NotProvedError", "RefutedError", "checks"]
