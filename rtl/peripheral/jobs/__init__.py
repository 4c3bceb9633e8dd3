"""For each kind of job, what joins its registers to an engine."""
