"""From rows and options to a Mamdani rule base."""

from dataclasses import replace
from time import perf_counter

from f3hw import limits, progress
from f3hw.data.dataset import Dataset
from f3hw.errors import InputError, choose, require
from f3hw.models.rules.kernels import Conjunction, Repair
from f3hw.models.trainable import Rows
from f3hw.options import Training
from f3hw.training.algorithms import PUBLISHED, Bacterial
from f3hw.training.decay import follow_evidence
from f3hw.training.fits import Fit, affordable_evaluations, stop_for
from f3hw.training.racing import Racing
from f3hw.training.rule_problem import RuleProblem
from f3hw.training.search import Algorithm, Search, Stop

_WITH_SWAP = {"ibma": "bma", "mbma": "bmam"}
_DECAY = 1e-4  # keeps corners that no row pins down from drifting far away
_SEARCHED_ROWS = 3000


def _algorithm(options: Training) -> tuple[Algorithm, Repair]:
    if callable(options.algorithm):
        return options.algorithm, Repair.SWAP
    name = choose("algorithm for rules", options.algorithm, ("auto", *_WITH_SWAP, *PUBLISHED))
    algorithm = Racing() if name == "auto" else PUBLISHED[_WITH_SWAP.get(name, name)]
    sized = replace(algorithm, individuals=7, clones=7) if isinstance(algorithm, Bacterial) else algorithm
    return sized, Repair.REDUCE if name in PUBLISHED else Repair.SWAP


def fit_rules(data: Dataset, options: Training) -> Fit:
    """Errors are MSE with each output's range as 1."""
    signature, count, (algorithm, repair) = data.signature, options.rules or 1, _algorithm(options)
    repair = Repair[options.repair.upper()] if options.repair else repair
    conjunction = Conjunction[
        choose("norm for rules", options.norm or "algebraic", map(str.lower, Conjunction.__members__)).upper()
    ]
    corners = 4 * count * (len(signature.inputs) + len(signature.scores))
    require(corners <= limits.WEIGHTS, "the number of the rules' corners", f"at most {limits.WEIGHTS:,}", corners)

    varying = [at for at, own in enumerate(signature.inputs) if own.low < own.high]
    if not varying:
        raise InputError("rules need an input that varies, and one sample or equal ones have none")

    def problem_on(rows: Dataset) -> RuleProblem:
        x, y = signature.unit_inputs(rows.x) - 0.5, signature.unit_targets(rows.y) - 0.5
        problem = RuleProblem(count, Rows.of(x[:, varying], y), conjunction, repair)
        problem.decay[:] = _DECAY if options.alpha is None else options.alpha
        return problem

    sampled = options.algorithm == "auto" and len(data) > 1.5 * _SEARCHED_ROWS
    problem = problem_on(data.sample(_SEARCHED_ROWS) if sampled else data)
    problem.prepare()
    automatic = Stop(generations=40, evaluations=affordable_evaluations(problem) // 2, patience=8)
    default, began = automatic if options.algorithm == "auto" else Stop(generations=30), perf_counter()
    stop = stop_for(
        options, default, options.max_time and options.max_time * (0.6 if sampled else 1), options.target_mse
    )
    with progress.task(f"Training {count} rules") as report:
        search = Search(problem, stop, options.seed, options.jobs)

        def on_generation(fraction: float) -> None:
            report(fraction)
            if options.alpha is None and options.algorithm == "auto":
                follow_evidence(problem, search.best)

        result = search.run(algorithm, on_generation)
        genome = result.genome
        if sampled and result.stopped != "interrupted":
            left = options.max_time and max(began + options.max_time - perf_counter(), 0)
            (whole := problem_on(data)).decay[:] = problem.decay
            polish = Search(whole, Stop(None if left else 1, None, left), options.seed, options.jobs)
            genome = polish.run(Racing(genome)).genome
    base = problem.rule_base(genome, signature.inputs, signature.scores)
    return Fit(base, float(problem.decay[0]), result.stopped, result.history)
