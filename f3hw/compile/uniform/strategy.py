"""The plain way to keep a budget: the model as it is, at the shortest word length that does."""

from dataclasses import replace
from functools import partial

from f3hw import limits, progress
from f3hw.circuit.fixed import FixedModel
from f3hw.circuit.formats import FixedFormat
from f3hw.compile.budget import Budget
from f3hw.compile.fit_target import Brief
from f3hw.compile.uniform.quantizer import at_word_length, scored
from f3hw.data.dataset import Dataset
from f3hw.errors import InputError
from f3hw.models.model import Model
from f3hw.options import Precision

_FEWEST_BITS = 4


def at_shortest_word_length(
    model: Model, data: Dataset, precision: Precision, budget: Budget, brief: Brief, inputs: tuple[FixedFormat, ...]
) -> FixedModel:
    """If no word length keeps the budget, the longest that was possible."""
    unbound, seen = replace(precision, max_rmse=None, max_error=None, min_accuracy=None), model.seen_rows(data)

    def lower(trial: Model, rows: Dataset, bits: int) -> FixedModel:
        return at_word_length(trial, rows, replace(unbound, bits=bits), inputs)

    fixed, reached = lower(model, seen, _FEWEST_BITS), _FEWEST_BITS
    with progress.task("Looking for the shortest word length"):
        for bits in range(_FEWEST_BITS, limits.WORD_BITS[1] + 1):
            try:
                fixed, reached = lower(model, seen, bits), bits
            except InputError:  # signals or tables have grown past their limits
                break
            if brief.load(fixed.predict(brief.x)) <= 1:
                fixed = scored(fixed, model, data, partial(lower, bits=bits))
                if budget.kept_by(fixed, data):
                    return fixed
    return scored(fixed, model, data, partial(lower, bits=reached))
