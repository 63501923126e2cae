"""Train a network as a scikit-learn estimator, and write the smallest Verilog and C within an error budget."""

import numpy as np

import f3hw

# A generated table: a thermistor's temperature, by the 10-bit count of the ADC behind its divider.
counts = np.arange(100, 924)
celsius = 1 / (1 / 298.15 + np.log(counts / (1023 - counts)) / 3950) - 273.15

estimator = f3hw.F3NNRegressor(hidden=(4,), random_state=0).fit(counts[:, None], celsius)
print(f"R² of the float network: {estimator.score(counts[:, None], celsius):.6f}")

fixed = f3hw.quantize(estimator, np.column_stack([counts, celsius]), max_error=0.25, effort=0.2)
print(f"Worst error of the circuit: {fixed.score.max_error[0]:.3f} °C")

core = f3hw.export(fixed, "out/thermistor", name="thermistor")
print(f"out/thermistor/{core.sources[0]} answers in {core.latency} clocks")
