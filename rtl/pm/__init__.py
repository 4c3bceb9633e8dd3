"""The plus-minus engine. :mod:`xgcd.model.pm` defines its algorithm and its letters."""

from .engine import PlusMinusEngine

ENGINE = PlusMinusEngine
