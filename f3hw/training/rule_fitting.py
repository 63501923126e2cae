"""From rows and options to a Mamdani rule base."""

from dataclasses import replace
from time import perf_counter

from f3hw import limits, progress
from f3hw.arrays import Floats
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

_WITH_SWAP = {"ibma": "bma", "mbma": "bmam"}  # the same algorithms, but they repair corners by swapping them
_BACTERIA = 7  # individuals, and clones of each: more search more widely, in longer generations
_DECAY = 1e-4  # keeps corners that no row pins down from drifting far away
# Enough rows to tell minima apart. The rest only polish the winner.
_SEARCHED_ROWS = 3000
_WORTH_SAMPLING = 1.5  # times the sample; a smaller table would save less than the polish costs
_SAMPLE_TIME_SHARE = 0.6  # of `max_time`, which leaves the rest to the polish
# The default effort.
_PUBLISHED_GENERATIONS = 30
_AUTOMATIC_GENERATIONS = 40
_PATIENCE = 8
_EFFORT_DIVISOR = 2  # of the affordable evaluations: more answers sooner, from a shallower search


def _algorithm(options: Training) -> tuple[Algorithm, Repair]:
    """The algorithm, and the repair that goes with it."""
    if callable(options.algorithm):
        return options.algorithm, Repair.SWAP
    name = choose("algorithm for rules", options.algorithm, ("auto", *_WITH_SWAP, *PUBLISHED))
    algorithm = Racing() if name == "auto" else PUBLISHED[_WITH_SWAP.get(name, name)]
    if isinstance(algorithm, Bacterial):
        algorithm = replace(algorithm, individuals=_BACTERIA, clones=_BACTERIA)
    return algorithm, Repair.REDUCE if name in PUBLISHED else Repair.SWAP


def _problem(data: Dataset, options: Training, repair: Repair) -> RuleProblem:
    signature = data.signature
    count = options.rules or 1
    norm = choose("norm for rules", options.norm or "algebraic", map(str.lower, Conjunction.__members__))
    corners = 4 * count * (len(signature.inputs) + len(signature.scores))
    require(corners <= limits.WEIGHTS, "the number of the rules' corners", f"at most {limits.WEIGHTS:,}", corners)
    varying = [column for column, variable in enumerate(signature.inputs) if variable.low < variable.high]
    if not varying:
        raise InputError("rules need an input that varies, and one sample or equal ones have none")

    x = signature.unit_inputs(data.x) - 0.5
    y = signature.unit_targets(data.y) - 0.5
    problem = RuleProblem(count, Rows.of(x[:, varying], y), Conjunction[norm.upper()], repair)
    problem.decay[:] = _DECAY if options.alpha is None else options.alpha
    return problem


def _stop(problem: RuleProblem, options: Training, time_share: float) -> Stop:
    if options.algorithm == "auto":
        evaluations = affordable_evaluations(problem) // _EFFORT_DIVISOR
        default = Stop(_AUTOMATIC_GENERATIONS, evaluations, patience=_PATIENCE)
    else:
        default = Stop(_PUBLISHED_GENERATIONS)
    seconds = options.max_time and options.max_time * time_share
    return stop_for(options, default, seconds, options.target_mse)


def _polish(problem: RuleProblem, genome: Floats, options: Training, seconds: float | None) -> Floats:
    stop = Stop(generations=None if seconds else 1, seconds=seconds)
    return Search(problem, stop, options.seed, options.jobs).run(Racing(genome)).genome


def fit_rules(data: Dataset, options: Training) -> Fit:
    """Errors are MSE with each output's range as 1."""
    algorithm, repair = _algorithm(options)
    if options.repair:
        repair = Repair[options.repair.upper()]
    automatic = options.algorithm == "auto"
    sampled = automatic and len(data) > _WORTH_SAMPLING * _SEARCHED_ROWS
    problem = _problem(data.sample(_SEARCHED_ROWS) if sampled else data, options, repair)
    problem.prepare()
    began = perf_counter()
    stop = _stop(problem, options, _SAMPLE_TIME_SHARE if sampled else 1)
    with progress.task(f"Training {problem.count} rules") as report:
        search = Search(problem, stop, options.seed, options.jobs)

        def on_generation(fraction: float) -> None:
            report(fraction)
            if automatic and options.alpha is None:
                follow_evidence(problem, search.best)

        result = search.run(algorithm, on_generation)
        genome = result.genome
        if sampled and result.stopped != "interrupted":
            seconds_left = options.max_time and max(began + options.max_time - perf_counter(), 0)
            on_all_rows = _problem(data, options, repair)
            on_all_rows.decay[:] = problem.decay
            genome = _polish(on_all_rows, genome, options, seconds_left)
    base = problem.rule_base(genome, data.signature.inputs, data.signature.scores)
    return Fit(base, float(problem.decay[0]), result.stopped, result.history)
