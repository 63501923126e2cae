"""Tables of the function's own values."""
