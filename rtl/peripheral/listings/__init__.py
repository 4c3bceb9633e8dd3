"""The register maps as text for people and tools, in a module for each format."""
