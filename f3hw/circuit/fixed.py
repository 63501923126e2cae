"""The fixed-point model: a circuit, and what its codes mean."""

import json
from dataclasses import astuple, dataclass, field, replace
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike

from f3hw.arrays import Floats, Ints
from f3hw.circuit.formats import FixedFormat, decode, encode
from f3hw.circuit.graph import Circuit
from f3hw.circuit.interpreter import run
from f3hw.circuit.layers import IntegerNetwork
from f3hw.circuit.operations import Op
from f3hw.data.dataset import Signature
from f3hw.data.metrics import Score
from f3hw.errors import require
from f3hw.options import Hardware


@dataclass(frozen=True)
class FrontPoint:
    """Another circuit that the same search found. No smaller one of them fits the search's points better."""

    cells: float  # by the cost model, with blocks at their price
    score: Score
    about: str
    outputs: tuple[FixedFormat, ...]
    circuit: Circuit = field(repr=False)


@dataclass(frozen=True)
class FixedModel:
    """A circuit with state is a flip-flop: its outputs are its next state."""

    name: str
    about: str
    signature: Signature
    inputs: tuple[FixedFormat, ...]
    outputs: tuple[FixedFormat, ...]
    circuit: Circuit = field(repr=False)
    layers: IntegerNetwork | None = field(default=None, repr=False)
    hardware: Hardware = Hardware()
    budget: str = ""
    score: Score | None = None
    float_score: Score | None = None
    notes: tuple[str, ...] = ()
    has_range_flag: bool = False  # as the last output
    has_scores: bool = False  # as an output for each class, after the class itself
    front: tuple[FrontPoint, ...] = field(default=(), repr=False)  # from the smallest up
    model_digest: int | None = None  # of the float model that it was made from

    def __post_init__(self) -> None:
        circuit = self.circuit
        fed = circuit.inputs[: len(circuit.inputs) - circuit.states]
        require(fed == tuple(port.codes for port in self.inputs), "the circuit's inputs", "its ports' codes", fed)
        results = [circuit.intervals[output] for output in circuit.outputs]
        fits = len(results) == len(self.outputs)
        fits = fits and all(result.within(port.codes) for result, port in zip(results, self.outputs, strict=True))
        require(fits, "the circuit's outputs", "within its ports' codes", results)
        extra_outputs = self.has_range_flag + self.has_scores * len(self.signature.classes)
        counts = len(self.signature.inputs), len(self.signature.outputs) + extra_outputs
        require(counts == (len(self.inputs), len(self.outputs)), "the columns", "one for each port", counts)

    def run(self, codes: ArrayLike) -> Ints:
        """Output codes for input codes, both as (sample, field). The hardware gives exactly these."""
        return run(self.circuit, codes)

    def encode(self, x: ArrayLike) -> Ints:
        """The nearest input codes for (row, input) values in the user's units."""
        x = np.asarray(x, dtype=float)
        require(x.shape[1:] == (len(self.inputs),), "the shape of x", f"(rows, {len(self.inputs)})", x.shape)
        require(not np.isnan(x).any(), "every input", "a number", np.nan)
        return encode(self.inputs, x)

    def predict(self, x: ArrayLike) -> Floats:
        """Outputs as (row, output), in the user's units. Inputs round to their nearest code."""
        return decode(self.outputs, self.run(self.encode(x)))

    def at(self, point: FrontPoint) -> "FixedModel":
        changes: dict = {"about": point.about, "outputs": point.outputs, "circuit": point.circuit, "score": point.score}
        return replace(self, **changes, layers=None)

    @property
    def unused_inputs(self) -> tuple[str, ...]:
        used = {node.argument for node in self.circuit.nodes if node.op is Op.INPUT}
        return tuple(port.name for number, port in enumerate(self.inputs) if number not in used)

    @property
    def fingerprint(self) -> int:
        """32 bits that tell this model's function from another's."""
        ports = [astuple(port) for port in (*self.inputs, *self.outputs)]
        return crc32(json.dumps([ports, self.circuit.nodes, self.circuit.tables, self.circuit.outputs]).encode())
