"""Running jobs through a netlist of standard cells, to check it and to count its activity."""
