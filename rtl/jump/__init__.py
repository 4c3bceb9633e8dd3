"""The ``jump`` engine: several half-delta divsteps per clock."""

from .engine import JumpEngine

ENGINE = JumpEngine
