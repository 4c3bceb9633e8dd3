"""Simulating a core, in Verilator or in Amaranth's own simulator."""
