"""A UART, and the bridge from the serial protocol to the peripheral's bus."""
