"""Plots, reports and experiments."""
