"""The benches that serve every integer engine."""
