"""Zero-order Sugeno systems, from derived term sets or as an RBF network.

Their outputs are linear in the consequents, so least squares finds at once where a search would end.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from f3hw import limits
from f3hw.arrays import Floats
from f3hw.data.dataset import Dataset
from f3hw.errors import InputError, require
from f3hw.fuzzy.sets import EVERYTHING, fuzzy_set
from f3hw.models.rules.base import ALGEBRAIC, Clause, Linguistic, Rule, RuleBase, Term
from f3hw.models.rules.inference import coverage, strengths_of
from f3hw.options import Training
from f3hw.training.fits import Fit
from f3hw.training.search import Milestone
from f3hw.training.term_sets import derive_terms

_SURVEYED_ROWS = 1500
_ALIVE = 0.05  # a rule is dead unless it reaches this share of the strongest rule on some row
_MOST_RULES = 600
_ROWS_AT_ONCE = 8192


def _system(
    data: Dataset, terms: Sequence[tuple[Term, ...]], conditions: Sequence[Sequence[Clause]], averages: bool
) -> RuleBase:
    """With every consequent 0."""
    signature, blank = data.signature, (Term("", fuzzy_set("singleton", 0)),) * len(conditions)
    inputs = tuple(
        Linguistic(v.name, v.low, v.low + v.span, own) for v, own in zip(signature.inputs, terms, strict=True)
    )
    outputs = tuple(Linguistic(v.name, v.low, v.low + v.span, blank) for v in signature.scores)
    rules = tuple(
        Rule(tuple(own), tuple(Clause(at, n) for at in range(len(outputs)))) for n, own in enumerate(conditions)
    )
    return RuleBase(
        inputs,
        outputs,
        rules,
        ALGEBRAIC,
        ALGEBRAIC,
        aggregation=None,
        defuzzifier="weighted-average" if averages else "weighted-sum",
    )


@threadpool_limits.wrap(1)  # so that the result does not depend on the number of cores
def _with_consequents(base: RuleBase, data: Dataset, alpha: float | None) -> Fit:
    """Ridge regression, towards each rule's own mean target. The ridge is chosen by generalised cross-validation."""
    signature, count, averages = data.signature, len(base.rules), base.defuzzifier == "weighted-average"
    targets = signature.unit_targets(data.y)
    gram, cross, mass = np.zeros((count, count)), np.zeros((count, targets.shape[1])), np.zeros(count)
    for start in range(0, len(data), _ROWS_AT_ONCE):
        design = strengths_of(base, data.x[start : start + _ROWS_AT_ONCE])
        design /= design.sum(axis=1, keepdims=True) + 1e-300 if averages else 1
        gram, mass = gram + design.T @ design, mass + design.sum(axis=0)
        cross += design.T @ targets[start : start + _ROWS_AT_ONCE]
    prior, (spectrum, basis) = averages * cross / (mass[:, None] + 1e-300), np.linalg.eigh(gram)

    def solve(ridge: float) -> tuple[float, float, float, Floats]:
        values = prior + basis @ (basis.T @ (cross - gram @ prior) / (spectrum.clip(0) + ridge + 1e-12)[:, None])
        error = max(float(np.square(targets).sum() + (values * (gram @ values - 2 * cross)).sum()), 0) / targets.size
        freedom = (spectrum.clip(0) / (spectrum.clip(0) + ridge + 1e-12)).sum()
        return error / max(1 - 1.4 * freedom / len(data), 0.01) ** 2, error, ridge, values

    _, error, ridge, values = min(
        map(solve, np.geomspace(1e-4, 10, 11) if alpha is None else [alpha]), key=lambda own: own[0]
    )
    outputs = []
    for output, variable, column in zip(base.outputs, signature.scores, values.T * 1.0, strict=True):
        column = column * (variable.high - variable.low) + variable.low * (averages or np.arange(count) == count - 1)
        outputs.append(
            replace(output, terms=tuple(Term(f"{value:.4g}", fuzzy_set("singleton", value)) for value in column))
        )
    return Fit(replace(base, outputs=tuple(outputs)), float(ridge), "converged", (Milestone(0.0, 1, error),))


def _live_combinations(x: Floats, terms: Sequence[tuple[Term, ...]]) -> list[tuple[int, ...]]:
    """Grown an input at a time, so that the dead ones are never listed."""
    live: dict[tuple[int, ...], Floats] = {(): np.ones(len(x))}
    for column, own in zip(x.T, terms, strict=True):
        degrees = np.array([term.meaning(column) for term in own if callable(term.meaning)])
        degrees /= degrees.max(axis=0) + 1e-300
        grown = (
            ((*before, at), strength * degree) for before, strength in live.items() for at, degree in enumerate(degrees)
        )
        alive = [pair for pair in grown if pair[1].max() >= _ALIVE]
        live = dict(sorted(alive, key=lambda pair: -pair[1].sum())[:_MOST_RULES])
    return sorted(live)


def fit_term_sets(data: Dataset, options: Training) -> Fit:
    signature, rows = data.signature, data[np.random.default_rng(0).permutation(len(data))[:_SURVEYED_ROWS]]
    count = None if options.sets == "auto" else int(options.sets)
    terms = derive_terms(rows.x, signature.unit_targets(rows.y), bool(signature.classes), count, options.seed)
    telling = [at for at, own in enumerate(terms) if len(own) > 1] or [0]
    conditions = [[Clause(at, chosen[at]) for at in telling] for chosen in _live_combinations(rows.x, terms)]
    base = _system(data, terms, conditions, averages=True)
    if (bare := np.mean(coverage(base, rows.x) == 0)) > 0.01:
        raise InputError(
            f"even {_MOST_RULES} rules leave {bare:.0%} of the rows with none. Use fewer --sets or --features"
        )
    return _with_consequents(base, data, options.alpha)


def fit_rbf(data: Dataset, options: Training) -> Fit:
    """A Gaussian unit is a rule whose conditions are Gaussian sets under the product. The last rule is the bias."""
    from sklearn.cluster import KMeans

    variables, count = data.signature.inputs, options.rbf or 1
    x = np.unique(data.signature.unit_inputs(data.sample(max(10 * count, 5000)).x), axis=0)
    require(count <= min(len(x), limits.RULES - 1), "rbf", f"at most {min(len(x), limits.RULES - 1)} here", count)
    with threadpool_limits(1):
        centres = KMeans(count, n_init=3, random_state=options.seed % 2**32).fit(x).cluster_centers_
    distances = np.sort([np.linalg.norm(centres - centre, axis=1) for centre in centres], axis=1)
    sigmas = 1.5 * distances[:, 1:3].mean(axis=1) if count > 1 else [0.5]
    terms = []
    for variable, column in zip(variables, centres.T, strict=True):
        sets = [
            fuzzy_set("gaussian", sigma * variable.span, variable.low + at * variable.span)
            for sigma, at in zip(sigmas, column, strict=True)
        ]
        named = [Term(f"near {own.parameters[1]:.4g}", own) for own in sets]
        terms.append((*named, Term("anything", EVERYTHING)))
    conditions = [[Clause(at, unit) for at in range(len(variables))] for unit in range(count)] + [[Clause(0, count)]]
    return _with_consequents(_system(data, terms, conditions, averages=False), data, options.alpha)
