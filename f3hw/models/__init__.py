"""Float models, and the kernels that evaluate and differentiate them."""
