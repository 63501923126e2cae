"""The smallest circuit for an error budget."""
