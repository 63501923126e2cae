"""Write the demo's table. It is generated from the Magnus formula, not measured."""

import sys
from pathlib import Path

import numpy as np

from f3hw.studies.functions import FUNCTIONS

path = Path(sys.argv[1] if len(sys.argv) > 1 else "dew_point.csv")
path.parent.mkdir(parents=True, exist_ok=True)
x, dew_point = FUNCTIONS["dew-point"].sample()
header = "# Generated from the Magnus formula: T and Td in °C, RH in %\nT,RH,Td"
np.savetxt(path, np.column_stack([x, dew_point]), "%.3f", ",", header=header, comments="", encoding="utf-8")
print(f"Generated {len(x):,} rows of temperature, humidity and dew point from the Magnus formula: {path}")
