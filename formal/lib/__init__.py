"""Writing a proof's harness, and running it."""
