"""From a table to a bitstream for the iCEBreaker. Pass the board's serial port to run rows on it, once it is loaded."""

import sys

import numpy as np

import f3hw

# A generated table: the length of a vector.
x, y = np.random.default_rng(0).uniform(0.1, 1, (2, 1500))
table = {"x": x, "y": y, "length": np.hypot(x, y)}

built = f3hw.build(table, "out/length", name="length", max_rmse=0.004, effort=0.2, board="icebreaker", vectors=20_000)
print(f"RMSE {built.fixed.score.rmse[0]:.4f} in {built.synthesis.cells} cells, with the UART")
print(f"Load it with: iceprog {built.folder / built.bitstream.file}")

for port in sys.argv[1:]:
    with f3hw.BoardClient(built.fixed, port) as board:
        print(board.predict([[0.3, 0.4], [0.6, 0.8]]))
