"""Running jobs on a board, through its serial port."""
