"""What a strategy is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Protocol

from f3hw.arrays import Floats, Ints
from f3hw.circuit.fixed import FixedModel
from f3hw.circuit.formats import FixedFormat, decode
from f3hw.circuit.graph import Circuit
from f3hw.compile.domain import Domain
from f3hw.compile.fit_target import FitTarget
from f3hw.models.grid import grid_points
from f3hw.models.model import Model
from f3hw.models.networks.network import Network
from f3hw.names import identifier
from f3hw.options import Precision
from f3hw.targets.family import Device

CellCounter = Callable[[FixedModel], float]  # by synthesis, with blocks at their price

_TOO_COARSE_FOR_CURVES = 0.07
_FEW_INPUTS = 3


class Lowered(NamedTuple):
    circuit: Circuit
    outputs: tuple[FixedFormat, ...]
    results: Ints  # the output codes on the fit target's rows

    @property
    def values(self) -> Floats:
        return decode(self.outputs, self.results)


class SearchInterrupted(KeyboardInterrupt):
    """Ctrl-C while compiling. `best` is the best circuit so far, if there is one."""

    def __init__(self, best: FixedModel | None) -> None:
        super().__init__()
        self.best = best


@dataclass(frozen=True)
class Job:
    model: Model
    domain: Domain  # the input ports, and the rows that may shape the circuit
    outputs: tuple[FixedFormat | None, ...]  # None where the strategy chooses
    monotonic: tuple[int, ...]  # the inputs along which no output may turn back
    precision: Precision
    device: Device
    seconds: float  # of a typical core, that a search may take
    teacher: Model  # labels points between the rows: the model, or a committee
    jobs: int | None = None

    @property
    def inputs(self) -> tuple[FixedFormat, ...]:
        return self.domain.inputs

    @property
    def seed(self) -> int:
        return self.model.training.seed if self.model.training else 0

    @property
    def keeps_structure(self) -> bool:
        return isinstance(self.model.function, Network) and self.model.is_as_asked

    def suits_only_tables(self, target: FitTarget) -> bool:
        """Whether the target is so coarse, and its inputs so many, that smooth curves would be wasted."""
        is_coarse = bool(self.model.signature.classes) or target.coarseness > _TOO_COARSE_FOR_CURVES
        return is_coarse and len(self.inputs) > _FEW_INPUTS

    @cached_property
    def has_gaps(self) -> bool:
        """Whether the model jumps to a default value somewhere."""
        function = self.model.function
        return not (isinstance(function, Network) or function.coverage(grid_points(self.model.signature)).all())

    def fixed(self, lowered: Lowered, how: str) -> FixedModel:
        name = identifier(Path(self.domain.rows.source).stem)
        source = self.model if self.keeps_structure else self.teacher
        about = f"{source.describe()}, {how}"
        circuit, outputs, _ = lowered
        signature = self.model.signature
        return FixedModel(name, about, signature, self.inputs, outputs, circuit, has_scores=self.precision.scores)


class Strategy(Protocol):
    """One way to make a circuit. `compiler.STRATEGIES` lists them."""

    def __init__(self, job: Job) -> None: ...

    def propose(self, target: FitTarget, area_to_beat: float) -> FixedModel | None:
        """Its smallest circuit that keeps the target, or its nearest miss. None if it has nothing to offer.

        If that circuit is rejected, it is asked again, with a tighter target or one with more points.
        """
