"""Local searches, bacterial and genetic algorithms, and the estimators on top of them."""
