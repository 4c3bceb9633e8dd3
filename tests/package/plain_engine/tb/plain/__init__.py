"""The plain engine's facts."""
