"""``python -m xgcd.cli``."""

import sys

from . import main

sys.exit(main())
