"""All that is particular to Lattice's ECP5 and its tools."""
