"""A function as its hardware sees it: weighted sums, curves and products. Signals are numbered, inputs first."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, cast

from f3hw.compile.search.curves import Curve, NeuronGroup


class Edge(NamedTuple):
    """One weight of a sum."""

    reader: int
    source: int


@dataclass(frozen=True, eq=False)
class Sum:
    """offset + Σ weight × source: a tree of adders.

    Once the weights are rounded, `multipliers` holds what the hardware multiplies each source's code by.
    """

    weights: dict[int, float]
    offset: float = 0.0
    multipliers: dict[int, float] = field(default_factory=dict, kw_only=True)

    @property
    def sources(self) -> tuple[int, ...]:
        return tuple(self.weights)


@dataclass(frozen=True, eq=False)
class Output(Sum):
    """A sum that leaves the circuit. Nothing reads it."""


@dataclass(frozen=True, eq=False)
class Ridge(Sum):
    """A curve of a sum: a table behind adders."""

    curve: Curve = field(kw_only=True)

    @property
    def group(self) -> NeuronGroup:
        """The curve, in a graph that can be trained."""
        return cast(NeuronGroup, self.curve)


@dataclass(frozen=True, eq=False)
class Product:
    """Of two ridges, which nothing else reads: a multiplier."""

    sources: tuple[int, int]


Node = Sum | Product


@dataclass(frozen=True, eq=False)
class Graph:
    """`nodes` holds each node by its signal, sources before their readers, and the outputs last and in order."""

    inputs: int
    nodes: dict[int, Node]

    @cached_property
    def sums(self) -> dict[int, Sum]:
        """The ridges and the outputs."""
        return {signal: node for signal, node in self.nodes.items() if isinstance(node, Sum)}

    @cached_property
    def ridges(self) -> dict[int, Ridge]:
        return {signal: node for signal, node in self.nodes.items() if isinstance(node, Ridge)}

    @cached_property
    def products(self) -> dict[int, Product]:
        return {signal: node for signal, node in self.nodes.items() if isinstance(node, Product)}

    @cached_property
    def outputs(self) -> list[int]:
        return [signal for signal, node in self.nodes.items() if isinstance(node, Output)]

    @cached_property
    def factors(self) -> set[int]:
        return {source for product in self.products.values() for source in product.sources}

    def is_input(self, signal: int) -> bool:
        return signal < self.inputs

    def edges(self) -> Iterator[Edge]:
        return (Edge(reader, source) for reader, node in self.sums.items() for source in node.weights)

    def weight(self, edge: Edge) -> float:
        return self.sums[edge.reader].weights[edge.source]

    def changed(self, changes: dict[int, Node]) -> "Graph":
        """With these nodes added or replaced, sorted again, and without the nodes that nothing reads."""
        nodes = self.nodes | changes
        hidden: dict[int, Node] = {}

        def visit_sources(reader: int) -> None:
            for source in nodes[reader].sources:
                if source in nodes and source not in hidden:
                    visit_sources(source)
                    hidden[source] = nodes[source]

        for output in self.outputs:
            visit_sources(output)
        return Graph(self.inputs, hidden | {output: nodes[output] for output in self.outputs})
