"""A build's report.html."""

from functools import singledispatch
from math import ceil

import numpy as np

from f3hw.backends.core import Core
from f3hw.boards.bitstream import Bitstream
from f3hw.circuit.fixed import FixedModel
from f3hw.compile.holdout import Holdout
from f3hw.data.dataset import Dataset
from f3hw.data.metrics import Score
from f3hw.models.model import Model, TrainingLog
from f3hw.models.reference import Reference
from f3hw.models.rules.base import RuleBase
from f3hw.report import summary
from f3hw.report.figures import COLOURS, encoded, figure, logarithmic
from f3hw.report.pages import Section, page
from f3hw.report.rule_plots import rule_sections
from f3hw.tools.synthesis import Synthesis
from f3hw.verification.checks import Verification

# More would hide each other, or make the page slow.
_PLOTTED_ROWS = 2000
_PLOTTED_OUTPUTS = 8
_PLOTTED_INPUTS = 9
_SWEPT_POINTS = 1500  # more than a plot has pixels
_INK = "#212529"
_DOTS = {"s": 7, "linewidths": 0, "alpha": 0.7}


def _groups(model: Model | None, data: Dataset) -> dict[str, Dataset]:
    holdout = Holdout.of(model, data) if model else None
    if not (holdout and holdout.test and holdout.has_unseen_rows):
        return {"rows": data.sample(_PLOTTED_ROWS)}
    return {"training rows": holdout.rows.sample(_PLOTTED_ROWS), "held-out rows": holdout.test.sample(_PLOTTED_ROWS)}


def _fit_picture(fixed: FixedModel, groups: dict[str, Dataset], output: int) -> bytes:
    name = fixed.outputs[output].name
    first, *others = fixed.signature.inputs
    with figure(1, 2) as (whole, (fit, residuals)):
        for label, rows in groups.items():
            target = rows.y[:, output]
            predicted = fixed.predict(rows.x)[:, output]
            across = target if others else rows.x[:, 0]
            fit.scatter(across, predicted if others else target, label=label, **_DOTS)
            residuals.scatter(across, predicted - target, **_DOTS)
        if not others:
            sweep = np.linspace(first.low, first.high, _SWEPT_POINTS)
            fit.plot(sweep, fixed.predict(sweep[:, None])[:, output], color=_INK, linewidth=0.8, label="core")
        across_name = f"{name}, in the table" if others else first.name
        fit.set(title="Fit", xlabel=across_name, ylabel=f"{name}, from the core" if others else name)
        residuals.set(title="Residuals", xlabel=across_name, ylabel="core − table")
        residuals.axhline(0, color=_INK, linewidth=0.6)
        fit.legend(markerscale=2)
        return encoded(whole)


def _port_picture(fixed: FixedModel, data: Dataset | None, output: int) -> bytes:
    """The output over all codes of each input, with the others at their medians."""
    middle = np.median(data.x, axis=0) if data else fixed.signature.input_ranges.mean(axis=0)
    count = min(len(fixed.inputs), _PLOTTED_INPUTS)
    columns = min(count, 3)
    with figure(ceil(count / columns), columns, (9.2 / max(columns, 2), 2.5), sharey=True) as (whole, plots):
        for number, axes in enumerate(plots[:count]):
            variable = fixed.signature.inputs[number]
            x = np.tile(middle, (_SWEPT_POINTS, 1))
            x[:, number] = np.linspace(*fixed.inputs[number].range, _SWEPT_POINTS)
            axes.axvspan(variable.low, variable.high, color=COLOURS[0], alpha=0.1, linewidth=0)
            axes.plot(x[:, number], fixed.predict(x)[:, output], color=_INK, linewidth=0.9)
            axes.set(xlabel=variable.name)
        for axes in plots[::columns]:
            axes.set(ylabel=fixed.outputs[output].name)
        for axes in plots[count:]:
            axes.set_axis_off()
        return encoded(whole)


def _rounding_picture(model: Model, fixed: FixedModel, rows: Dataset, output: int) -> bytes:
    port = fixed.outputs[output]
    floats = model.predict(rows.x)[:, output]
    difference = fixed.predict(rows.x)[:, output] - floats
    with figure(1, 2) as (whole, (scatter, histogram)):
        scatter.scatter(floats, difference, **_DOTS)
        scatter.set(xlabel=f"{port.name}, float", ylabel="fixed-point − float")
        steps = difference / port.scale
        histogram.hist(steps, bins=40, range=(steps.min() - 0.5, steps.max() + 0.5), color=COLOURS[0])
        histogram.set(xlabel="fixed-point − float, in steps of the output", ylabel="rows")
        return encoded(whole)


