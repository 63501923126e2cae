"""The model as it is, with one word length throughout."""
