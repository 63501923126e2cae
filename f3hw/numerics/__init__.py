"""What the numba kernels stand on: caching, vector lanes and dense linear algebra."""
