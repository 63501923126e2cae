"""Zero-order Sugeno systems, from derived term sets or as an RBF network.

Their outputs are linear in the consequents, so least squares finds at once where a search would end.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from f3hw import limits
from f3hw.arrays import Floats
from f3hw.data.dataset import Dataset
from f3hw.errors import InputError, require
from f3hw.fuzzy.sets import EVERYTHING, fuzzy_set
from f3hw.models.rules.base import ALGEBRAIC, Clause, Defuzzifier, Linguistic, Rule, RuleBase, Term
from f3hw.models.rules.inference import coverage, strengths_of
from f3hw.options import Training
from f3hw.training.fits import Fit
from f3hw.training.search import Milestone
from f3hw.training.term_sets import derive_terms

_SURVEYED_ROWS = 1500  # that choose the sets and the rules: more find rarer combinations, more slowly
_ALIVE = 0.05  # a rule is dead unless it reaches this share of the strongest rule on some row
_MOST_RULES = 600  # the regression's cost grows with their cube
_MOST_UNCOVERED = 0.01  # of the rows, so that a few outliers do not refuse a table

_ROWS_AT_ONCE = 8192  # bounds the memory of the design matrix
_RIDGES = np.geomspace(1e-4, 10, 11)  # two to a decade, from next to none to several rows' worth
_RIDGE_FLOOR = 1e-12  # lets a singular system be solved with an alpha of 0
_GCV_INFLATION = 1.4  # of the degrees of freedom, since plain generalised cross-validation tends to overfit
_LEAST_SPARE = 0.01  # the share of the rows that a fit leaves free, since rules may outnumber them

# k-means only places the centres, for which a sample and a few starts will do.
_CLUSTERED_ROWS = 5000
_CLUSTERED_ROWS_PER_UNIT = 10
_KMEANS_STARTS = 3
# A unit's sigma is a multiple of the mean distance to its nearest others. Wider is smoother, and less local.
_NEIGHBOURS = 2
_WIDTH_FACTOR = 1.5
_LONE_SIGMA = 0.5  # of each range

_TINY = 1e-300  # keeps a row or a rule that never fires from dividing by zero


class _Ridge(NamedTuple):
    expected_error: float  # by generalised cross-validation
    error: float
    alpha: float
    consequents: Floats  # (rule, output), with each output's range as 1


def _system(
    data: Dataset, terms: Sequence[tuple[Term, ...]], conditions: Sequence[Sequence[Clause]], defuzzifier: Defuzzifier
) -> RuleBase:
    """With every consequent 0."""
    inputs = []
    for variable, term_set in zip(data.signature.inputs, terms, strict=True):
        inputs.append(Linguistic(variable.name, variable.low, variable.low + variable.span, term_set))
    zeros = (Term("", fuzzy_set("singleton", 0)),) * len(conditions)
    outputs = tuple(Linguistic(score.name, score.low, score.low + score.span, zeros) for score in data.signature.scores)
    rules = []
    for rule, clauses in enumerate(conditions):
        conclusions = tuple(Clause(output, rule) for output in range(len(outputs)))
        rules.append(Rule(tuple(clauses), conclusions))
    return RuleBase(
        tuple(inputs), outputs, tuple(rules), ALGEBRAIC, ALGEBRAIC, aggregation=None, defuzzifier=defuzzifier
    )


def _normal_equations(base: RuleBase, x: Floats, targets: Floats) -> tuple[Floats, Floats, Floats]:
    """DᵀD, Dᵀy and the column sums of D, which holds each rule's part in each row's output."""
    count = len(base.rules)
    gram = np.zeros((count, count))
    cross = np.zeros((count, targets.shape[1]))
    mass = np.zeros(count)
    for start in range(0, len(x), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        design = strengths_of(base, x[rows])
        if base.defuzzifier == "weighted-average":
            design /= design.sum(axis=1, keepdims=True) + _TINY
        gram += design.T @ design
        cross += design.T @ targets[rows]
        mass += design.sum(axis=0)
    return gram, cross, mass


@threadpool_limits.wrap(1)  # so that the result does not depend on the number of cores
def _ridge_regression(base: RuleBase, x: Floats, targets: Floats, alpha: float | None) -> _Ridge:
    """Shrinks each consequent towards its rule's mean target, or towards 0 in a weighted sum."""
    gram, cross, mass = _normal_equations(base, x, targets)
    averages = base.defuzzifier == "weighted-average"
    prior = cross / (mass[:, None] + _TINY) if averages else np.zeros_like(cross)
    spectrum, basis = np.linalg.eigh(gram)
    spectrum = spectrum.clip(0)
    projected = basis.T @ (cross - gram @ prior)

    def solve(ridge: float) -> _Ridge:
        damped = spectrum + ridge + _RIDGE_FLOOR
        consequents = prior + basis @ (projected / damped[:, None])
        squares = np.square(targets).sum() + (consequents * (gram @ consequents - 2 * cross)).sum()
        error = max(float(squares), 0) / targets.size
        freedom = (spectrum / damped).sum()
        spare = max(1 - _GCV_INFLATION * freedom / len(x), _LEAST_SPARE)
        return _Ridge(error / spare**2, error, float(ridge), consequents)

    if alpha is not None:
        return solve(alpha)
    return min(map(solve, _RIDGES), key=lambda solution: solution.expected_error)


