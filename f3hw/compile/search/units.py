"""The graph's units, and the way to them from the user's, the float model's and the ports'.

In a graph the inputs run from −1 to 1. The outputs have a mean of 0, and are scaled so that all have the same MSE
limit, and a variance of about 1.
"""

import numpy as np

from f3hw.arrays import Floats
from f3hw.circuit.formats import FixedFormat
from f3hw.compile.fit_target import FitTarget
from f3hw.compile.job import Job
from f3hw.compile.search.scales import PortScales
from f3hw.models.networks.network import Network


class GraphUnits:
    def __init__(self, job: Job, target: FitTarget) -> None:
        self._job = job
        self._signature = job.model.signature
        self.mse_limit = 1 / max(float(np.mean(target.y.var(axis=0) / target.mse_aim)), 1.0)
        # The user's value is mean + scale × the graph's.
        self._means = target.y.mean(axis=0)
        self.output_scales = np.sqrt(target.mse_aim / self.mse_limit)

    def inputs(self, x: Floats) -> Floats:
        return 2 * self._signature.unit_inputs(x) - 1

    def outputs(self, y: Floats) -> Floats:
        return (y - self._means) / self.output_scales

    def _output_formats(self) -> list[FixedFormat | None]:
        """Class scores all count in the steps of the class's port, so that they can be compared."""
        formats = list(self._job.outputs)
        return formats * len(self._means) if self._signature.classes else formats

    def port_scales(self) -> PortScales:
        ports = zip(self._job.inputs, self._signature.inputs, strict=True)
        steps = [port.scale if port else 1 for port in self._output_formats()]
        return PortScales([2 * port.scale / variable.span for port, variable in ports], steps / self.output_scales)

    def output_zeros(self) -> Floats:
        """Each output's value when its code is 0."""
        return self.outputs(np.array([port.zero if port else 0 for port in self._output_formats()]))

    def network_in_graph_units(self, network: Network) -> Network:
        """A float network sees each range as [0, 1]."""
        lows, spans = np.transpose([(variable.low, variable.span) for variable in self._signature.scores])
        halves = np.full(network.inputs, 0.5)
        return network.rescaled(
            (halves, halves), ((lows - self._means) / self.output_scales, spans / self.output_scales)
        )
