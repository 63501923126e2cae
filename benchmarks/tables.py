"""Real tables, beside HGQ2 with alkaid and scikit-learn. Every fourth row is a test row, which no tool is given."""

import logging
import os
import warnings
from concurrent.futures import ProcessPoolExecutor
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from common import LOGIC_ONLY, TABLES, heading, published, row, run, simulated, verdict
from sklearn import datasets
from sklearn.compose import TransformedTargetRegressor
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

import f3hw
from f3hw.data.columns import dataset_from
from f3hw.data.tables import read_table
from f3hw.options import Columns

SEEDS = range(5)
CLASSES = ("drybean.csv", "magic.csv", "penbased.csv", "iris", "wine", "breast_cancer", "digits")
# The error and cells of HGQ2 0.2.0 with alkaid 0.8.2, at the best points of several runs. They are quoted.
QUOTED = [
    ("Concrete_Data.csv", 4.86, 502),
    ("yacht_hydrodynamics.data", 0.88, 318),
    ("drybean.csv", 0.910, 306),
    ("drybean.csv", 0.919, 637),
    ("magic.csv", 0.864, 591),
    ("magic.csv", 0.875, 956),
    ("penbased.csv", 0.965, 1288),
]
TUNING = list(dict.fromkeys(name for name, _, _ in QUOTED))
UNTUNED = ["iris", "wine", "breast_cancer", "digits", "diabetes", "ENB2012_data.xlsx", "auto-mpg.data"]


class Table(NamedTuple):
    x: np.ndarray
    y: np.ndarray  # a number, or a class's index
    test_x: np.ndarray
    test_y: np.ndarray
    has_classes: bool

    @classmethod
    def named(cls, name):
        """ENB2012 has two targets, and the first is used."""
        has_classes = name in CLASSES
        if "." in name:
            columns = Columns(TABLES.get(name), task="classify" if has_classes else "regress")
            data = dataset_from(read_table(published("data", name)), columns)
            x, y = data.x, data.y[:, 0]
        else:
            x, y = getattr(datasets, f"load_{name}")(return_X_y=True)
        is_test = np.arange(len(x)) % 4 == 3
        return cls(x[~is_test], y[~is_test], x[is_test], y[is_test], has_classes)

    def error(self, predicted):
        """The accuracy, or the RMSE."""
        return float(
            np.mean(predicted == self.test_y) if self.has_classes else np.sqrt(np.mean((predicted - self.test_y) ** 2))
        )

    def text(self, error):
        return f"{error:.1%}" if self.has_classes else f"{error:.3g}"

    def matches(self, error, goal):
        return error >= goal if self.has_classes else error <= goal


class Circuit(NamedTuple):
    error: float  # of the simulated Verilog
    cells: int
    mhz: float
    seconds: float
    float_error: float


def cpu_seconds():
    """With those of Yosys and nextpnr."""
    return sum(os.times()[:4])


def circuit(name, seed, options):
    table = Table.named(name)
    columns = {f"x{at}": column for at, column in enumerate(table.x.T)} | {"y": table.y}
    task = "classify" if table.has_classes else "regress"
    fixed_options = {"task": task, "input_bits": 10, "jobs": 1, "verify": False, "synth": False}
    with TemporaryDirectory() as folder:
        began = cpu_seconds()
        built = f3hw.build(columns, folder, seed=seed, **fixed_options, **options, **LOGIC_ONLY)
        seconds = cpu_seconds() - began
        placed = f3hw.synth(folder)
        error = table.error(simulated(folder, table.test_x))
    return Circuit(error, placed.cells, placed.mhz, seconds, table.error(built.model.predict(table.test_x)[:, 0]))


