"""The class-group squarer."""

from .engine import VdfEngine

ENGINE = VdfEngine
