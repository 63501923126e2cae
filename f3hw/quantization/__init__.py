"""From a float model and a word length or an error budget to a circuit."""
