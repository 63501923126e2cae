"""From data to small, verified FPGA circuits, through networks of fuzzy flip-flops."""

import lazy_loader

__version__ = "0.1.0"

# numba, scikit-learn and Amaranth each take a large part of a second to import.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
