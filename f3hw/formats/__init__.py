"""Tables, model files and safe writing."""
