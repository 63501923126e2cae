"""Which signals of a graph rise or fall with an input that must be monotonic."""

from typing import NamedTuple

import numpy as np

from f3hw.compile.search.graph import Graph, Product
from f3hw.compile.search.sensitivities import Sensitivities
from f3hw.numerics.isotonic import direction_of, rising

_SAMPLES = 64  # of a curve, to find its direction


class Trends(NamedTuple):
    directions: dict[int, int]  # of each ridge whose curve must be monotonic: 1 if it rises, and −1 if it falls
    is_consistent: bool  # whether all paths from such an input to an output agree, and pass no product
    misfit: float  # the MSE that making those curves monotonic adds


def trends_of(graph: Graph, sensitivities: Sensitivities, inputs: tuple[int, ...]) -> Trends:
    directions: dict[int, int] = {}
    is_consistent = True
    misfit = 0.0
    for first in inputs:
        signs = {first: {1}}
        for signal, node in graph.nodes.items():
            reached = [source for source in node.sources if source in signs]
            if not reached:
                continue
            if isinstance(node, Product):
                signs[signal] = {1, -1}
                continue
            signs[signal] = {sign * int(np.sign(node.weights[source])) for source in reached for sign in signs[source]}
            if signal not in graph.ridges:
                is_consistent &= len(signs[signal] - {0}) <= 1
                continue
            if signal not in directions:
                sums = sensitivities.sums[signal]
                points = np.linspace(sums.min(), sums.max(), _SAMPLES)
                values = graph.ridges[signal].curve(points)
                directions[signal] = direction_of(values)
                turned = directions[signal] * values
                change = np.interp(sums, points, rising(turned) - turned)
                misfit += float(np.mean(sensitivities.value_gains[signal] * change**2))
            signs[signal] = {sign * directions[signal] for sign in signs[signal]}
    return Trends(directions, is_consistent, misfit)
