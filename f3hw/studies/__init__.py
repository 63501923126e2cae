"""Sweeps, and the published experiments."""
