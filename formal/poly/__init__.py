"""The proofs of the polynomial engine."""
