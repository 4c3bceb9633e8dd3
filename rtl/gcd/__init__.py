"""What the integer engines share: their ports, and a job's start and end."""
