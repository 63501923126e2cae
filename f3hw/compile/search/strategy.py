"""The area search as a strategy."""

from dataclasses import replace

from f3hw.circuit.operations import Op
from f3hw.compile.fit_target import FitTarget
from f3hw.compile.job import Candidate, Job
from f3hw.compile.search.area import AreaSearch, SearchSpace
from f3hw.fuzzy.neurons import neuron
from f3hw.models.networks.network import Network
from f3hw.options import Training
from f3hw.training.fitting import fit_model

_DISTILLED_ROWS = 3000  # for a network that only starts the search off
_DISTILLING = Training(generations=3)


class SearchStrategy:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._search: AreaSearch | None = None

    def propose(self, target: FitTarget, area_to_beat: float) -> Candidate | None:
        job = self._job
        if job.has_gaps:  # curves would not give the default value there
            return None
        search = self._search
        if search is None or search.target.x is not target.x:
            network = self._network(target)
            space = self._space(network)
            if search:
                space = replace(space, seconds=space.seconds / 2)
            search = self._search = AreaSearch(job, network, target, space, search.archive if search else [])
        network, design = search.run(target.tightness, area_to_beat)
        model = replace(job.model, function=network) if isinstance(job.model.function, Network) else job.model
        ops = [node.op for node in design.lowered.circuit.nodes]
        is_one_table = ops.count(Op.LOOKUP) == 1 and not {Op.ADD, Op.SUBTRACT} & set(ops)
        how = "imitated by a plain ROM" if is_one_table else "imitated by tables and adders"
        return Candidate(job.fixed(design.lowered, f"{model.describe()}, {how}"), model)

    def _network(self, target: FitTarget) -> Network:
        """The float model, or a network that is distilled from it."""
        model = self._job.model
        if isinstance(model.function, Network):
            return model.function
        x = target.x[:_DISTILLED_ROWS]
        return fit_model(replace(self._job.rows, x=x, y=model.predict(x)), _DISTILLING)[0].function_as(Network)

    def _space(self, network: Network) -> SearchSpace:
        job = self._job
        training = job.training if network is job.model.function else Training()
        if training is None or training.hidden is not None or training.algorithm != "auto":
            return SearchSpace(job.seconds)
        learned = next((unit.neuron for unit in network.units if unit.neuron), None)
        chosen = learned or neuron(training.neuron, training.q, training.p)
        return SearchSpace(job.seconds, training.seed, chosen, training.neuron is None and training.q is None)
