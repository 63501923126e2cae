"""Yosys, nextpnr and the devices that they target."""
