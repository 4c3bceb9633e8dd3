"""The proofs that see an engine only through its ports."""
