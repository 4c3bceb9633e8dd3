"""What the benches share: building a simulator, driving a core, and judging it."""
