"""Derive term sets and rules from data. Two sines trace an ellipse, so many combinations of sets never occur."""

import numpy as np

import f3hw

t = np.linspace(0, 2 * np.pi, 500)
x1, x2 = np.sin(t), np.sin(t + 1)
model = f3hw.train({"x1": x1, "x2": x2, "y": x1**2 * x2**2}, sets=9)

rules = f3hw.show_rules(model, "out/harmonic.png")
print(*rules[:3], f"{len(rules)} of 81 rules live. RMSE on held-out rows: {model.training.score.rmse[0]:.2g}", sep="\n")
