"""An engine behind registers, and the buses that reach them."""
