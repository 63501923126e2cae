"""f3hw tune"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from f3hw import progress
from f3hw.api.sources import rows_for
from f3hw.api.train import Interrupted
from f3hw.documents import obtain, save
from f3hw.errors import require
from f3hw.files import Location, require_writable
from f3hw.models.grid import grid_points
from f3hw.models.model import Model
from f3hw.models.rules.base import RuleBase
from f3hw.options import Reading, Tuning, split_options
from f3hw.training.algorithms import Genetic
from f3hw.training.black_box import BlackBox
from f3hw.training.search import Search, Stop
from f3hw.training.tuning import peak_knobs, weight_knobs, without_collapsed

_ROWS = 1000


@dataclass(frozen=True)
class Tuned:
    """`before` and `after` are the objective's values. `collapsed` numbers the given model's rules from 1."""

    model: Model
    before: float
    after: float
    collapsed: tuple[int, ...]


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
        require_writable(Path(output).parent, [Path(output).name])
    rows = None if data is None else rows_for(given, data, reading).sample(_ROWS)

    def measure(base: RuleBase) -> float:
        trial = Model(given.signature, base)
        if rows is None:
            return float(objective(trial)) if objective else 0.0
        if given.signature.classes:
            return float(np.mean((trial.evaluate(rows.x) - given.signature.unit_targets(rows.y)) ** 2))
        return float(np.mean((trial.predict(rows.x) - rows.y) ** 2))

    knobs = (
        peak_knobs(given.function_as(RuleBase))
        if tuning.vary == "sets"
        else weight_knobs(given.function_as(RuleBase), rows.x if rows else None)
    )
    problem, generations = BlackBox(lambda genome: measure(knobs.apply(genome)), knobs.bounds), tuning.generations
    stop = Stop(generations, seconds=tuning.max_time) if generations or tuning.max_time else Stop(20, patience=3)
    with progress.task(f"Tuning the {tuning.vary}") as report:
        result = Search(problem, stop, tuning.seed, 1).run(Genetic(32, 10, start=knobs.start), report)
    best = min(given.function_as(RuleBase), knobs.apply(result.genome), key=measure)
    collapsed, pruned = without_collapsed(best, grid_points(given.signature), measure)
    best = pruned if tuning.drop else best
    tuned = Tuned(Model(given.signature, best), measure(given.function_as(RuleBase)), measure(best), collapsed)
    if output is not None:
        save(tuned.model, output)
    if result.stopped == "interrupted":
        raise Interrupted(tuned.model, None if output is None else Path(output))
    return tuned
