"""The same as ``xgcd prove --catalogue``."""

import sys

from ..cli.app import main

sys.argv[1:1] = ["prove", "--catalogue"]
main()
