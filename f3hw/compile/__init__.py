"""From a float model to a circuit. Strategies propose circuits, and `acceptance` judges them."""
