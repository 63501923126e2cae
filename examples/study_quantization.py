"""What does each word length cost? Writes CSV files and out/study/study.html."""

import numpy as np

import f3hw

# A generated table: the gain of a second-order filter, by frequency and damping.
frequency, damping = np.random.default_rng(0).uniform((0, 0.5), (2, 1), (600, 2)).T
gain = 1 / np.hypot(1 - frequency**2, 2 * damping * frequency)
table = {"frequency": frequency, "damping": damping, "gain": gain}

study = f3hw.study(
    table, "out/study", hidden=4, neurons="jk-trigonometric", word_lengths=(6, 8, 12), seeds=1, effort=0.1
)
for row in study.tables["word_lengths"]:
    print(f"{row['bits']:2} bits, {row['rounding']:9}  MSE {row['mse']:.1e} in about {row['cells']:,} cells")
