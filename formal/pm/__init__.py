"""Proofs that look inside the plus-minus engine."""
