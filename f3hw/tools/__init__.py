"""Running Yosys, nextpnr and Verilator."""
