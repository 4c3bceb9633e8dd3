"""The ``xgcd`` command: argument handling and printing."""

from .app import main, run

__all__ = ["main", "run"]
