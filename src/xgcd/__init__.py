"""A hardware generator for the large-integer extended GCD."""
