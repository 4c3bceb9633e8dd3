"""``python -m xgcd.cli``."""

from . import main

main()
