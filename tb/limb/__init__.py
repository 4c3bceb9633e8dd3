"""The benches of the limb engine."""
