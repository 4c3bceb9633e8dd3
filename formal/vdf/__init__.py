"""The proofs about the class-group squarer."""