def _training_picture(record: TrainingLog) -> bytes:
    evaluations, errors = np.array(record.history).T
    with figure(size=(6, 2.8)) as (whole, (axes,)):
        axes.step(evaluations, np.maximum(errors, 1e-300), where="post", marker=".", markersize=3)
        logarithmic(axes, "y")
        axes.set(xlabel="evaluations", ylabel="training cross-entropy" if record.is_cross_entropy else "training MSE")
        return encoded(whole)


def _front_picture(fixed: FixedModel, output: int) -> bytes:
    def error(score: Score) -> float:
        return score.rmse[output] if score.accuracy is None else 100 * (1 - score.accuracy)

    points = [point for point in fixed.front if point.cells >= 1]
    shipped = [point for point in points if point.circuit == fixed.circuit]
    with figure(size=(6, 3.2)) as (whole, (axes,)):
        for marked, style, label in ((points, ".-", "found"), (shipped, "o", "this core")):
            axes.plot([point.cells for point in marked], [error(point.score) for point in marked], style, label=label)
        if fixed.float_score:
            axes.axhline(error(fixed.float_score), color=_INK, linewidth=0.8, linestyle=":", label="float")
        name = "wrong classes, %" if fixed.signature.classes else f"RMSE of {fixed.outputs[output].name}"
        axes.set(xlabel="cells, estimated", ylabel=name, xlim=(0, None))
        axes.legend()
        return encoded(whole)


def _confusion(score: Score, classes: tuple[str, ...]) -> Section:
    rows = [(label, *counts) for label, counts in zip(classes, score.confusion, strict=True)]
    text = f"The fixed-point model, by {score.basis}. A row is a true class, and a column a predicted one."
    return Section("Confusion matrix", text, table=[("", *classes), *rows])


def _ports(core: Core) -> Section:
    header = ("field", "direction", "bits", "signed", "zero", "scale", "lowest", "highest")
    rows = []
    for direction, fields in (("in", core.inputs), ("out", core.outputs)):
        for field in fields:
            bits = f"{field.lsb + field.width - 1}:{field.lsb}"
            numbers = [f"{number:.7g}" for number in (field.zero, field.scale, *field.range)]
            rows.append((field.name, direction, bits, "yes" if field.signed else "no", *numbers))
    return Section("Ports", "A field's value is zero + scale × code.", table=[header, *rows])


def _resources(synthesis: Synthesis) -> Section:
    header = ("device", "cells", "registers", "DSPs", "block RAMs", "MHz", "MHz aimed at")
    counts = (f"{count:,}" for count in (synthesis.cells, synthesis.registers, synthesis.dsps, synthesis.rams))
    row = (synthesis.device, *counts, synthesis.mhz or "", f"{synthesis.target_mhz:g}")
    return Section("Resources", "From nextpnr, with a register on each of the core's ports.", table=[header, row])


@singledispatch
def _model_sections(function: Reference, model: Model) -> list[Section]:
    """What there is to show of a kind of model."""
    return []


@_model_sections.register
def _(base: RuleBase, model: Model) -> list[Section]:
    return rule_sections(model)


def build_report(
    model: Model | None,
    fixed: FixedModel,
    data: Dataset | None,
    core: Core,
    verification: Verification | None,
    synthesis: Synthesis | None,
    bitstream: Bitstream | None,
) -> str:
    sections = []
    outputs = range(min(len(fixed.signature.outputs), _PLOTTED_OUTPUTS))
    if fixed.signature.classes and fixed.score:
        sections.append(_confusion(fixed.score, fixed.signature.classes))
    elif data is not None:
        groups = _groups(model, data)
        sections.append(
            Section("Fit and residuals", images=[_fit_picture(fixed, groups, output) for output in outputs])
        )
        if model and not data.is_grid:
            pictures = [_rounding_picture(model, fixed, data.sample(_PLOTTED_ROWS), output) for output in outputs]
            text = "What the circuit adds to the model's error."
            sections.append(Section("Float against fixed-point", text, pictures))
    if fixed.front:
        text = "The circuits of the same search. `f3hw build fixed.json --max-cells N` builds another of them."
        sections.append(Section("Error against cells", text, [_front_picture(fixed, output) for output in outputs]))
    if not fixed.circuit.states:
        text = "Each input over its whole port, with the others at their medians. The trained range is shaded."
        sections.append(Section("The whole port", text, [_port_picture(fixed, data, output) for output in outputs]))
    if model:
        sections += _model_sections(model.function, model)
    if model and model.training and len(model.training.history) > 2:
        text = dict(summary.model_lines(model))["Training"].capitalize() + "."
        sections.append(Section("Training", text, [_training_picture(model.training)]))
    sections.append(_ports(core))
    if synthesis:
        sections.append(_resources(synthesis))
    lines = summary.build_lines(fixed, core, verification, synthesis, bitstream)
    return page(core.top, [line for line in lines if line[0] not in ("Input", "Front")], sections)
