"""Whether the reported error, and a budget, hold on fresh points."""

import logging
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from common import heading, row, run

import f3hw
from f3hw.errors import BudgetError

SEEDS = 20
SIZES = (150, 1500)  # one is cross-validated, and one has held-out rows
NOISE = 0.02
FRESH_POINTS = 20_000
BUDGET = 1.5  # times the float model's reported RMSE, as a user who trusts that figure would ask
EFFORT = 0.1


def random(rows, rng):
    return rng.random((rows, 2))


def repeated(rows, rng):
    return np.repeat(rng.random((rows // 5, 2)), 5, axis=0)


def logged(rows, rng):
    time = np.linspace(0, 1, rows)[:, None]
    return 0.5 + 0.5 * np.sin(time * rng.uniform((12, 22), (18, 30)) + rng.uniform(0, 6, 2))


def gridded(rows, rng):
    levels = rng.integers(6, 11)
    return np.array([(a, b) for a in np.linspace(0, 1, rows // levels) for b in np.linspace(0, 1, levels)])


def trial(kind, rows, seed):
    """The reported and the fresh RMSE, the budget, and whether the command succeeded."""
    rng = np.random.default_rng([seed, rows])
    frequencies = rng.uniform(2, 5, 2)
    phases = rng.uniform(0, 6, 2)

    def readings(x):
        return np.sin(x * frequencies + phases).prod(axis=1) + NOISE * rng.normal(size=len(x))

    x = kind(rows, rng)
    table = np.column_stack([x, readings(x)])
    model = f3hw.train(table, seed=seed, jobs=1)
    budget = BUDGET * model.training.score.rmse[0]
    try:
        fixed = f3hw.quantize(model, table, max_rmse=budget, effort=EFFORT)
        succeeded = True
    except BudgetError as error:
        fixed = error.best
        succeeded = False
    fresh = rng.uniform(x.min(axis=0), x.max(axis=0), (FRESH_POINTS, 2))
    fresh_rmse = np.sqrt(np.mean((fixed.predict(fresh)[:, 0] - readings(fresh)) ** 2))
    return fixed.score.rmse[0], fresh_rmse, budget, succeeded


def fresh_points():
    columns = "table", "rows", "fresh / reported: median", "least", "most", "refused", "broken", "worst fresh / budget"
    heading(f"{SEEDS} seeds of each", *columns)
    with ProcessPoolExecutor() as pool:
        for kind in (random, repeated, logged, gridded):
            for rows in SIZES:
                trials = pool.map(trial, [kind] * SEEDS, [rows] * SEEDS, range(SEEDS))
                reported, fresh, budget, succeeded = np.transpose(list(trials))
                ratios = [f"{figure:.2f}" for figure in np.quantile(fresh / reported, (0.5, 0, 1))]
                used = (fresh / budget)[succeeded == 1]
                row(kind.__name__, rows, *ratios, SEEDS - len(used), int((used > 1).sum()), f"{used.max():.2f}")


if __name__ == "__main__":
    logging.disable()
    run(fresh_points)
