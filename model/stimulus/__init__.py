"""Requests that are hard on a core, for the benches and for the check of a netlist."""
