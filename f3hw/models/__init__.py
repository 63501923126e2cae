"""Whatever predicts: the protocol, and each kind of model."""
