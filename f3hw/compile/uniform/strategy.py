"""The plain way to keep a budget: the model as it is, at the shortest word length that does."""

from dataclasses import replace

import numpy as np

from f3hw import limits, progress
from f3hw.circuit.fixed import FixedModel
from f3hw.compile.acceptance import area_of
from f3hw.compile.fit_target import FitTarget
from f3hw.compile.job import Job
from f3hw.compile.uniform.quantizer import at_word_length
from f3hw.errors import InputError
from f3hw.models.networks.network import Network

_FEWEST_BITS = 4
_LEAST_CELLS_PER_WEIGHT = 2  # at those bits. Rounding a large network takes minutes, so a hopeless one is not tried.
_AMPLE_BITS = 16  # the only length tried if the float model itself misses the target


class UniformStrategy:
    def __init__(self, job: Job) -> None:
        self._job = job

    def propose(self, target: FitTarget, area_to_beat: float) -> FixedModel | None:
        job = self._job
        function = job.model.function
        if isinstance(function, Network) and _LEAST_CELLS_PER_WEIGHT * len(function.parameters) > area_to_beat:
            return None
        unbound = replace(job.precision, max_rmse=None, max_error=None, min_accuracy=None, max_cells=None)
        lengths = range(_FEWEST_BITS, limits.WORD_BITS[1] + 1)
        if target.budget_ratio(job.model.predict(target.x)) > 1:
            if area_to_beat < np.inf:
                return None
            lengths = range(_AMPLE_BITS, _AMPLE_BITS + 1)
        fixed = None
        with progress.task("Looking for the shortest word length"):
            for bits in lengths:
                precision = replace(unbound, bits=bits)
                try:
                    fixed = at_word_length(job.model, job.domain.rows, precision, job.device, job.inputs)
                except InputError:  # it has no datapath, or signals or tables have grown past their limits
                    break
                if area_of(fixed.circuit, job.device) >= area_to_beat:
                    return None
                if target.budget_ratio(fixed.predict(target.x)) <= 1:
                    break
        return fixed
