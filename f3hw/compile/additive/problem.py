"""What the table search learns from: the rows and points between them, labelled by the rows and the teacher."""

from math import floor, log2

import numpy as np

from f3hw.arrays import Floats
from f3hw.circuit.formats import encode
from f3hw.circuit.interpreter import run
from f3hw.compile.additive.entries import COPIES, MOST_ADDRESS_BITS
from f3hw.compile.additive.fields import Prices
from f3hw.compile.additive.inputs import Input, codes_of
from f3hw.compile.additive.losses import Loss, SphericalLoss, SquaredLoss
from f3hw.compile.additive.lowering import Lowering, Scale
from f3hw.compile.additive.model import TableSums
from f3hw.compile.additive.neurons import Layer
from f3hw.compile.fit_target import FitTarget
from f3hw.compile.job import Job, Lowered
from f3hw.compile.planning import points_near
from f3hw.targets import cost
from f3hw.training.teacher import strongest_inputs

_POINTS = 24_000
_MOST_ROWS = 30_000  # the teacher has seen the others
# The share of a row's label that is its own, and not the committee's. A class is far noisier than its probability.
_NUMBER_TRUST = 0.2
_CLASS_TRUST = 0.05
_STEP_BITS = 11  # of a target's range, at the finest
_LOGIT_STEP = 1.0  # each finer bit would widen every comparison and multiplexer of the argmax,
_BINARY_LOGIT_STEP = 0.25  # but two classes have only one comparison
_SCORE_BITS = 4  # about
_ADDERS_IN_A_CHAIN = 4


class TableProblem:
    """`target` gives the outputs' relative weights, and says whether rare classes matter."""

    def __init__(self, job: Job, target: FitTarget) -> None:
        self._job = job
        self.layer = Layer.kept_by(job)
        self._signature = signature = job.model.signature
        used = strongest_inputs(job.model, job.domain.rows).tolist()
        self._inputs = [Input.of(number, job.inputs[number], job.domain.limits[number]) for number in used]
        x, labels, weights = self._labelled_points(target)
        self.codes = self.codes_of(x)
        self.loss: Loss
        if signature.classes:
            step = _BINARY_LOGIT_STEP if len(signature.classes) == 2 else _LOGIT_STEP
            self._scales = [Scale(0.0, step)] * len(signature.classes)
            self.loss = SphericalLoss(labels.T, step)
        else:
            self._scales = [Scale(float(column.mean()), self._step(number)) for number, column in enumerate(labels.T)]
            zeros, steps = np.transpose(self._scales)
            importance = steps**2 / target.mse_aim
            self.loss = SquaredLoss(((labels - zeros) / steps).T, np.outer(importance / importance.mean(), weights))

    def _step(self, number: int) -> float:
        port = self._job.outputs[number]
        unit = port.scale if port else 1.0
        return unit * 2.0 ** (floor(log2(self._signature.outputs[number].span / unit)) - _STEP_BITS)

    def _labelled_points(self, target: FitTarget) -> tuple[Floats, Floats, Floats]:
        """The rows come first, and together weigh as much as the other points."""
        job = self._job
        signature = self._signature
        rows = job.domain.rows.sample(_MOST_ROWS)
        truth = signature.unit_targets(rows.y) if signature.classes else rows.y
        if job.domain.is_listed:
            padded = np.resize(np.arange(len(rows)), -(-len(rows) // COPIES) * COPIES)
            return rows.x[padded], truth[padded], np.ones(len(padded))
        x, typical = points_near(job.teacher, job.domain, _POINTS, seed=2, most_rows=_MOST_ROWS)
        count = len(x) if target.class_limit < np.inf else typical
        x = x[: count // COPIES * COPIES]
        labels = job.teacher.predict_proba(x) if signature.classes else job.teacher.predict(x)
        if job.teacher is not job.model:
            labels[: len(rows)] += (_CLASS_TRUST if signature.classes else _NUMBER_TRUST) * (
                truth - labels[: len(rows)]
            )
        weights = np.ones(len(x))
        weights[: len(rows)] = max(len(x) / len(rows) - 1, 1)
        return x, labels, weights / weights.mean()

    def codes_of(self, x: Floats) -> np.ndarray:
        return codes_of(self._inputs, x)

    @property
    def prices(self) -> Prices:
        family = self._job.device.family
        table_bits = [
            cost.mean_table_bit_cells(bits, family) if bits > 1 else 0 for bits in range(MOST_ADDRESS_BITS + 1)
        ]
        return Prices(
            input_tops=np.array([entry.top for entry in self._inputs]),
            inputs=np.array([entry.cells for entry in self._inputs], dtype=float),
            adder_overhead=cost.chain_overhead(family, _ADDERS_IN_A_CHAIN),
            compared_bit=1 / cost.BITS_COMPARED_BY_A_CELL,
            table_bits=np.array(table_bits, dtype=float),
        )

    @property
    def argmax_cells(self) -> float:
        """A comparison, and a multiplexer for a score and an index, for each class past two."""
        return max(len(self._signature.classes) - 2, 0) * (2.0 * _SCORE_BITS + 1)

    def predict(self, sums: TableSums, codes: np.ndarray) -> Floats:
        """Nearly as the circuit does, and far sooner than it can be made."""
        values = sums.evaluate(codes).T
        if self._signature.classes:
            return self._signature.class_column(values.argmax(axis=1))
        zeros, steps = np.transpose(self._scales)
        return zeros + steps * values

    def lower(self, sums: TableSums, x: Floats) -> Lowered:
        circuit, outputs = Lowering(self._job, self._inputs, self._scales, sums).finish()
        return Lowered(circuit, outputs, run(circuit, encode(self._job.inputs, x)))
