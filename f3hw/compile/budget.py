"""What the user asked of a circuit's error, or what f3hw asks by default."""

from dataclasses import dataclass

import numpy as np

from f3hw.arrays import Floats
from f3hw.compile.holdout import Holdout
from f3hw.compile.ports import matching
from f3hw.data.dataset import Dataset, Signature
from f3hw.data.metrics import Score
from f3hw.errors import InputError, require
from f3hw.options import Precision

_SCALE_RATIO = 10  # targets whose ranges differ by more cannot share a limit,
_TIGHT_SHARE = 0.01  # unless it is under this share of the smallest range
_FLOAT_SHARE_OF_RMSE = 0.25  # which is 6% of the MSE
_FLOAT_SHARE_OF_WORST = 0.05  # its worst error is some five times its RMSE, and adds to the circuit's

# By default a circuit's RMSE may exceed the float model's by this factor, or reach this share of the range,
_DEFAULT_FACTOR = 1.1
_DEFAULT_SHARE_OF_RANGE = 0.002
# but it gives up no more than this share of the float model's lead over a straight line: a tenth, less room for
# the error of the two estimates.
_LEAD_SHARE = 0.07
_LEAST_FACTOR = 1.002  # where there is no lead, a circuit still needs some room
_LEAST_LEAD = 2e-4  # of the range. With less, and no noise, the table is a straight line.
_LEVEL_OVERSTATEMENT = 4  # a held-out level doubles the gap, and the error grows about as its square
_LINE_ROWS = 20_000

# A classifier may give another class than the float model on this share of inputs. Where classes overlap, the share
# follows the float model's error: such changes lie on the borders, and mend about as many answers as they spoil.
_DISAGREEMENT = (0.01, 0.03)
DEFAULT_ACCURACY_LOST = 0.01  # the limit in its place, where probabilities tell what each change costs
_CLASS_OVER_ALL = 3  # the class that fares worst loses about this many times the average,
_CLASS_DISAGREEMENT = (0.03, 0.5)  # but none may vanish


def _limits(flag: str, given: tuple[tuple[str, float], ...], signature: Signature) -> tuple[float, ...]:
    """One for each output, and infinite where there is none."""
    if not given:
        return ()
    names = [variable.name for variable in signature.outputs]
    limits = {name: limit for pattern, limit in given if pattern for name in matching("target", pattern, names)}
    others = [variable for variable in signature.outputs if variable.name not in limits]
    for limit in [limit for pattern, limit in given if not pattern][-1:]:
        spans = [variable.span for variable in others]
        if spans and max(spans) > _SCALE_RATIO * min(spans) and limit > _TIGHT_SHARE * min(spans):
            example = " ".join(f"{flag} {variable.name}=E" for variable in others)
            raise InputError(f"the targets have very different scales, so give a budget for each: {example}")
        limits |= {variable.name: limit for variable in others}
    return tuple(limits.get(name, np.inf) for name in names)


def _straight_line_rmse(rows: Dataset) -> Floats:
    rows = rows.sample(_LINE_ROWS)
    design = np.column_stack([rows.signature.unit_inputs(rows.x), np.ones(len(rows))])
    centred = rows.y - rows.y.mean(axis=0)
    residuals = centred - design @ np.linalg.lstsq(design, centred)[0]
    return np.sqrt(np.square(residuals).sum(axis=0) / max(len(rows) - design.shape[1], 1))


def default_distance(holdout: Holdout) -> Floats:
    """The RMS distance from the teacher that the default allows, for each output."""
    spans = np.array([variable.span for variable in holdout.model.signature.outputs])
    floats = np.array(holdout.expected.rmse)
    teachers = np.minimum(holdout.teacher_expected.rmse, floats)
    if holdout.model.training and holdout.model.training.grouping == "levels":
        floats /= _LEVEL_OVERSTATEMENT
        teachers /= _LEVEL_OVERSTATEMENT
    limit = np.maximum(_DEFAULT_FACTOR * floats, _DEFAULT_SHARE_OF_RANGE * spans)
    line = _straight_line_rmse(holdout.rows)
    by_lead = np.maximum(floats + _LEAD_SHARE * (line - floats), _LEAST_FACTOR * floats)
    limit = np.where(line > _LEAST_LEAD * spans, np.minimum(limit, by_lead), limit)
    return np.sqrt(limit**2 - teachers**2)


def default_disagreement(holdout: Holdout) -> float:
    accuracy = holdout.model.score(holdout.rows, "").accuracy or 0
    return float(np.clip(1 - accuracy, *_DISAGREEMENT))


