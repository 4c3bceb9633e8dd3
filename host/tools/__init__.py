"""External programs, and the files and the cache that they fill."""
