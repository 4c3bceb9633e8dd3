"""What the FPGA and ASIC flows share: an output folder, and a report."""
