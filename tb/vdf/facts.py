"""The squarer as the manual gives it."""

NUMBER = 4
