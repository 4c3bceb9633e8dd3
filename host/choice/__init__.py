"""Choosing a design with no tool, from a fit to stored measurements. See docs/builds/choose.md."""