def class_disagreement(overall: float) -> float:
    """The share of each class's inputs that may get another class."""
    return float(np.clip(_CLASS_OVER_ALL * overall, *_CLASS_DISAGREEMENT))


def _listed(limits: tuple[float, ...], signature: Signature) -> str:
    if len(set(limits)) == 1:
        return f"{limits[0]:.4g}"
    pairs = zip(signature.outputs, limits, strict=True)
    return ", ".join(f"{limit:.4g} for {variable.name}" for variable, limit in pairs if limit < np.inf)


@dataclass(frozen=True)
class Budget:
    """In the targets' units, with an entry for each output. With no limit at all, it is the default."""

    signature: Signature
    rmse: tuple[float, ...] = ()
    max_error: tuple[float, ...] = ()
    accuracy: float | None = None
    monotonic: tuple[int, ...] = ()  # inputs
    cells: int | None = None

    @classmethod
    def of(cls, precision: Precision, signature: Signature) -> "Budget":
        if signature.classes and (precision.max_rmse or precision.max_error):
            raise InputError("the target is a class, so its budget is --min-accuracy")
        if precision.min_accuracy and not signature.classes:
            raise InputError("the target is a number, so its budget is --max-rmse or --max-error")
        require(not (signature.classes and precision.monotonic), "monotonic", "left out for classes", "given")
        require(bool(signature.classes) or not precision.scores, "scores", "left out for numbers", "given")
        rmse = _limits("--max-rmse", precision.max_rmse, signature)
        max_error = _limits("--max-error", precision.max_error, signature)
        for number, variable in enumerate(signature.outputs if rmse or max_error else ()):
            if all(limits[number] == np.inf for limits in (rmse, max_error) if limits):
                raise InputError(f"the target {variable.name!r} has no budget. Add --max-rmse {variable.name}=E")
        names = [variable.name for variable in signature.inputs]
        patterns = [part for text in precision.monotonic for part in ([text] if text in names else text.split(","))]
        monotonic = {names.index(name) for pattern in patterns for name in matching("input", pattern, names)}
        return cls(signature, rmse, max_error, precision.min_accuracy, tuple(sorted(monotonic)), precision.max_cells)

    @property
    def is_default(self) -> bool:
        return not (self.rmse or self.max_error or self.accuracy or self.cells)

    @property
    def tolerance(self) -> float:
        """The RMSE of a float model that takes next to nothing of the budget, as a share of the range."""
        spans = [variable.span or 1 for variable in self.signature.outputs]
        by_rmse = _FLOAT_SHARE_OF_RMSE * np.divide(self.rmse or np.inf, spans)
        by_worst = _FLOAT_SHARE_OF_WORST * np.divide(self.max_error or np.inf, spans)
        return float(min(by_rmse.min(), by_worst.min()))

    def is_kept_by(self, score: Score) -> bool:
        pairs = [*zip(score.rmse, self.rmse, strict=False), *zip(score.max_error, self.max_error, strict=False)]
        return all(error <= limit for error, limit in pairs) and (score.accuracy or 0) >= (self.accuracy or 0)

    def figures_of(self, score: Score) -> str:
        """Those that this budget limits."""
        return str(Budget(self.signature, self.rmse and score.rmse, self.max_error and score.max_error, score.accuracy))

    def describe_default(self, holdout: Holdout) -> str:
        teacher = "the committee" if holdout.is_taught else "the float model"
        if self.signature.classes:
            overall = default_disagreement(holdout)
            if holdout.has_probabilities:
                return (
                    f"by default, at most {100 * DEFAULT_ACCURACY_LOST:g} point of accuracy less than {teacher} "
                    f"expects, and {1 - class_disagreement(overall):.0%} of each class's recall"
                )
            return (
                f"by default, the float model's class on {1 - overall:.0%} of inputs, "
                f"and on {1 - class_disagreement(overall):.0%} of each class's"
            )
        distance = _listed(tuple(default_distance(holdout)), self.signature)
        return (
            f"by default: 1.1× the float error or 0.2% of the range, and at most a tenth of the lead over a straight "
            f"line; that is an RMS distance of {distance} from {teacher}"
        )

    def __str__(self) -> str:
        parts = []
        if self.rmse:
            parts.append(f"RMSE {_listed(self.rmse, self.signature)}")
        if self.max_error:
            parts.append(f"worst error {_listed(self.max_error, self.signature)}")
        if self.accuracy is not None:
            parts.append(f"accuracy {self.accuracy:.1%}")
        if self.cells:
            parts.append(f"at most {self.cells:,} cells")
        return " and ".join(parts)