def _with_consequents(base: RuleBase, data: Dataset, alpha: float | None) -> Fit:
    solution = _ridge_regression(base, data.x, data.signature.unit_targets(data.y), alpha)
    # Every consequent of an average carries the output's offset. In a sum only the last, the bias, does.
    carries_offset = np.full(len(base.rules), base.defuzzifier == "weighted-average")
    carries_offset[-1] = True
    outputs = []
    for output, variable, column in zip(base.outputs, data.signature.scores, solution.consequents.T, strict=True):
        values = column * (variable.high - variable.low) + variable.low * carries_offset
        terms = tuple(Term(f"{value:.4g}", fuzzy_set("singleton", value)) for value in values)
        outputs.append(replace(output, terms=terms))
    history = (Milestone(0.0, 1, solution.error),)
    return Fit(replace(base, outputs=tuple(outputs)), solution.alpha, "converged", history)


def _live_combinations(x: Floats, terms: Sequence[tuple[Term, ...]]) -> list[tuple[int, ...]]:
    """Grown an input at a time, so that the dead ones are never listed."""
    live: list[tuple[tuple[int, ...], Floats]] = [((), np.ones(len(x)))]  # each with its strength on every row
    for column, term_set in zip(x.T, terms, strict=True):
        degrees = np.array([term.meaning(column) for term in term_set if callable(term.meaning)])
        degrees /= degrees.max(axis=0) + _TINY
        grown = []
        for combination, strength in live:
            for term, degree in enumerate(degrees):
                joint_strength = strength * degree
                if joint_strength.max() >= _ALIVE:
                    grown.append(((*combination, term), joint_strength))
        live = sorted(grown, key=lambda pair: -pair[1].sum())[:_MOST_RULES]
    return sorted(combination for combination, _ in live)


def fit_term_sets(data: Dataset, options: Training) -> Fit:
    signature = data.signature
    rows = data[np.random.default_rng(0).permutation(len(data))[:_SURVEYED_ROWS]]
    count = None if options.sets == "auto" else int(options.sets)
    terms = derive_terms(rows.x, signature.unit_targets(rows.y), bool(signature.classes), count, options.seed)
    used = [column for column, term_set in enumerate(terms) if len(term_set) > 1] or [0]
    combinations = _live_combinations(rows.x, terms)
    conditions = [[Clause(column, combination[column]) for column in used] for combination in combinations]
    base = _system(data, terms, conditions, "weighted-average")
    uncovered = np.mean(coverage(base, rows.x) == 0)
    if uncovered > _MOST_UNCOVERED:
        raise InputError(
            f"even {_MOST_RULES} rules leave {uncovered:.0%} of the rows with none. Use fewer --sets or --features"
        )
    return _with_consequents(base, data, options.alpha)


def _place_units(data: Dataset, count: int, seed: int) -> tuple[Floats, Floats]:
    """The centres and sigmas of Gaussian units, with each input's range as 1."""
    from sklearn.cluster import KMeans

    rows = data.sample(max(_CLUSTERED_ROWS_PER_UNIT * count, _CLUSTERED_ROWS))
    x = np.unique(data.signature.unit_inputs(rows.x), axis=0)
    most = min(len(x), limits.RULES - 1)
    require(count <= most, "rbf", f"at most {most} here", count)
    with threadpool_limits(1):
        centres = KMeans(count, n_init=_KMEANS_STARTS, random_state=seed % 2**32).fit(x).cluster_centers_
    if count == 1:
        return centres, np.array([_LONE_SIGMA])
    distances = np.sort([np.linalg.norm(centres - centre, axis=1) for centre in centres], axis=1)
    return centres, _WIDTH_FACTOR * distances[:, 1 : 1 + _NEIGHBOURS].mean(axis=1)


def fit_rbf(data: Dataset, options: Training) -> Fit:
    """A Gaussian unit is a rule whose conditions are Gaussian sets under the product. The last rule is the bias."""
    variables = data.signature.inputs
    count = options.rbf or 1
    centres, sigmas = _place_units(data, count, options.seed)
    terms = []
    for variable, coordinates in zip(variables, centres.T, strict=True):
        gaussians = []
        for sigma, centre in zip(sigmas * variable.span, variable.low + coordinates * variable.span, strict=True):
            gaussians.append(Term(f"near {centre:.4g}", fuzzy_set("gaussian", sigma, centre)))
        terms.append((*gaussians, Term("anything", EVERYTHING)))
    conditions = [[Clause(column, unit) for column in range(len(variables))] for unit in range(count)]
    conditions.append([Clause(0, count)])  # the first input is anything
    return _with_consequents(_system(data, terms, conditions, "weighted-sum"), data, options.alpha)
