"""FPGA families, devices and boards, and what a circuit costs on them."""
