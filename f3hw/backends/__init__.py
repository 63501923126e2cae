"""A core's description, and the gateware, Verilog and C that are made from it."""
