"""Small circuits that any engine may use."""
