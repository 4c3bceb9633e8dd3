"""The ``xgcd`` command: argument handling and printing."""

from .app import main

__all__ = ["main"]
