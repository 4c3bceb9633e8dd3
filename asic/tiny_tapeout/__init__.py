"""A design as a project for Tiny Tapeout's sky130 shuttles. See docs/builds/tiny-tapeout.md."""
