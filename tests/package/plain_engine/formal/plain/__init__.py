"""The plain engine's proofs."""
