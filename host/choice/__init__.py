"""Choosing a design with no tool, from a fit. See docs/getting-started/choose.md."""
