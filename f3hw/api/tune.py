"""f3hw tune"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from f3hw import progress
from f3hw.api.folders import save_in_folder
from f3hw.api.sources import rows_for
from f3hw.api.train import Interrupted
from f3hw.data.dataset import Dataset
from f3hw.documents import MODEL, is_fis, obtain
from f3hw.errors import require
from f3hw.files import Location, require_output
from f3hw.models.grid import grid_points
from f3hw.models.model import Model
from f3hw.models.rules.base import RuleBase
from f3hw.options import Reading, Tuning, split_options
from f3hw.training.algorithms import Genetic
from f3hw.training.black_box import BlackBox
from f3hw.training.search import Result, Search, Stop
from f3hw.training.tuning import Tunables, tunable_peaks, tunable_weights, without_collapsed

# The objective may be a slow simulation, so the search is small.
_MOST_ROWS = 1000
_INDIVIDUALS = 32
_GENE_BITS = 10  # more place a weight or a peak more finely, and enlarge the search space
_DEFAULT_STOP = Stop(generations=20, patience=3)


@dataclass(frozen=True)
class Tuned:
    """`before` and `after` are the objective's values. `collapsed` numbers the given model's rules from 1."""

    model: Model
    before: float
    after: float
    collapsed: tuple[int, ...]


def _mse(model: Model, rows: Dataset) -> float:
    if model.signature.classes:
        errors = model.evaluate(rows.x) - model.signature.unit_targets(rows.y)
    else:
        errors = model.predict(rows.x) - rows.y
    return float(np.mean(errors**2))


def _search(tunables: Tunables, measure: Callable[[RuleBase], float], tuning: Tuning) -> Result:
    problem = BlackBox(lambda genome: measure(tunables.apply(genome)), tunables.bounds)
    algorithm = Genetic(_INDIVIDUALS, _GENE_BITS, start=tunables.start)
    has_limit = tuning.generations or tuning.max_time
    stop = Stop(tuning.generations, seconds=tuning.max_time) if has_limit else _DEFAULT_STOP
    with progress.task(f"Tuning the {tuning.vary}") as report:
        return Search(problem, stop, tuning.seed, jobs=1).run(algorithm, report)


def tune(
    model: Any,
    data: Any = None,
    output: Location | None = None,
    *,
    objective: Callable[[Model], float] | None = None,
    **options: Any,
) -> Tuned:
    """Tune a rule base for the least MSE on a table, or for the least `objective(model)`.

    The options are those of `Tuning` and `Reading`.
    """
    tuning, reading = split_options(options, Tuning, Reading)
    given = obtain(model, "f3hw-model")
    require((data is None) != (objective is None), "one of data and objective", "given", (data, objective))
    if output is not None:
        require_output(output, None if is_fis(output) else MODEL, model, data)
    rows = None if data is None else rows_for(given, data, reading).sample(_MOST_ROWS)
    original = given.function_as(RuleBase)

    def measure(base: RuleBase) -> float:
        trial = Model(given.signature, base)
        if rows is not None:
            return _mse(trial, rows)
        assert objective is not None
        return float(objective(trial))

    tunables = tunable_peaks(original) if tuning.vary == "sets" else tunable_weights(original, rows.x if rows else None)
    result = _search(tunables, measure, tuning)
    best = min(original, tunables.apply(result.genome), key=measure)
    collapsed, pruned = without_collapsed(best, grid_points(given.signature), measure)
    if tuning.drop:
        best = pruned
    tuned = Tuned(Model(given.signature, best), before=measure(original), after=measure(best), collapsed=collapsed)
    if output is not None:
        save_in_folder(tuned.model, Path(output))
    if result.stopped == "interrupted":
        raise Interrupted(tuned.model, None if output is None else Path(output))
    return tuned
