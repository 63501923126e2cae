"""The graph of integer operations that every model is lowered to, and what its codes mean."""
