"""Each kind of job as a program wants it: any operands in, and a checked answer out."""
