"""From a design to a sky130 macro, through LibreLane."""
