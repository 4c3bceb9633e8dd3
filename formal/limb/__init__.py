"""The proofs of the limb engine, whose requests and results are runs of transfers."""
