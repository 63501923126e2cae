"""Simulation of exported Verilog against the fixed-point model."""
