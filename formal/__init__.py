"""Proofs about the generated hardware and about the bounds that it relies on."""
