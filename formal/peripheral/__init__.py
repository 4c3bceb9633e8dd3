"""The proofs of the peripheral: its buses, its registers, its jobs, its calls and its wipe."""
