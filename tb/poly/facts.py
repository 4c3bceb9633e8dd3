"""The polynomial engine as the manual gives it."""

NUMBER = 5
