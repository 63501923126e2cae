"""Norms, flip-flops and neurons, in floating point."""
