"""Fuzzy rule bases: their structure, inference in floating point, and .fis files."""
