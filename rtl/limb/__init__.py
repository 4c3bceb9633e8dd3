"""The ``limb`` engine: inversion with the numbers in RAM, 16 divsteps to a pass."""

from .engine import LimbEngine

ENGINE = LimbEngine