def over_seeds(cases):
    """Each case is a table, the error to match, the peer's cells, and options."""
    columns = "median", "range", "most cells", "least MHz", "most CPU s", "float"
    heading("Five seeds", "table", "peer", "its cells", "options", *columns, "")
    with ProcessPoolExecutor() as pool:
        runs = [[pool.submit(circuit, case[0], seed, case[3]) for seed in SEEDS] for case in cases]
        for (name, goal, peer_cells, options), futures in zip(cases, runs, strict=True):
            table = Table.named(name)
            errors, cells, mhz, seconds, float_errors = np.transpose([future.result() for future in futures])
            flags = " ".join(f"--{option.replace('_', '-')} {value}" for option, value in options.items())
            median = np.median(errors)
            spread = f"{table.text(errors.min())} to {table.text(errors.max())}"
            figures = round(cells.max()), round(mhz.min()), round(seconds.max()), table.text(np.median(float_errors))
            met = table.matches(median, goal) and cells.max() <= options["max_cells"] and mhz.min() >= 100
            row(
                name,
                table.text(goal),
                peer_cells,
                f"`{flags}`",
                table.text(median),
                spread,
                *figures,
                verdict(met and seconds.max() < 120),
            )


def targets():
    over_seeds([(name, goal, cells, {"max_cells": cells // 2}) for name, goal, cells in QUOTED])


def networks():
    """Dry Bean's line has the higher of the peer's accuracies, and the fewer of its cells."""
    concrete = "Concrete_Data.csv", 4.86, 502, {"max_cells": 502, "hidden": 64}
    over_seeds([concrete, ("drybean.csv", 0.919, 306, {"max_cells": 306, "hidden": 16})])


def beside_the_peer(name):
    from table_peer import peer_point

    table = Table.named(name)
    if table.has_classes:
        one_hot = np.eye(int(table.y.max()) + 1)[table.y.astype(int)]
        peer = peer_point(table.x, one_hot, table.test_x, True, lambda best: best + 0.01)
        theirs = table.error(peer.predicted.argmax(axis=1))
    else:
        peer = peer_point(table.x, table.y[:, None], table.test_x, False, lambda best: 1.05 * best)
        theirs = table.error(peer.predicted[:, 0])
    ours = circuit(name, 0, {"max_cells": peer.cells // 2})
    figures = (
        table.text(theirs),
        peer.cells,
        round(peer.seconds),
        table.text(ours.error),
        ours.cells,
        round(ours.seconds),
    )
    return len(table.test_y), *figures, verdict(table.matches(ours.error, theirs))


def untuned():
    columns = "test rows", "peer", "cells", "CPU s", "f3hw", "cells", "CPU s"
    heading("The peer as run here, and `--max-cells` at half its cells", "table", *columns, "")
    with ProcessPoolExecutor() as pool:
        for name, figures in zip(UNTUNED, pool.map(beside_the_peer, UNTUNED), strict=True):
            row(name, *figures)


def by_default(name):
    table = Table.named(name)
    if table.has_classes:
        mlp = make_pipeline(StandardScaler(), MLPClassifier((32, 16), random_state=0))
    else:
        network = MLPRegressor(
            hidden_layer_sizes=(16, 8), activation="tanh", solver="lbfgs", max_iter=1000, random_state=0
        )
        mlp = TransformedTargetRegressor(make_pipeline(StandardScaler(), network), transformer=StandardScaler())
    theirs = table.error(mlp.fit(table.x, table.y).predict(table.test_x))
    ours = circuit(name, 0, {})
    met = table.matches(ours.float_error, theirs - 0.005 if table.has_classes else 1.02 * theirs)
    return (
        table.text(theirs),
        table.text(ours.float_error),
        verdict(met),
        table.text(ours.error),
        ours.cells,
        round(ours.seconds),
    )


def defaults():
    heading("With no budget", "table", "MLP", "float model", "", "circuit", "cells", "CPU s")
    names = [*TUNING, "digits"]
    with ProcessPoolExecutor() as pool:
        for name, figures in zip(names, pool.map(by_default, names), strict=True):
            row(name, *figures)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable()
    with threadpool_limits(1):
        run(targets, networks, untuned, defaults)
