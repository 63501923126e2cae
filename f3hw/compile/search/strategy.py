"""The area search as a strategy."""

from dataclasses import replace

import numpy as np

from f3hw.circuit.fixed import FixedModel
from f3hw.circuit.operations import Op
from f3hw.compile.acceptance import Design
from f3hw.compile.fit_target import FitTarget
from f3hw.compile.job import Job, SearchInterrupted
from f3hw.compile.search.area import AreaSearch, SearchSpace
from f3hw.models.networks.network import Network
from f3hw.options import Training
from f3hw.training.fitting import fit_to_the_end

_DISTILLED_ROWS = 3000  # for a network that only starts the search off
_DISTILLING = Training(generations=3)
_RESUMED_SHARE = 0.25  # of the effort, for a search that goes on from an archive with a few more points


class SearchStrategy:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._search: AreaSearch | None = None
        self._space = SearchSpace(job.seconds, job.seed, job.keeps_structure)

    def propose(self, target: FitTarget, area_to_beat: float) -> FixedModel | None:
        job = self._job
        if job.has_gaps or job.precision.scores:  # curves would not give the default value in a gap
            return None
        if area_to_beat < np.inf and job.suits_only_tables(target):
            return None
        search = self._search
        if search is None:
            self._network = self._starting_network(target)
            search = AreaSearch(self._job, self._network, target, self._space, [])
        elif search.target.x is not target.x:
            space = replace(self._space, seconds=_RESUMED_SHARE * self._space.seconds)
            search = AreaSearch(self._job, self._network, target, space, search.archive)
        self._search = search
        try:
            return self._fixed(search.run(target.tightness, area_to_beat))
        except KeyboardInterrupt:
            raise SearchInterrupted(self._fixed(search.best_so_far())) from None

    def _fixed(self, design: Design | None) -> FixedModel | None:
        if design is None:
            return None
        ops = [node.op for node in design.lowered.circuit.nodes]
        if ops.count(Op.LOOKUP) == 1 and not {Op.ADD, Op.SUBTRACT} & set(ops):
            how = "imitated by a plain ROM"
        elif self._space.keeps_structure and len(self._job.inputs) > 1:
            how = "retrained and pruned, with each neuron as a table"
        else:
            how = "imitated by tables, adders and multipliers, with no neuron in the circuit"
        return self._job.fixed(design.lowered, how)

    def _starting_network(self, target: FitTarget) -> Network:
        """The float model, or a network that is distilled from it."""
        model = self._job.model
        if isinstance(model.function, Network):
            return model.function
        x = target.x[np.random.default_rng(0).permutation(len(target.x))[:_DISTILLED_ROWS]]
        rows = replace(self._job.domain.rows, x=x, y=model.predict(x))
        return fit_to_the_end(rows, _DISTILLING).function_as(Network)
