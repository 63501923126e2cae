"""Why no circuit could be shown to keep a budget, and what to do about it."""

from math import ceil, log2

import numpy as np

from f3hw.circuit.fixed import FixedModel
from f3hw.circuit.monotonicity import is_monotonic
from f3hw.compile.budget import Budget
from f3hw.compile.holdout import Holdout
from f3hw.compile.job import Job
from f3hw.compile.planning import is_noisy
from f3hw.errors import BudgetError

_ROWS = 4000
_ROUNDING_SHARE = 0.7  # of the float model's misfit: with more, the inputs' rounding is to blame
_EVEN_SPACING = 0.05  # of a step, by which printed values may be off a grid


def _ports_of_the_rows(job: Job) -> str | None:
    """The options under which the rows list every input code, if they lie on an even grid."""
    rows = job.domain.rows
    options = []
    size = 1
    for variable, column in zip(rows.signature.inputs, rows.x.T, strict=True):
        levels = np.unique(column)
        step = variable.span / max(len(levels) - 1, 1)
        if np.abs(levels - variable.low - step * np.arange(len(levels))).max() > _EVEN_SPACING * step:
            return None
        bits = max(ceil(log2(len(levels))), 1)
        options.append(f"--port {variable.name}={bits}:{variable.low:.10g}:{variable.low + step * (2**bits - 1):.10g}")
        size *= len(levels)
    return " ".join(options) if size == len(rows) and not job.domain.is_listed else None


def _cause(job: Job, budget: Budget, holdout: Holdout, nearest: FixedModel) -> str:
    model = job.model
    rows = holdout.rows.sample(_ROWS)
    if not all(is_monotonic(nearest.circuit, number) for number in job.monotonic):
        return "--monotonic: no circuit was found that provably never turns back. Leave out --hidden, if given"
    ports = zip(model.signature.inputs + model.signature.outputs, job.inputs + job.outputs, strict=True)
    for variable, port in ports:
        if port and (variable.low < port.range[0] - port.scale or variable.high > port.range[1] + port.scale):
            return f"the port {port.name!r}: its values run from {variable.low:g} to {variable.high:g}. Widen it"
    targets = model.signature.unit_targets(rows.y) if model.signature.classes else rows.y
    misfit = np.mean((model.evaluate(rows.x) - targets) ** 2)
    rounding = np.mean(job.domain.rounding_errors(model, rows.x) ** 2)
    is_chosen = job.precision.input_bits or job.precision.port
    if is_chosen and rounding > _ROUNDING_SHARE * misfit:
        return "input width: rounding the inputs causes most of it. Raise --input-bits, or widen the --port"
    if job.monotonic and budget.is_kept_by(holdout.float_score):
        return "--monotonic: the float model turns back, or its inputs act together. Loosen the budget"
    if model.training and model.training.grouping != "rows":
        return "the table: it says too little about inputs away from its rows. Add rows, or pass --split rows"
    if is_noisy(model, rows):
        return "noise: neighbouring rows disagree by about this much. Loosen the budget, or add a feature"
    return "the model: it does not follow the data that closely. Try another --hidden, more --effort or more rows"


def explain_miss(job: Job, budget: Budget, holdout: Holdout, nearest: FixedModel, whole: Job) -> BudgetError:
    """`nearest` has its score. `whole` is the job with every row of the table."""
    assert nearest.score
    wanted = "the default budget" if budget.is_default else f"the budget of {budget}"
    reached = f"{budget.figures_of(nearest.score) or f'RMSE {max(nearest.score.rmse):.4g}'} on {nearest.score.basis}"
    message = f"could not keep {wanted} on new inputs. The best reached {reached}"
    if budget.max_error and budget.is_kept_by(nearest.score):
        message += ", but not on every code, with room for the float model's misfit"
    elif not budget.is_default and budget.is_kept_by(nearest.score):
        expected = holdout.expected
        message += f", but the float model alone has {budget.figures_of(expected)} on {expected.basis}"
    message += f". The limit is {_cause(job, budget, holdout, nearest)}"
    if options := _ports_of_the_rows(whole):
        message += f". A table of the rows keeps it at those rows; if no other input occurs, say so with {options}"
    return BudgetError(message, nearest)


def explain_test_failure(budget: Budget, fixed: FixedModel) -> BudgetError:
    assert fixed.score
    return BudgetError(
        f"the circuit kept the budget of {budget} on validation rows, but reached {budget.figures_of(fixed.score)} on "
        f"{fixed.score.basis}, which choose nothing. Loosen the budget, or give it more rows",
        fixed,
    )
