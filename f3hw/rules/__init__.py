"""Fuzzy rule bases: their structure, and inference in floating point."""
