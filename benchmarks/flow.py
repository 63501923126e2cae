"""The rest of the flow, through the command line and through Python. Name tables to print only those."""

import logging
import os
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from common import heading, row, run, timed, verdict

import f3hw
from f3hw.api.folders import read_exported
from f3hw.backends import packing
from f3hw.circuit.stimulus import random_codes
from f3hw.studies.functions import FUNCTIONS
from f3hw.verification.simulator import Simulator

MAIN = "import sys, f3hw.cli; status = f3hw.cli.main(); print(open('/proc/self/status').read()); sys.exit(status)"
DEMO_TABLE = Path(__file__).resolve().parents[1] / "examples" / "dew_point_table.py"


def command(line, **environment):
    """Seconds, and peak megabytes."""
    arguments = [sys.executable, "-c", MAIN, *line.split()]
    seconds, done = timed(subprocess.run, arguments, env=os.environ | environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"f3hw {line} failed: {done.stderr}")
    return seconds, int(re.search(r"VmHWM:\s*(\d+)", done.stdout)[1]) / 1024


def write_table(name, rows):
    rng = np.random.default_rng(0)
    x = rng.random((rows, 4))
    y = np.sin(3 * x[:, 0] * x[:, 1]) + x[:, 2] ** 2 - x[:, 3] + rng.normal(0, 0.02, rows)
    np.savetxt(name, np.column_stack([x, y]), "%.6f", ",", header="a,b,c,d,y", comments="")


def targets():
    def seconds(what, line, target, repeats=3):
        best = min(command(line)[0] for _ in range(repeats))
        row(what, f"{best:.2f} s", f"{target} s", verdict(best <= target))

    heading("With warm caches", "what", "f3hw", "target", "")
    seconds("`f3hw --help`", "--help", 0.2, 9)
    write_table("small.csv", 1000)
    seconds("`train` on 1,000 rows of 4 inputs, defaults", "train small.csv -o small.json", 5)
    x, y = FUNCTIONS["dew-point"].sample()
    fixed = f3hw.quantize(f3hw.train(table := np.column_stack([x, y]), hidden=8), table, bits=12)
    f3hw.export(fixed, "core")
    exported, codes = read_exported("core"), random_codes(fixed.circuit.inputs, 2_000_000, np.random.default_rng(0))
    with TemporaryDirectory() as folder:
        simulator = Simulator(exported.core, exported.sources, Path(folder))
        stimulus = packing.pack(codes, exported.core.inputs, "axis", 4)
        ours, theirs = (
            2 / min(timed(*call)[0] for _ in range(3)) for call in ((fixed.run, codes), (simulator.bulk, stimulus))
        )
    rates = f"{ours:.0f} M/s; Verilator {theirs:.1f} M/s"
    row("fixed-point model, 2-8-1 at 12 bits", rates, "10 M/s, and ahead", verdict(ours >= max(10, theirs)))
    seconds("`verify` of that core, a million vectors", "verify core", 20, 1)
    subprocess.run([sys.executable, DEMO_TABLE], check=True, stdout=subprocess.DEVNULL)
    seconds("`build` of the demo, through place and route", "build dew_point.csv -o demo", 60, 1)


def scaling():
    steps = {
        "train": ("train {0}.csv -o {0}.json", lambda n: f3hw.train(f"{n}.csv")),
        "quantize --bits 12": (
            "quantize {0}.json {0}.csv -o {0}f.json --bits 12",
            lambda n: f3hw.quantize(f"{n}.json", f"{n}.csv", bits=12),
        ),
        "quantize": ("quantize {0}.json {0}.csv -o {0}b.json", lambda n: f3hw.quantize(f"{n}.json", f"{n}.csv")),
        "predict": (
            "predict {0}.json {0}.csv -o {0}p.csv",
            lambda n: f3hw.predict(f"{n}.json", f"{n}.csv", f"{n}p.csv"),
        ),
        "predict, fixed-point": (
            "predict {0}f.json {0}.csv -o {0}p.csv",
            lambda n: f3hw.predict(f"{n}f.json", f"{n}.csv", f"{n}p.csv"),
        ),
        "train --rules 4": ("train {0}.csv -o {0}r.json --rules 4", lambda n: f3hw.train(f"{n}.csv", rules=4)),
    }
    sizes = (100, 10_000, 100_000, 1_000_000)
    heading(
        "Seconds for the command / for its function, and the command's peak memory", "", *(f"{n:,} rows" for n in sizes)
    )
    for rows in sizes:
        write_table(f"{rows}.csv", rows)
    for name, (line, function) in steps.items():
        command(line.format(sizes[0]))
        function(sizes[0])
        runs = [(*command(line.format(rows)), timed(function, rows)[0]) for rows in sizes]
        row(f"`{name}`", *(f"{whole:.1f} / {inner:.2f}, {memory:.0f} MB" for whole, memory, inner in runs))


def cold():
    heading("Seconds before numba has compiled anything, and afterwards", "command", "cold", "warm")
    write_table("cold.csv", 1000)
    lines = [
        "train cold.csv -o cold.json",
        "predict cold.json cold.csv",
        "quantize cold.json cold.csv -o f.json --bits 12",
    ]
    for line in [*lines, "export f.json -o cold", "train cold.csv -o cold.fis --rules 4", "predict cold.fis cold.csv"]:
        row(f"`{line}`", *(f"{command(line, NUMBA_CACHE_DIR='numba')[0]:.1f}" for _ in range(2)))


if __name__ == "__main__":
    logging.disable()
    with TemporaryDirectory() as scratch:
        os.chdir(scratch)
        run(targets, scaling, cold)
